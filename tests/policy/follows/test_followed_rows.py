"""Rows that follow joins, on real engines: by value, and against each person's physical copy."""

from collections import Counter
from random import Random

import pytest
import yaml

from steward.policy.oracle.verdict import Outcome
from tests.support.oracle.policies import random_policy
from tests.support.oracle.shop import table
from tests.support.oracle.survey import leaks
from tests.support.oracle.world import World

TABLES = [
    table(
        "customers",
        "id:INTEGER, state:TEXT",
        [(1, "BA"), (2, "SP"), (3, "PE"), (4, "BA"), (None, "BA")],
    ),
    table(
        "orders",
        "id:INTEGER, customer_id:INTEGER, amount:INTEGER",
        [(10, 1, 120), (11, 1, 80), (12, 2, 900), (13, 3, 15), (14, None, 7), (15, 99, 3)],
    ),
    table(
        "lines",
        "id:INTEGER, order_id:INTEGER, position:INTEGER",
        [(20, 10, 1), (21, 10, 2), (22, 12, 1), (23, 14, 1), (24, 11, None), (25, 13, 1)],
    ),
    table(
        "returns",
        "id:INTEGER, order_id:INTEGER, position:INTEGER",
        [(30, 10, 2), (31, 12, 1), (32, 11, None), (33, 10, 3), (34, 11, 1), (35, None, 1)],
    ),
    table(
        "gifts",
        "id:INTEGER, giver_id:INTEGER, taker_id:INTEGER",
        [(40, 1, 2), (41, 2, 1), (42, 2, 3)],
    ),
    table("visits", "id:INTEGER, customer:TEXT", [(50, "1"), (51, "2"), (52, "guest")]),
    table("old.customers", "id:INTEGER, state:TEXT", [(1, "SP"), (2, "BA")]),
]
JOINS = [
    {"many": "orders.customer_id", "one": "customers.id"},
    {"many": "lines.order_id", "one": "orders.id"},
    {"many": ["returns.order_id", "returns.position"], "one": ["lines.order_id", "lines.position"]},
    {"many": "gifts.giver_id", "one": "customers.id"},
    {"many": "gifts.taker_id", "one": "customers.id"},
    {"many": "visits.customer", "one": "customers.id"},
    {"many": "old.customers.id", "one": "customers.id"},
]
OWN = {"tables": ["customers"], "rows": "state IN :states -- theirs"}
ALL = {"tables": ["customers"]}
ORDERS = {"tables": ["orders"], "follows": "customers"}


def follows(child, parent, **more):
    return {"tables": [child], "follows": parent, **more}


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def world(request, tmp_path_factory):
    server = request.getfixturevalue("postgres_server") if request.param == "postgres" else None
    with World(tmp_path_factory.mktemp("follows"), TABLES, server) as world:
        folder = world.project.catalog_folder
        (folder / "joins.yaml").write_text(yaml.safe_dump({"joins": JOINS}))
        world.project.catalogs.sync(folder)
        yield world


def ids_seen(world, name, roles, holds=("main",)):
    """The ids that the person sees, once the guard and the physical copy are seen to agree."""
    user = {"roles": list(holds), "attributes": {"states": ["BA"]}}
    world.govern({"roles": roles, "users": {"north": user}})
    sql = f"SELECT id FROM {name} ORDER BY id"
    assert world.judge(sql, "north").outcome is Outcome.SAME
    return [id_ for (id_,) in world.rows(sql)]


