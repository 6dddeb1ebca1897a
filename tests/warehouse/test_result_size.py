"""Every driver stops a result at its cap on bytes, while it fetches."""

import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.connect import open_driver
from steward.warehouse.driver import GovernedQuery
from steward.warehouse.errors import Failure, WarehouseError
from steward.warehouse.fetching import cell_bytes


def connect(engine):
    return closing(open_driver(WarehouseSettings(url=engine.url, pool_size=1), Path()))


def run(driver, sql, max_bytes, max_rows=10_000):
    return driver.execute(GovernedQuery(sql, 7, max_rows, max_bytes=max_bytes))


def failure_of(driver, sql, max_bytes):
    with pytest.raises(WarehouseError) as caught:
        run(driver, sql, max_bytes)
    return caught.value.failure


def test_the_cap_counts_the_bytes_of_the_rows_that_are_kept(engine):
    sql = "SELECT repeat('é', 500) AS body FROM orders"
    if engine.dialect == "postgres":
        sql = sql.replace("orders", "public.orders")
    with connect(engine) as driver:
        assert failure_of(driver, sql, 3_999) is Failure.TOO_LARGE
        assert failure_of(driver, sql, 100) is Failure.TOO_LARGE
        assert len(run(driver, sql, 4_000).rows) == 4
        assert run(driver, sql, 3_000, max_rows=3).truncated
        empty = run(driver, f"{sql} WHERE id < 0", 100)
        assert (empty.columns[0].lower(), empty.rows) == ("body", ())


@pytest.mark.parametrize("name", ["duckdb", "postgres"])
def test_the_rest_of_a_large_result_is_never_fetched(request, name):
    sql = "SELECT repeat(md5(n::text), 320) FROM generate_series(1, 5000) AS t (n)"  # 51 MB
    with connect(request.getfixturevalue(f"{name}_engine")) as driver:
        run(driver, "SELECT 1", 100)
        tracemalloc.start()
        try:
            assert failure_of(driver, sql, 1_000_000) is Failure.TOO_LARGE
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert peak < 5_000_000
        assert run(driver, "SELECT 1", 100).rows == ((1,),)


def test_postgres_does_not_send_a_row_that_is_over_the_cap(postgres_engine):
    with connect(postgres_engine) as driver, pytest.raises(WarehouseError) as caught:
        run(driver, "SELECT 1 AS kept, repeat('x', 5000) AS kept", 1_000)
    assert caught.value.failure is Failure.TOO_LARGE
    assert "one row is over the cap" in caught.value.detail


def test_nested_values_count_in_full():
    assert cell_bytes([{"key": "x" * 100}, [1, None], b"y" * 50]) == 8 + 100 + 16 + 50
