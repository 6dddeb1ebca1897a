import time
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from pydantic import SecretStr

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.connect import open_driver
from tests.support.postgres import find_binaries, running_postgres
from tests.support.warehouses import SHOP


def states(url):
    with closing(open_driver(WarehouseSettings(url=SecretStr(url)), Path())) as driver:
        return {path[-1].lower(): state for path, state in driver.read_states().items()}


@pytest.mark.parametrize("name", ["duckdb", "postgres", "snowflake"])
def test_a_views_definition_is_read(name, request):
    found = states(request.getfixturevalue(f"{name}_engine").url)
    assert "100" in found["big_orders"].definition
    assert (found["big_orders"].stamp, found["orders"].definition) == (None, "")


def changed_by(statement, run, url):
    before = states(url)
    run(statement)
    return {name for name, state in states(url).items() if state.stamp != before[name].stamp}


def test_a_duckdb_stamp_follows_the_rows(tmp_path):
    def run(statement):
        with duckdb.connect(tmp_path / "w.duckdb") as database:
            database.execute(statement)

    run("CREATE TABLE a AS SELECT 1 a, 'x' b; CREATE TABLE b AS FROM a; CREATE TABLE c (n INT)")
    url = f"duckdb:///{tmp_path}/w.duckdb"
    assert changed_by("UPDATE a SET b = 'y'", run, url) == {"a"}
    assert changed_by("INSERT INTO c VALUES (NULL)", run, url) == {"c"}


def test_a_postgres_stamp_follows_the_rows_of_partitions_too(postgres_url):
    import psycopg

    def run(statement):
        with psycopg.connect(postgres_url, autocommit=True) as admin:
            admin.execute(statement)
        time.sleep(0.2)  # a session's counts are published as it ends

    run("""
        CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b (n INT) PARTITION BY LIST (n);
        CREATE TABLE b1 PARTITION OF b DEFAULT
    """)
    assert changed_by("UPDATE a SET n = 2", run, postgres_url) == {"a"}
    assert changed_by("INSERT INTO b VALUES (1)", run, postgres_url) == {"b"}
    assert changed_by("TRUNCATE a", run, postgres_url) == {"a"}


def test_snowflakes_history_is_of_others_recent_successes(snowflake_engine):
    settings = WarehouseSettings(url=SecretStr(snowflake_engine.url))
    with closing(open_driver(settings, Path())) as driver:
        [query] = driver.read_history(30, 10)
    assert query[1:] == (2, "KIM", "dashboard R", "PUBLIC", None)


def test_postgres_statistics_give_usage_and_stewards_own_queries_add_none(
    postgres_server, tmp_path
):
    import psycopg

    with running_postgres(find_binaries(), "shared_preload_libraries=pg_stat_statements") as server:
        with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
            admin.execute(";".join([*SHOP, "CREATE EXTENSION pg_stat_statements"]))
            admin.execute("SELECT pg_stat_statements_reset()")
            for n in range(12):
                admin.execute(f"SELECT sum(salary) FROM hr.staff WHERE id > {n}")
        init_project(tmp_path, f"{server}/postgres")
        assert ingest(tmp_path).warnings == ()
    with Project(tmp_path) as project:
        catalog = project.catalogs.current()
        assert {t.name: t.usage for t in catalog.tables() if t.usage} == {"hr.staff": 12}
        assert "filter on hr.staff.id > ?" in str(catalog.table("hr.staff").notes)
        assert (catalog.version, catalog.table("big_orders").lineage) == (1, ("orders",))


def test_a_listing_too_large_for_snowflake_is_read_by_schema(snowflake_engine, monkeypatch):
    from snowflake.connector import cursor, errors

    def refusing(self, sql, parameters=None, **options):
        if "c.table_schema" in sql and not parameters:
            raise errors.ProgrammingError("too much data", errno=90030)
        return execute(self, sql, parameters, **options)

    whole, execute = states(snowflake_engine.url), cursor.SnowflakeCursor.execute
    monkeypatch.setattr(cursor.SnowflakeCursor, "execute", refusing)
    assert states(snowflake_engine.url) == whole
    assert {"staff", "orders"} < whole.keys()
