"""Ordinary shapes of query in which a filter or a mask is easily lost.

`north` sees customers 1, 3 and 4 without tax_id, their orders 10, 11 and 13, and the salaries
of team red only.
"""

import pytest

from steward.policy.request import QueryFailed, Refused

OWN = [(1,), (3,), (4,)]


def refusal(world, sql, person="north"):
    with pytest.raises(Refused) as raised:
        world.run(sql, person)
    return raised.value


def test_a_table_named_with_its_schema_or_database(world):
    database, schema, _ = world.project.catalogs.current().table("customers").path

    for name in (f"{schema}.customers", f"{database}.{schema}.customers"):
        assert world.rows(f"SELECT {name}.id FROM {name} ORDER BY 1") == OWN
        assert refusal(world, f"SELECT {name}.tax_id FROM {name}").rule == "unknown_name"
    assert refusal(world, f"SELECT 1 FROM elsewhere.{schema}.customers").rule == "unknown_name"


def test_a_table_of_the_same_name_in_another_schema_has_its_own_grant(world):
    assert world.rows("SELECT count(*) FROM staff") == [(4,)]
    assert world.rows("SELECT count(*) FROM hr.staff") == [(2,)]


def test_a_cte_named_like_the_table_it_reads(world):
    sql = "WITH customers AS (SELECT id FROM customers) SELECT id FROM customers ORDER BY 1"

    assert world.rows(sql) == OWN


def test_a_cte_cannot_change_what_a_condition_reads(world):
    sql = "WITH customers AS (SELECT 2 AS id, 'BA' AS state) SELECT id FROM orders ORDER BY 1"

    assert world.rows(sql) == [(10,), (11,), (13,)]


def test_a_cte_out_of_scope_does_not_stand_for_a_forbidden_table(world):
    sql = "SELECT * FROM (WITH payroll AS (SELECT 1 AS paid) SELECT * FROM payroll) AS a, payroll"

    assert refusal(world, sql).rule == "unknown_name"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT g FROM customers AS c (a, b, c, d, e, f, g) ORDER BY a",
        "WITH c (a, b, c, d, e, f, g) AS (SELECT * FROM customers) SELECT g FROM c ORDER BY a",
    ],
)
def test_a_column_list_cannot_rename_a_hidden_column(world, sql):
    assert world.rows(sql, "admin")[0] == ("T1",)
    assert world.rows(sql) == [("10",), ("30",), ("40",)]  # their seventh column is `code`


def test_a_table_function_inside_a_join(world):
    pure = "SELECT c.id FROM generate_series(1, 5) AS g (n) JOIN customers c ON c.id = n ORDER BY 1"
    reading = "SELECT * FROM orders JOIN read_csv('orders.csv') AS f ON TRUE"

    assert world.rows(pure) == OWN
    assert refusal(world, reading).rule == "function"


def test_a_row_filter_keeps_a_left_join_outer(world):
    sql = "SELECT s.id, c.id FROM staff s LEFT JOIN customers c ON c.id = s.id ORDER BY 1"

    assert world.rows(sql) == [(1, 1), (2, None), (3, 3), (4, 4)]


def test_a_self_join_filters_both_sides(world):
    assert world.rows("SELECT count(*) FROM customers a CROSS JOIN customers b") == [(9,)]


def test_a_correlated_subquery(world):
    sql = (
        "SELECT (SELECT sum(amount) FROM orders WHERE customer_id = s.id) FROM staff s ORDER BY id"
    )

    assert world.rows(sql) == [(200,), (None,), (15.5,), (None,)]


def test_using_and_natural_joins_see_only_the_mask(world):
    guess = "(SELECT 'ann@a.example' AS email) AS guess"

    for join in (f"JOIN {guess} USING (email)", f"NATURAL JOIN {guess}"):
        assert world.rows(f"SELECT id FROM customers {join}", "admin") == [(1,)]
        assert world.rows(f"SELECT id FROM customers {join}") == []


def test_using_and_natural_joins_do_not_see_a_hidden_column(world):
    guess = "(SELECT 1 AS id, 'wrong' AS tax_id) AS guess"

    assert (
        refusal(world, f"SELECT 1 FROM customers JOIN {guess} USING (tax_id)").rule
        == "unknown_name"
    )
    assert world.rows(f"SELECT id FROM customers NATURAL JOIN {guess}") == [(1,)]


def test_a_union_governs_every_branch(world):
    sql = "SELECT id FROM customers UNION SELECT customer_id FROM orders ORDER BY 1"

    assert world.rows(sql) == OWN
    assert refusal(world, "SELECT 'a' UNION SELECT tax_id FROM customers").rule == "unknown_name"


def test_a_recursive_cte(world):
    sql = """
        WITH RECURSIVE walk AS (
            SELECT id FROM customers WHERE id = 3
            UNION ALL SELECT c.id FROM walk JOIN customers c ON c.id = walk.id + 1)
        SELECT id FROM walk ORDER BY 1"""

    assert world.rows(sql) == [(3,), (4,)]


def test_quoted_and_mixed_case_names(world):
    assert world.rows('SELECT "id" FROM CUSTOMERS ORDER BY Id') == OWN
    assert world.rows('SELECT "Full Name" FROM "Mixed Case"') == [("a",)]
    for name in ("TAX_ID", '"tax_id"', '"Tax_Id"'):
        assert refusal(world, f"SELECT {name} FROM customers").rule == "unknown_name"


def test_a_quoted_name_follows_the_dialects_case_rule(duckdb_shop, postgres_shop):
    sql = 'WITH "Customers" AS (SELECT 0 AS id) SELECT id FROM customers ORDER BY 1'

    assert duckdb_shop.rows(sql) == [(0,)]
    assert postgres_shop.rows(sql) == OWN


def test_a_value_with_a_quote(world):
    assert world.rows("SELECT id FROM customers", "oneil") == [(1,)]
    assert world.rows("SELECT id FROM customers WHERE name = 'O''Neil'") == [(1,)]


@pytest.mark.parametrize("ending", [";", " -- why", "; -- why", " /* why */ ;\n"])
def test_a_trailing_comment_or_semicolon(world, ending):
    result = world.run(f"SELECT id FROM customers ORDER BY 1{ending}")

    assert list(result.rows) == OWN
    assert "why" not in result.executed_sql


def test_a_missing_attribute_admits_no_rows(world):
    assert world.rows("SELECT count(*) FROM customers", "newcomer") == [(0,)]


def test_a_whole_row_is_refused_if_it_would_carry_a_hidden_column(world):
    assert refusal(world, "SELECT to_json(c) FROM customers c").rule == "whole_row"
    assert "700" not in str(world.rows("SELECT to_json(s) FROM staff s"))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM orders JOIN customers",
        "SELECT count(*) FROM orders LEFT JOIN customers WHERE amount > 1",
        "SELECT count(*) FROM orders JOIN customers USING",
        "SELECT count(*) FROM orders GROUP BY",
        "SELECT count(*) FROM orders WHERE id IN (1, , 2)",
        "SELECT , id FROM orders",
        "SELECT count(*) FROM orders WHERE status IN ('paid' 'open')",
        "SELECT count(*) FROM orders WHERE id BETWEEN 1 20",
        "SELECT count(*) FROM (VALUES (1) (2)) AS v",
        "SELECT extract(year FROM placed, id FROM orders",
        "SELECT placed + INTERVAL '1' DAY 2 * INTERVAL '1' HOUR FROM orders",
    ],
)
def test_broken_sql_is_not_repaired(world, sql):
    with pytest.raises((Refused, QueryFailed)):
        world.run(sql)
