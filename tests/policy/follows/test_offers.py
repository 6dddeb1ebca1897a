"""`policy check` and the console offer `follows` where it would help, and only there."""

import json

import pytest

from steward.policy.admin.check import policy_suggestions, policy_warnings
from steward.policy.file import parse_policy
from steward.policy.request import Request
from tests.support.console import Console
from tests.support.console_pages import Page
from tests.support.projects import make_project

DATA = """
CREATE TABLE customers AS FROM (VALUES (1, 'BA'), (2, 'SP')) t(id, state);
CREATE TABLE orders AS FROM (VALUES (10, 1, 5), (11, 2, 7)) t(id, customer_id, margin);
CREATE TABLE products AS SELECT 1 AS id, 3 AS cost;
CREATE TABLE lines AS FROM (VALUES (20, 10, 1), (21, 11, 1)) t(id, order_id, product_id);
CREATE TABLE gifts AS SELECT 1 AS giver_id, 2 AS taker_id
"""
CATALOG = """
joins:
  - {many: orders.customer_id, one: customers.id}
  - {many: lines.order_id, one: orders.id}
  - {many: lines.product_id, one: products.id}
  - {many: gifts.giver_id, one: customers.id}
  - {many: gifts.taker_id, one: customers.id}
"""
POLICY = """\
roles:
  # For the field.
  regional:
    grants:
      - {tables: [customers], rows: "state IN :states"}
      - tables: [orders, products]
        columns: {margin: hidden, cost: hidden}
users:
  ada: {duties: [admin]}
  north: {roles: [regional], attributes: {states: [BA]}}
"""
OWN = {"tables": ["customers"], "rows": "state IN :states"}
SUBQUERY = "customer_id IN (SELECT id FROM customers WHERE state IN :states)"


@pytest.fixture(scope="module")
def warnings(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("offers"), DATA, CATALOG) as project:

        def of(*grants, check=policy_warnings):
            policy = parse_policy(json.dumps({"roles": {"r": {"grants": grants}}}), "policy")
            return check(project.policies.state_of(policy))

        yield of


@pytest.mark.parametrize("table", ["orders", "lines"])
def test_an_open_child_is_offered_its_parent(warnings, table):
    [warning] = warnings(OWN, {"tables": [table]})

    assert f"all rows of {table}" in warning and "`follows: customers`" in warning


def test_each_route_is_offered(warnings):
    by_giver, by_taker = warnings(OWN, {"tables": ["gifts"]})

    assert "`via: [gifts.giver_id = customers.id]`" in by_giver and "taker_id" in by_taker


def test_followers_and_their_lookups_need_no_warning(warnings):
    followers = {"tables": ["orders", "lines"], "follows": "customers"}

    assert warnings(OWN, followers, {"tables": ["products"]}) == []


def test_a_follower_with_no_parent_grant_is_warned_of(warnings):
    [warning] = warnings({"tables": ["orders"], "follows": "customers"})

    assert "admits no rows" in warning


@pytest.mark.parametrize(
    ("table", "rows", "is_offered"),
    [
        ("orders", SUBQUERY, True),
        (
            "orders",
            "EXISTS (SELECT 1 FROM customers c WHERE c.id = customer_id AND c.state IN :states)",
            True,
        ),
        (
            "lines",
            "order_id IN (SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id "
            "WHERE c.state IN :states)",
            True,
        ),
        ("orders", f"{SUBQUERY} AND margin > 5", False),
        ("orders", SUBQUERY.replace(":states", ":states AND id > 1"), False),
        ("orders", SUBQUERY.replace(":states", ":states LIMIT 1"), False),
        ("orders", SUBQUERY.replace(":states", ":others"), False),
        ("orders", SUBQUERY.replace("customer_id IN", "customer_id NOT IN"), False),
        ("orders", SUBQUERY.replace("customer_id IN", "margin IN"), False),
    ],
)
def test_only_a_condition_that_just_repeats_the_parent_s_is_offered(
    warnings, table, rows, is_offered
):
    found = warnings(OWN, {"tables": [table], "rows": rows}, check=policy_suggestions)

    assert ["`follows: customers`" in warning for warning in found] == [True] * is_offered


def test_an_admin_accepts_an_offer_in_the_console(tmp_path):
    with make_project(tmp_path, DATA, CATALOG, POLICY) as project:
        ada = Console(project).client("ada")
        offers = Page(ada.get("/policy/follows"))

        preview = offers.submit(ada, "/policy/follows")
        preview.submit(ada, "/policy/save")

        assert "orders regional all rows are open customers" in offers.text
        assert "north loses rows of orders" in preview.text
        assert project.gateway.run("FROM orders", Request("north")).rows == ((10, 1),)
        assert project.gateway.run("FROM products", Request("north")).rows == ((1,),)
        assert "# For the field." in project.policies.text()
        assert "No grant could follow" in Page(ada.get("/policy/follows")).text
        assert offers.submit(ada, "/policy/follows", table="lines").status == 409
