import shutil

import pytest

from tests.support import bikes
from tests.support.hotels import Chat
from tests.support.postgres import fresh_database


@pytest.fixture(scope="session")
def bike_root(tmp_path_factory):
    return bikes.scouted(tmp_path_factory.mktemp("bikes") / "project")


@pytest.fixture(scope="session")
def ask_scouted(bike_root, tmp_path_factory):
    with Chat(shutil.copytree(bike_root, tmp_path_factory.mktemp("scouted") / "p")) as chat:
        yield chat


@pytest.fixture(scope="session")
def ask_duckdb(bike_root, tmp_path_factory):
    root = shutil.copytree(bike_root, tmp_path_factory.mktemp("curated") / "p")
    with Chat(bikes.curated(root)) as chat:
        yield chat


@pytest.fixture(scope="session")
def ask_on_postgres(postgres_server, tmp_path_factory):
    import psycopg

    with fresh_database(postgres_server) as url:
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute(";".join(bikes.STATEMENTS))
        root = bikes.scouted(tmp_path_factory.mktemp("pg") / "project", url)
        with Chat(bikes.curated(root)) as chat:
            yield chat


@pytest.fixture(scope="session", params=["ask_duckdb", "ask_on_postgres"])
def ask_each(request):
    return request.getfixturevalue(request.param)
