"""What the guard refuses, checked with no warehouse, in every dialect."""

import pytest
from sqlglot import exp

from steward.core.settings.guard import GuardSettings
from steward.policy.guard import Denial
from steward.policy.guard.syntax import printing
from tests.support.guards import DIALECTS, guard_for


def rule(dialect, sql, person="north", **settings):
    try:
        guard_for(dialect, GuardSettings(**settings))(sql, person)
    except Denial as denial:
        return denial.rule
    return "allowed"


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM orders",
        "INSERT INTO orders SELECT * FROM orders",
        "CREATE TABLE t AS SELECT 1",
        "SELECT 1; SELECT 2",
        "SELECT 1; DROP TABLE orders",
        "WITH t AS (SELECT 1) UPDATE orders SET amount = 0",
        "SELECT * INTO backup FROM orders",
        "SELECT * FROM orders FOR UPDATE",
        "EXPLAIN ANALYZE SELECT * FROM orders",
        "DESCRIBE customers",
        "SHOW TABLES",
        "SET x = 1",
        "COPY orders TO 'orders.csv'",
        "CALL f()",
    ],
)
def test_only_one_query_that_reads(dialect, sql):
    assert rule(dialect, sql, "admin") == "read_only"


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT {} FROM customers",
        "SELECT c.{} FROM customers c",
        "SELECT id FROM customers WHERE {} IS NULL",
        "SELECT id FROM customers ORDER BY {}",
        "SELECT count(*) FROM customers GROUP BY {}",
        "SELECT state FROM customers GROUP BY state HAVING max({}) > ''",
        "SELECT rank() OVER (PARTITION BY {} ORDER BY id) FROM customers",
        "SELECT 1 FROM orders o JOIN customers c ON c.{} = 'a'",
        "SELECT 1 FROM customers WHERE EXISTS (SELECT 1 FROM orders WHERE {} = 'a')",
        "SELECT {} FROM (SELECT * FROM customers) t",
        "WITH unused AS (SELECT {} FROM customers) SELECT 1",
        "SELECT 1 FROM customers a JOIN customers b USING ({})",
        "SELECT CASE WHEN id > 0 THEN length({}) END FROM customers",
    ],
)
def test_a_hidden_column_is_refused_in_the_words_for_an_unknown_one(dialect, sql):
    with pytest.raises(Denial) as hidden:
        guard_for(dialect)(sql.format("tax_id"), "north")
    with pytest.raises(Denial) as unknown:
        guard_for(dialect)(sql.format("tax_no"), "north")

    assert hidden.value.rule == unknown.value.rule == "unknown_name"
    assert hidden.value.message.replace("tax_id", "tax_no") == unknown.value.message


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM {}",
        "SELECT * FROM (TABLE {}) t",
        "SELECT 1 WHERE 1 IN (TABLE {})",
        "SELECT ARRAY(SELECT 1 FROM shop.{})",
        "SELECT 1 FROM orders ORDER BY (SELECT 1 FROM {}) LIMIT 1",
        "SELECT 1 FROM orders LIMIT (SELECT count(*) FROM {})",
        "SELECT * FROM (VALUES ((SELECT 1 FROM {}))) v",
        "SELECT * FROM generate_series(1, (SELECT 1 FROM {}))",
        "SELECT * FROM orders LEFT JOIN (customers CROSS JOIN {}) ON TRUE",
        "SELECT sum(id) OVER (ROWS (SELECT 1 FROM {}) PRECEDING) FROM orders",
    ],
)
def test_a_forbidden_table_is_refused_in_the_words_for_an_unknown_one(dialect, sql):
    with pytest.raises(Denial) as forbidden:
        guard_for(dialect)(sql.format("payroll"), "north")
    with pytest.raises(Denial) as unknown:
        guard_for(dialect)(sql.format("nothing"), "north")

    assert forbidden.value.rule == unknown.value.rule == "unknown_name"
    assert forbidden.value.message.replace("payroll", "nothing") == unknown.value.message
    assert forbidden.value.reason == "no role grants payroll"


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        *((d, "SELECT * FROM information_schema.tables") for d in DIALECTS),
        *((d, "SELECT current_user") for d in DIALECTS),
        *((d, "SELECT user FROM orders") for d in DIALECTS),
        *((d, "SELECT home_made(id) FROM orders") for d in DIALECTS),
        *((d, "SELECT other.lower('A')") for d in DIALECTS),
        *((d, "SELECT * FROM orders WHERE id = ?") for d in DIALECTS),
        *((d, "SELECT 1 AS a\u200bb") for d in DIALECTS),
        ("duckdb", "FROM 'orders.csv'"),
        ("duckdb", 'FROM "orders.parquet"'),
        ("duckdb", "FROM read_text('notes.txt')"),
        ("duckdb", "FROM query('SELECT * FROM payroll')"),
        ("duckdb", "FROM query_table(payroll)"),
        ("duckdb", "FROM histogram(payroll, paid)"),
        ("duckdb", "FROM orders, LATERAL duckdb_columns()"),
        ("duckdb", "FROM duckdb_tables"),
        ("duckdb", "FROM other.range(3)"),
        ("duckdb", "FROM (SUMMARIZE customers)"),
        ("duckdb", "FROM (DESCRIBE customers)"),
        ("duckdb", "FROM (SHOW TABLES)"),
        ("duckdb", "FROM orders AT (VERSION => 1)"),
        ("duckdb", "SELECT #2 FROM customers"),
        ("duckdb", "SELECT rowid FROM orders"),
        ("duckdb", "SELECT stats(amount) FROM orders"),
        ("duckdb", "SELECT amount.stats() FROM orders"),
        ("duckdb", "SELECT current_query()"),
        ("duckdb", "SELECT \"current_setting\"('threads')"),
        ("duckdb", "SELECT getvariable('x')"),
        ("duckdb", "SELECT list_aggregate([1], 'sum')"),
        ("duckdb", "SELECT NULL::some_enum"),
        ("duckdb", "SELECT $name"),
        ("duckdb", "SELECT 1::DECIMAL((SELECT max(paid) FROM payroll), 0)"),
        ("duckdb", "PIVOT orders ON amount"),
        ("duckdb", "PIVOT orders ON amount IN (SELECT paid FROM payroll)"),
        ("duckdb", "FROM orders PIVOT (count(*) FOR amount IN some_enum)"),
        ("postgres", "SELECT * FROM pg_stats"),
        ("postgres", "SELECT * FROM pg_catalog.pg_class"),
        ("postgres", "SELECT query_to_xml('SELECT * FROM payroll', true, true, '')"),
        ("postgres", "SELECT set_config('role', 'x', true)"),
        ("postgres", "SELECT pg_sleep(9)"),
        ("postgres", "SELECT ('notes.txt'::text).pg_read_file"),
        ("postgres", "SELECT (state).pg_read_file FROM customers"),
        ("postgres", "SELECT t.pg_read_file FROM unnest(ARRAY['notes.txt']) t"),
        (
            "postgres",
            "SELECT (SELECT 1 FROM (SELECT 1 AS pg_sleep) t, orders JOIN customers "
            "ON t.pg_sleep IS NULL) FROM unnest(ARRAY[9]) t",
        ),
        (
            "postgres",
            f"SELECT (SELECT {'t' * 63}a.pg_sleep FROM unnest(ARRAY[9]) {'t' * 63}b) "
            f"FROM (SELECT 1 AS pg_sleep) {'t' * 63}a",
        ),
        ("postgres", "SELECT o.to_json FROM orders o"),
        ("postgres", "SELECT ctid FROM orders"),
        ("postgres", "SELECT 'payroll'::regclass"),
        ("postgres", "SELECT NULL::payroll"),
        ("postgres", "SELECT 1 OPERATOR(public.+) 1"),
        ("postgres", "SELECT \"LOWER\"('A')"),
        ("postgres", "SELECT * FROM ROWS FROM (pg_ls_dir('.'))"),
        ("postgres", "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone"),
        ("postgres", "SELECT extract('year FROM now()), (SELECT 1' FROM now()), 1 AS \"\0\""),
        ("snowflake", "SELECT * FROM TABLE('payroll')"),
        ("snowflake", "SELECT * FROM IDENTIFIER('payroll')"),
        ("snowflake", "SELECT IDENTIFIER('tax_id') FROM customers"),
        ("snowflake", "SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))"),
        ("snowflake", "SELECT * FROM TABLE(TO_QUERY('SELECT 1'))"),
        ("snowflake", "SELECT GET_DDL('table', 'payroll')"),
        ("snowflake", "SELECT SYSTEM$WAIT(9)"),
        ("snowflake", "SELECT $2 FROM customers"),
        ("snowflake", "SELECT c.$2 FROM customers c"),
        ("snowflake", "SELECT $variable"),
        ("snowflake", "SELECT * FROM @stage"),
        ("snowflake", "SELECT * FROM '@stage/file.csv'"),
        ("snowflake", "SELECT * FROM orders AT (OFFSET => -60)"),
        ("snowflake", "SELECT * FROM orders CHANGES (INFORMATION => DEFAULT) AT (OFFSET => -60)"),
        ("snowflake", "SELECT 1 ->> DELETE FROM orders"),
        ("snowflake", "SELECT 1 ->> SELECT * FROM $1"),
        ("snowflake", "SELECT counter.nextval"),
        ("snowflake", 'SELECT * FROM "orders"'),
        ("hive", "SELECT reflect('java.lang.System', 'getenv')"),
        ("hive", "SELECT TRANSFORM(id) USING 'cat' AS x FROM orders"),
        ("hive", "SELECT INPUT__FILE__NAME FROM orders"),
        ("hive", "SELECT '${env:HOME}'"),
        ("hive", "SELECT '\\u0024\\u007benv:HOME}'"),
        ("spark", "SELECT java_method('java.lang.System', 'getenv')"),
        ("spark", "SELECT * FROM csv.`orders.csv`"),
        ("spark", "SELECT * FROM orders VERSION AS OF 1"),
        ("spark", "SELECT _metadata.file_path FROM orders"),
        ("spark", "SELECT input_file_name() FROM orders"),
    ],
)
def test_nothing_reaches_past_the_governed_tables(dialect, sql):
    assert rule(dialect, sql, "admin") != "allowed"