@pytest.mark.parametrize(
    ("grants", "expected"),
    [
        pytest.param([OWN, ORDERS], [10, 11], id="one join"),
        pytest.param([OWN, follows("lines", "customers")], [20, 21, 24], id="two joins"),
        pytest.param(
            [OWN, ORDERS | {"rows": "amount > 100"}, follows("lines", "orders")],
            [20, 21],
            id="a chain with a condition on the way",
        ),
        pytest.param([OWN, follows("returns", "customers")], [30], id="a key of two columns"),
        pytest.param([ALL, ORDERS], [10, 11, 12, 13], id="NULL and orphan keys"),
        pytest.param([OWN, ALL | {"rows": "id = 3"}, ORDERS], [10, 11, 13], id="two parent grants"),
        pytest.param([ALL | {"rows": "state NOT IN :unset"}, ORDERS], [], id="missing attribute"),
        pytest.param([OWN | {"expires": "2001-01-01"}, ORDERS], [], id="expired parent"),
        pytest.param(
            [OWN | {"columns": {"id": "hash"}}, ORDERS | {"columns": {"customer_id": "hidden"}}],
            [10, 11],
            id="masked and hidden keys",
        ),
        pytest.param(
            [OWN, follows("gifts", "customers", via="gifts.taker_id=Customers.id")], [41], id="via"
        ),
        pytest.param([OWN, follows("visits", "customers")], [50], id="a text key for a number"),
        pytest.param([OWN, follows("old.customers", "customers")], [1], id="a namesake"),
    ],
)
def test_rows_follow_the_parent(world, grants, expected):
    assert ids_seen(world, grants[-1]["tables"][0], {"main": {"grants": grants}}) == expected


def test_an_inherited_parent_grant_is_followed(world):
    roles = {"base": {"grants": [OWN]}, "main": {"inherits": ["base"], "grants": [ORDERS]}}

    assert ids_seen(world, "orders", roles) == [10, 11]


def test_another_role_s_parent_grant_opens_no_child_rows(world):
    roles = {"main": {"grants": [OWN, ORDERS]}, "address_book": {"grants": [ALL]}}

    assert ids_seen(world, "orders", roles, ["main", "address_book"]) == [10, 11]


def test_a_metrics_only_parent_grant_opens_no_child_rows(world):
    roles = {
        "totals": {"metrics_only": True, "grants": [ALL]},
        "main": {"inherits": ["totals"], "grants": [OWN, ORDERS]},
    }

    assert ids_seen(world, "orders", roles) == [10, 11]


def test_a_denied_parent_has_no_children(world):
    roles = {"main": {"grants": [OWN, ORDERS]}, "barred": {"deny": [ALL]}}

    assert ids_seen(world, "orders", roles, ["main", "barred"]) == []


def test_a_cte_cannot_stand_in_for_the_parent(world):
    ids_seen(world, "orders", {"main": {"grants": [OWN, ORDERS]}})
    sql = "WITH customers AS (SELECT 2 AS id, 'BA' AS state) SELECT sum(amount) FROM orders"

    assert world.rows(sql) == [(200,)]


PARENTS = {
    "orders": [("customers", None)],
    "lines": [("orders", None), ("customers", None)],
    "returns": [("lines", None), ("orders", None), ("customers", None)],
    "gifts": [("customers", f"gifts.{key}_id = customers.id") for key in ("giver", "taker")],
    "visits": [("customers", None)],
}
QUERIES = [
    *(f"SELECT * FROM {name}" for name in PARENTS),
    "SELECT count(*), count(c.state) FROM orders o LEFT JOIN customers c "
    "ON CAST(c.id AS TEXT) = CAST(o.customer_id AS TEXT)",
    "SELECT count(*) FROM lines WHERE 100 / (CAST(position AS INTEGER) + 1) > 0",
]


@pytest.mark.parametrize("seed", range(4))
def test_random_policies_agree_with_the_copy_and_leak_nothing(world, seed):
    random = Random(seed)
    world.govern({"roles": {}, "users": {}})
    policy = random_policy(random, world.tables, 1, compared={"position"})
    grants = policy["roles"]["role0"]["grants"]
    grants += policy["roles"]["base0"].pop("grants")
    granted = {grant["tables"][0] for grant in grants}
    for grant in grants:
        parent, via = random.choice(PARENTS.get(grant["tables"][0], [(None, None)]))
        if parent in granted and random.random() < 0.8:
            grant |= {"follows": parent, "via": via} if via else {"follows": parent}
    world.govern(policy)

    replies = {sql: world.reply(sql, "person0") for sql in QUERIES}
    verdicts = {sql: world.judge(sql, "person0", reply) for sql, reply in replies.items()}

    agreed = (Outcome.SAME, Outcome.NEITHER_ANSWERS)
    assert {sql: v for sql, v in verdicts.items() if v.outcome not in agreed} == {}
    assert any(verdict.has_values for verdict in verdicts.values())
    assert leaks(world, "person0", replies, random, Counter()) == []
