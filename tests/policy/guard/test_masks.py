from datetime import date

import pytest

from steward.policy.access import Treatment
from steward.policy.guard.rewrite.masks import hash_key
from steward.policy.request import QueryFailed
from tests.support.oracle import shop
from tests.support.oracle.world import MASK_KEY, World


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def masked(request, tmp_path_factory):
    """A person for each mask, who has it on three columns of different types."""
    masks = [str(treatment) for treatment in Treatment]
    columns = {mask: dict.fromkeys(["email", "phone", "born"], mask) for mask in masks}
    roles = {m: {"grants": [{"tables": ["customers"], "columns": columns[m]}]} for m in masks}
    clear_in_one_row = {"tables": ["customers"], "rows": "id = 1", "pii": "clear"}
    roles["mixed"] = {"inherits": ["last4"], "grants": [clear_in_one_row]}
    server = request.getfixturevalue("postgres_server") if request.param == "postgres" else None
    with World(tmp_path_factory.mktemp("masks"), shop.tables(request.param), server) as world:
        world.govern({"roles": roles, "users": {name: {"roles": [name]} for name in roles}})
        yield world


@pytest.mark.parametrize(
    ("mask", "column", "cells"),
    [
        ("domain", "email", ["***@a.example", "***@b.example", "***", None, "***@c.example"]),
        ("last4", "phone", ["***1111", "***2222", "***", None, "***5555"]),
        (
            "year",
            "born",
            [date(1990, 1, 1), date(1985, 1, 1), None, date(2001, 1, 1), date(1970, 1, 1)],
        ),
        ("redact", "born", ["***", "***", None, "***", "***"]),
        ("nullify", "born", [None] * 5),
        ("mixed", "born", ["1990-03-04", "***7-08", None, "***2-31", "***1-01"]),
    ],
)
def test_each_mask(masked, mask, column, cells):
    assert masked.rows(f"SELECT {column} FROM customers ORDER BY id", mask) == [(c,) for c in cells]


def test_nullify_keeps_the_type(masked):
    sql = "SELECT coalesce(born + 1, DATE '2000-01-01') FROM customers WHERE id = 1"

    assert masked.rows(sql, "nullify") == [(date(2000, 1, 1),)]


def test_a_hash_keeps_joins_and_distinct_counts(world):
    pairs = "SELECT a.id, b.id FROM orders a JOIN orders b ON a.coupon = b.coupon AND a.id < b.id"

    assert world.rows(pairs) == [(10, 11)]
    assert world.rows("SELECT count(DISTINCT coupon), count(coupon) FROM orders") == [(1, 2)]
    assert world.rows("SELECT id FROM orders WHERE coupon IN ('A1', md5('A1'))") == []


def test_the_key_is_in_no_result_and_no_record(world):
    result = world.run("SELECT coupon, (SELECT max(coupon) FROM orders) FROM orders")
    with pytest.raises(QueryFailed) as failed:
        world.run("SELECT sum(coupon) FROM orders")

    seen = f"{result} {failed.value} {world.project.audit.records(newest_first=True, limit=4)}"
    key = hash_key(MASK_KEY.encode())
    assert "<mask key>" in result.executed_sql
    assert not any(part in seen for part in (MASK_KEY, key[:10], key[-10:]))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) OVER w WINDOW w AS (PARTITION BY (SELECT max(coupon) FROM orders))",
        "WITH o AS (SELECT coupon FROM orders) SELECT (SELECT 1), EXISTS (SELECT 2) FROM o",
        "SELECT COLUMNS('name') || (SELECT max(coupon) FROM orders) FROM staff",
        "SELECT unnest(row((SELECT max(coupon) FROM orders), 1))",
        "SELECT unnest([(SELECT max(coupon) FROM orders)]) + NULL IS NULL",
        "SELECT to_json(row((SELECT max(coupon) FROM orders)))",
        "SELECT ((SELECT {'a': max(coupon)} FROM orders)).a",
        "SELECT (SELECT max(coupon) FROM orders) AS a, a || 'x'",
        "FROM staff PIVOT (max((SELECT max(coupon) FROM orders)), count(*) FOR team IN ('red'))",
    ],
)
def test_a_column_name_never_shows_the_rewritten_text(duckdb_shop, sql):
    reply = duckdb_shop.reply(sql, "north")

    assert "sha256" not in str([getattr(reply, part, "") for part in ("columns", "rows")]).lower()


def test_each_cell_takes_the_clearest_grant_that_admits_its_row(world):
    result = world.run("SELECT id, salary, email FROM staff ORDER BY id")

    assert result.rows == (
        (1, 900, "ann@a.example"),
        (2, 500, "gus@a.example"),
        (3, None, "***"),
        (4, None, None),
    )
    assert result.masks == {"staff.salary": "hidden", "staff.email": "redact"}
    assert any("staff.salary" in notice and "some rows" in notice for notice in result.notices)
    assert world.rows("SELECT id FROM staff WHERE salary = 700") == []


def test_a_star_gives_the_permitted_columns_and_says_so(world):
    result = world.run("SELECT * FROM customers")

    assert result.columns == ("id", "name", "state", "email", "phone", "born", "code")
    assert any("left out" in notice for notice in result.notices)
    assert "tax_id" not in f"{result.notices} {result.executed_sql}"


def test_a_filter_on_a_masked_column_comes_with_a_notice(world):
    result = world.run("SELECT id FROM customers WHERE email = 'ann@a.example'")

    assert result.rows == ()
    assert result.reads == {"customers": {"id", "email"}}
    assert [
        "customers.email" in notice and "only the mask" in notice for notice in result.notices
    ] == [True]