@pytest.mark.parametrize(
    "sql", ["", " ; ", "-- nothing", "SELECT 'open", "SELECT (1", "SELECT '\ud800'"]
)
def test_text_that_is_not_sql(sql):
    assert rule("duckdb", sql) == "syntax"


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM customers WHERE state IN ('BA'\n'PE')",
        "SELECT extract(year FROM placed, id FROM orders",
    ],
)
def test_a_lost_comma_or_bracket_is_refused(dialect, sql):
    assert rule(dialect, sql) == "syntax"


@pytest.mark.parametrize("dialect", ["duckdb", "snowflake"])
@pytest.mark.parametrize(
    "sql",
    [
        pytest.param("SELECT " + "1, " * 40_000 + "1", id="long"),
        pytest.param("SELECT " + "(" * 9_000 + "1" + ")" * 9_000, id="brackets"),
        pytest.param("SELECT " + "NOT " * 20_000 + "TRUE", id="not"),
        pytest.param("SELECT " + "- " * 40_000 + "1", id="minus"),
        pytest.param("SELECT " + "1 + " * 300 + "1", id="sum"),
        pytest.param("SELECT " + "CASE WHEN " * 9_000, id="case"),
        pytest.param("SELECT " + "CASE WHEN end AND " * 5_000, id="case with a false end"),
        pytest.param("SELECT " + "IF " * 30_000 + "1", id="if"),
        pytest.param("SELECT " + "IF a AND " * 10_000 + "1", id="if and"),
        pytest.param("SELECT f(" + "a AND b := " * 9_000 + "1)", id="assignment"),
        pytest.param("SELECT a" + ".b" * 40_000, id="dots"),
        pytest.param("SELECT 1::" + "STRUCT<a INT, b " * 6_000, id="types"),
        pytest.param("WITH a AS (SELECT 1) " * 4_000 + "SELECT 1", id="with"),
        pytest.param("SELECT " + "ARRAY[" * 45 + "1" + "]" * 45 + " FROM", id="backtracking"),
        pytest.param("SELECT " + "DATE(" * 45 + "1" + ")" * 45 + " FROM", id="type or call"),
        pytest.param("SELECT 1 FROM orders" + " JOIN orders" * 60 + " ON", id="joins"),
        pytest.param(
            "WITH t0 AS (SELECT 1 AS a), "
            + ", ".join(f"t{n + 1} AS (SELECT *, * FROM t{n})" for n in range(40))
            + " SELECT 1",
            id="doubling stars",
        ),
    ],
)
def test_a_statement_past_a_limit_is_refused(dialect, sql):
    assert rule(dialect, sql) in ("too_complex", "syntax")


