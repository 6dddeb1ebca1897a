"""One row condition is said to imply others only if it does on real rows."""

from itertools import product

import duckdb
import pytest

from steward.policy.conditions.implication import implies

PARENT = "id IN (SELECT p.id FROM t AS p WHERE {})"
PROVABLE = [
    ("r = 'N'", ["r IN ('N', 'S')"]),
    ("r IN ('N', 'S')", ["r = 'S'", "(r = 'N')"]),
    ("r = 'N' AND n < 2", ["r = 'N'"]),
    ("r = 'N' AND n <= 1", ["n <= 2 AND r IN ('N', 'n')"]),
    ("r = 'N'", ["n > 1 OR r = 'N'"]),
    ("n > 2", ["n > 1"]),
    ("d >= '2024-01-03'", ["d >= '2024-01-02'"]),
    ("NOT r IN ('N', 'S')", ["NOT r IN ('N')"]),
    (PARENT.format("p.r = 'N'"), [PARENT.format("p.r IN ('N', 'S')")]),
    (PARENT.format("p.r = 'N'"), ["id IN (SELECT p.id FROM t AS p)"]),
    (
        "EXISTS (SELECT 1 FROM t AS p WHERE p.id = t.id AND p.r = 'S')",
        ["EXISTS (SELECT 1 FROM t AS p WHERE p.id = t.id AND p.r IN ('N', 'S'))"],
    ),
    ("FALSE", ["n = 9"]),
]
TRAPS = [
    "r = 'n'",
    "NOT " + PARENT.format("p.r = 'N'"),
    "NOT " + PARENT.format("p.r IN ('N', 'S')"),
    "id IN (SELECT max(p.id) FROM t AS p WHERE p.r = 'N')",
    "id IN (SELECT max(p.id) FROM t AS p WHERE p.r IN ('N', 'S'))",
    PARENT.format("p.r = 'S' ORDER BY p.id LIMIT 1"),
    PARENT.format("p.r IN ('N', 'S') ORDER BY p.id LIMIT 1"),
    "n < 10",
    "r < '10'",
    "r IS NULL",
]


@pytest.mark.parametrize(("narrow", "wider"), PROVABLE)
def test_a_wider_condition_is_recognised(narrow, wider):
    assert implies(narrow, wider, "duckdb")


def test_all_rows_are_implied_by_nothing_less():
    assert implies("r = 'N'", ["n = 1", None], "duckdb")
    assert not implies(None, ["r = 'N'"], "duckdb")
    assert not implies("r = 'N'", [], "duckdb")


def test_no_row_contradicts_what_it_proves():
    conditions = {*TRAPS, *(each for narrow, wider in PROVABLE for each in (narrow, *wider))}
    with duckdb.connect() as database:
        database.execute("""
            CREATE TABLE t AS
            SELECT row_number() OVER (ORDER BY r, n) AS id, r, n, DATE '2024-01-01' + n AS d
            FROM (VALUES ('N'), ('S'), ('W'), ('n'), (NULL)) AS a (r),
                 (VALUES (1), (2), (3), (NULL)) AS b (n)
        """)
        rows = {c: set(database.sql(f"SELECT id FROM t WHERE {c}").fetchall()) for c in conditions}
    proved = [(a, b) for a, b in product(conditions, repeat=2) if implies(a, [b], "duckdb")]
    assert len(proved) > 2 * len(conditions)
    assert [(a, b) for a, b in proved if not rows[a] <= rows[b]] == []
