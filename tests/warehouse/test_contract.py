"""What every driver promises the gateway."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from threading import Event, Timer

import pytest
from sqlglot import exp

from steward.catalog.resolve_tables import kind_of
from steward.core.errors import ConfigError
from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.connect import open_driver
from steward.warehouse.driver import GovernedQuery
from steward.warehouse.errors import Failure, WarehouseError
from tests.support.postgres import free_port


def connect(url, **settings):
    return closing(open_driver(WarehouseSettings(url=url, **settings), Path()))


@pytest.fixture(scope="module")
def driver(engine):
    with connect(engine.url, pool_size=2) as opened:
        yield opened


@pytest.fixture(scope="module")
def tables(driver):
    return {table.name.lower(): table for table in driver.read_schema()}


def run(driver, sql, max_rows=100, cancel=None):
    return driver.execute(GovernedQuery(sql, 7, max_rows, cancel=cancel))


def failure_of(driver, sql, **options):
    with pytest.raises(WarehouseError) as caught:
        run(driver, sql, **options)
    return caught.value.failure


def named(driver, table):
    parts = (exp.to_identifier(part, quoted=True).sql(driver.dialect) for part in table.path)
    return ".".join(parts)


def test_the_schema_lists_tables_views_and_other_schemas(tables):
    assert {name: table.is_view for name, table in tables.items()} == {
        "customers": False,
        "orders": False,
        "big_orders": True,
        "hr.staff": False,
    }


def test_columns_come_in_order_with_types_that_the_catalog_knows(driver, tables):
    columns = (*tables["orders"].columns, *tables["customers"].columns[2:])
    assert [(c.name.lower(), kind_of(c.type, driver.dialect)) for c in columns] == [
        ("id", "integer"),
        ("customer_id", "integer"),
        ("amount", "decimal"),
        ("placed_at", "timestamp"),
        ("state", "text"),
        ("born", "date"),
        ("card", "text"),
        ("vip", "boolean"),
    ]


def test_the_schemas_setting_narrows_the_listing(engine):
    with connect(engine.url, schemas=["HR"]) as driver:
        assert [table.name.lower() for table in driver.read_schema()] == ["hr.staff"]
    with connect(engine.url, schemas=["hq"]) as driver, pytest.raises(ConfigError, match="'hq'"):
        driver.read_schema()


def test_values_arrive_as_python_types(driver, tables):
    result = run(
        driver,
        f"SELECT o.amount, o.placed_at, c.born, c.vip, c.state, c.card "
        f"FROM {named(driver, tables['orders'])} AS o JOIN {named(driver, tables['customers'])} "
        "AS c ON c.id = o.customer_id WHERE o.id IN (1, 4) ORDER BY o.id",
    )
    assert " ".join(result.columns).lower() == "amount placed_at born vip state card"
    assert result.rows == (
        (
            Decimal("10.10"),
            datetime(2024, 1, 5, 23, 30),
            date(1990, 5, 17),
            True,
            "BA",
            "4" + "1" * 15,
        ),
        (Decimal("900.00"), datetime(2024, 2, 7, 12), None, False, "São Paulo", None),
    )


@pytest.mark.parametrize("text", ["100% of %s", "O'Neil", "a\\'b\\", "${env:HOME} $1 :x ?", "汉字"])
def test_a_literal_stays_as_it_is(driver, text):
    sql = exp.select(exp.Literal.string(text).as_("v")).sql(driver.dialect)
    assert run(driver, sql).rows == ((text,),)


@pytest.mark.parametrize(("cap", "truncated"), [(3, True), (4, False)])
def test_the_cap_keeps_the_order_and_says_when_it_cut(driver, tables, cap, truncated):
    sql = f"WITH o AS (SELECT id FROM {named(driver, tables['orders'])}) SELECT id, id FROM o"
    result = run(driver, f"{sql} ORDER BY 1 DESC", max_rows=cap)
    assert (result.rows, result.truncated) == (((4, 4), (3, 3), (2, 2), (1, 1))[:cap], truncated)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM {orders}",
        "DROP TABLE {orders}",
        "SELECT 1; DELETE FROM {orders}",
        "WITH gone AS (DELETE FROM {orders} RETURNING id) SELECT * FROM gone",
    ],
)
def test_nothing_is_written(driver, tables, sql):
    orders = named(driver, tables["orders"])
    with pytest.raises(WarehouseError):
        run(driver, sql.format(orders=orders))
    assert run(driver, f"SELECT count(*) FROM {orders}").rows == ((4,),)


def test_an_error_has_a_class_and_keeps_values_out_of_its_message(driver, tables):
    customers = named(driver, tables["customers"])
    assert failure_of(driver, f"SELECT nothing FROM {customers}") is Failure.INVALID
    with pytest.raises(WarehouseError) as caught:
        run(driver, f"SELECT CAST(email AS INTEGER) FROM {customers}")
    assert (caught.value.failure, str(caught.value)) == (Failure.DATA, "data")


def test_a_slow_query_times_out_and_frees_its_connection(engine):
    with connect(
        engine.url, timeout_seconds=2 if engine.dialect == "spark" else 1, pool_size=1
    ) as driver:
        assert failure_of(driver, engine.endless) is Failure.TIMEOUT
        assert run(driver, "SELECT 1").rows == ((1,),)


def test_a_running_query_can_be_cancelled(engine, driver):
    cancel = Event()
    Timer(0.3, cancel.set).start()
    assert failure_of(driver, engine.endless, cancel=cancel) is Failure.CANCELLED
    assert run(driver, "SELECT 1").rows == ((1,),)


def test_more_threads_than_connections_each_get_their_own_answer(driver):
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda n: run(driver, f"SELECT {n}").rows, range(12)))
    assert found == [((n,),) for n in range(12)]


@pytest.mark.parametrize("name", ["postgres", "snowflake"])
def test_a_dropped_connection_is_replaced(request, name):
    engine = request.getfixturevalue(f"{name}_engine")
    with connect(engine.url) as driver:
        run(driver, "SELECT 1")
        engine.drop_connections()
        assert run(driver, "SELECT 2").rows == ((2,),)


@pytest.mark.parametrize(
    "url",
    ["duckdb:///no/such.duckdb", "postgresql://u:p@127.0.0.1:{}/d", "hive://127.0.0.1:{}/default"],
)
def test_a_warehouse_that_is_down_is_unavailable(url):
    with connect(url.format(free_port())) as driver:
        assert failure_of(driver, "SELECT 1") is Failure.UNAVAILABLE