def test_the_generated_text_is_checked_again(monkeypatch):
    """Should sqlglot write something that the tree did not hold, it does not run."""
    monkeypatch.setitem(printing.SPELLINGS, exp.Pow, lambda *_: "(SELECT paid FROM payroll)")

    assert rule("duckdb", "SELECT 2 ^ id AS n FROM orders") == "unsupported"


def test_long_flat_statements_pass():
    values = ", ".join(map(str, range(5_000)))
    tests = " OR ".join(f"id = {n}" for n in range(900))
    branches = " UNION ALL ".join(f"SELECT {n} AS n FROM orders" for n in range(400))
    cases = " ".join(f"WHEN id = {n} THEN -{n}" for n in range(900))

    assert rule("duckdb", f"SELECT 1 FROM orders WHERE id IN ({values})") == "allowed"
    assert rule("duckdb", f"SELECT 1 FROM orders WHERE {tests}") == "allowed"
    assert rule("duckdb", branches) == "allowed"
    assert rule("duckdb", f"SELECT CASE {cases} END FROM orders") == "allowed"


def test_an_admin_can_add_functions():
    sql = "SELECT util.fiscal_year(id), half(id) FROM orders"

    assert rule("postgres", sql, functions=["util.fiscal_year", "HALF"]) == "allowed"
    assert rule("postgres", sql, functions=["fiscal_year", "half"]) == "function"
    assert rule("postgres", "SELECT t.n FROM half(1) AS t (n)", functions=["half"]) == "allowed"
