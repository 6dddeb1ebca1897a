"""Each wording gives the rows of hand-written SQL, on DuckDB and on Postgres."""

from pathlib import Path

import pytest
import yaml

from tests.support import hotels
from tests.support.postgres import fresh_database

CASES = yaml.safe_load(Path(__file__).with_name("answers.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("wording", "sql"),
    [pytest.param(wording, case["sql"], id=wording) for case in CASES for wording in case["ask"]],
)
def test_wording(ask, matches, wording, sql):
    matches(ask(*wording.split(" > ")), sql)


@pytest.fixture(scope="module")
def ask_postgres(postgres_server, tmp_path_factory):
    import psycopg

    with fresh_database(postgres_server) as url:
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute(";".join(hotels.STATEMENTS))
        with hotels.Chat(hotels.build(tmp_path_factory.mktemp("pg") / "project", url)) as chat:
            yield chat


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["ask"][0])
def test_on_postgres(ask_postgres, matches, case):
    matches(ask_postgres(*case["ask"][0].split(" > ")), case["sql"])
