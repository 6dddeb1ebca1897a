"""Conditions are run, under a query whose names try to stand in for theirs."""

import json

import duckdb
import pytest

from tests.support.policies import TABLES, activate, open_store, publish

DATA = """
CREATE SCHEMA main; CREATE SCHEMA hr;
CREATE TABLE main.customers (id INTEGER, state TEXT, email TEXT, born DATE, tax_id TEXT);
CREATE TABLE main.staff (id INTEGER, team TEXT, login TEXT, salary INTEGER);
CREATE TABLE hr.payroll (staff_id INTEGER, paid INTEGER);
INSERT INTO main.customers (id, state, email) VALUES
  (1, 'BA', 'u'), (2, 'O''Neil', 'a:b'), (3, 'SP', 'x\\'), (4, NULL, NULL);
INSERT INTO main.staff VALUES (1, 'red', 'u', 10), (3, 'blue', 'v', 30);
INSERT INTO hr.payroll VALUES (3, 5);
"""
CASES = [
    ("state IN :v", ["BA", "O'Neil"], [1, 2]),
    ("STATE in(:v) -- or :other", "BA", [1]),
    ("state = :v;", ["SP"], [3]),
    ("state = :v", ["SP", "BA"], []),
    ("state = :v", "x' OR '1'='1", []),
    ("email = :v", "x\\", [3]),
    ("state NOT IN :v", ["BA"], [2, 3]),
    ("state NOT IN :v OR true", [], []),
    ("state <> :v", "", []),
    ("state <> :v", None, []),
    ("id = 1 OR state <> :absent", "BA", []),
    ("id = 1-:v", -2, [3]),
    ("id BETWEEN :v AND :v::INTEGER + 1", 2, [2, 3]),
    ("email = :user OR email = 'a:b'", 0, [1, 2]),
    ("id IN (SELECT id FROM staff WHERE team = :v)", "blue", [3]),
    ("id IN (SELECT id FROM main.staff JOIN main.customers USING (id) WHERE salary > 20)", 0, [3]),
    ("EXISTS (SELECT * FROM hr.payroll WHERE payroll.staff_id = id)", 0, [3]),
    ("EXISTS (SELECT 1 FROM Staff S WHERE s.id = Customers.id AND state = 'BA')", 0, [1]),
    (
        "id IN (SELECT id FROM staff WHERE team = 'red' UNION SELECT staff_id FROM hr.payroll)",
        0,
        [1, 3],
    ),
    ("id IN (WITH staff AS (SELECT id AS k FROM staff WHERE id > 1) SELECT k FROM staff)", 0, [3]),
    ("id IN (SELECT k FROM (SELECT id AS k FROM staff ORDER BY k LIMIT 1) s)", 0, [1]),
    ("id IN (SELECT k FROM (VALUES (2), (4)) AS t(k))", 0, [2, 4]),
    (
        "id IN (WITH RECURSIVE up(k) AS (SELECT id FROM staff WHERE login = 'v' "
        "UNION ALL SELECT k + 1 FROM up WHERE k < 4) SELECT k FROM up)",
        0,
        [3, 4],
    ),
]


def condition_of(store, rows, value=None, table="customers"):
    policy = {
        "roles": {"a": {"grants": [{"tables": [table], "rows": rows}]}},
        "users": {"u": {"roles": ["a"], "attributes": {"v": value}}},
    }
    activate(store, json.dumps(policy))
    return store.access("u").table(table).grants[0].condition


@pytest.fixture(params=["duckdb", "postgres"])
def engine(request):
    if request.param == "duckdb":
        connection, data = duckdb.connect(), DATA.replace("CREATE SCHEMA main;", "")
    else:
        url = request.getfixturevalue("postgres_url")
        connection, data = pytest.importorskip("psycopg").connect(url), DATA
    with connection:
        connection.execute(data)
        yield request.param, connection


def test_the_rows_that_conditions_admit(engine, tmp_path):
    dialect, connection = engine
    store = open_store(tmp_path, dialect=dialect)
    publish(store, tmp_path)

    for rows, value, expected in CASES:
        found = connection.execute(
            "WITH staff AS (SELECT 4 AS id, 'blue' AS team), payroll AS (SELECT 4 AS staff_id) "
            f'SELECT id FROM main.customers AS "customers" '
            f"WHERE {condition_of(store, rows, value).sql} ORDER BY id"
        )
        assert [id_ for (id_,) in found.fetchall()] == expected, rows


def test_a_condition_whose_column_is_gone_admits_no_rows(store, tmp_path):
    condition_of(store, "team = 'red'", table="staff")
    publish(store, tmp_path, TABLES | {"staff": "id INTEGER"})

    assert store.access("u").table("staff").grants[0].condition.sql == "FALSE"


@pytest.mark.parametrize(
    ("dialect", "rows", "sql"),
    [
        ("snowflake", "doc:team IN :v", """GET_PATH("T"."DOC", 'team') IN ('a\\\\\\'')"""),
        ("spark", "doc.team = :v", "`T`.`DOC`.team = 'a\\\\\\''"),
    ],
)
def test_fields_and_escapes_in_other_dialects(tmp_path, dialect, rows, sql):
    store = open_store(tmp_path, dialect=dialect)
    publish(store, tmp_path, {"T": "DOC VARIANT"}, "")

    assert condition_of(store, rows, "a\\'", "t").sql == sql
