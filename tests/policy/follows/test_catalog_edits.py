"""What `follows` accepts, and that no edit of the catalog's joins opens a row."""

import json

import pytest

from steward.core.errors import ConfigError
from steward.policy.audience import may_post
from steward.policy.describe import describe_access
from steward.policy.oracle.session import Oracle
from steward.policy.request import Request
from tests.support.projects import make_project

DATA = """
CREATE TABLE customers AS FROM (VALUES (1, 2, 'BA'), (2, 1, 'SP')) t(id, old_id, state);
CREATE TABLE orders AS FROM (VALUES (10, 1, 2), (11, 2, 1)) t(id, buyer_id, payer_id);
CREATE TABLE lines AS FROM (VALUES (20, 10, 2), (21, 11, 1)) t(id, order_id, customer_id);
CREATE TABLE notes AS SELECT 1 AS id
"""
BUYER = {"many": "orders.buyer_id", "one": "customers.id"}
PAYER = {"many": "orders.payer_id", "one": "customers.id"}
LINES = {"many": "lines.order_id", "one": "orders.id"}
SHORTCUT = {"many": "lines.customer_id", "one": "customers.id"}
OWN = {"tables": ["customers"], "rows": "state IN :states"}
FOLLOWER = {"tables": ["lines"], "follows": "customers"}


def policy(*grants, channel=("BA",), channel_grants=None):
    return json.dumps(
        {
            "roles": {"r": {"grants": grants}, "room": {"grants": channel_grants or grants}},
            "users": {"north": {"roles": ["r"], "attributes": {"states": ["BA"]}}},
            "channels": {"slack:C1": {"roles": ["room"], "attributes": {"states": channel}}},
        }
    )


@pytest.fixture
def project(tmp_path):
    catalog = json.dumps({"joins": [BUYER, LINES]})
    with make_project(tmp_path, DATA, catalog, policy(OWN, FOLLOWER)) as made:
        yield made


def set_joins(project, *joins):
    (project.catalog_folder / "catalog.yaml").write_text(json.dumps({"joins": joins}))
    project.catalogs.publish(project.catalog_folder, project.catalogs.schema(1))


def activate(project, text):
    project.policies.import_text(text, "policy.yaml", "operator:test", "")


def lines_seen(project):
    """The ids, once the oracle of `policy test` has agreed with them."""
    sql = "SELECT id FROM lines ORDER BY id"
    result = project.gateway.run(sql, Request("north"))
    parts = (project.gateway, project.policies, project.pii.scrub)
    with Oracle(*parts, b"key", ["north"], "test", None) as oracle:
        assert oracle.compare(sql, "north", result) == ("", "")
    return [id_ for (id_,) in result.rows]


@pytest.mark.parametrize(
    ("joins", "expected"),
    [
        pytest.param([PAYER, LINES], [], id="another key"),
        pytest.param([BUYER | {"one": "customers.old_id"}, LINES], [], id="another parent key"),
        pytest.param([LINES], [], id="removed"),
        pytest.param([SHORTCUT], [], id="replaced by a shortcut"),
        pytest.param([PAYER, BUYER, LINES], [20], id="a second join"),
        pytest.param([SHORTCUT, BUYER, LINES], [20], id="a shorter route"),
    ],
)
@pytest.mark.parametrize(
    "via", [[], ["lines.order_id = orders.id", "orders.buyer_id = customers.id"]]
)
def test_editing_the_joins_opens_no_row(project, joins, expected, via):
    activate(project, policy(OWN, FOLLOWER | {"via": via} if via else FOLLOWER))
    assert lines_seen(project) == [20]

    set_joins(project, *joins)
    assert lines_seen(project) == expected

    set_joins(project, BUYER, LINES)
    assert lines_seen(project) == [20]


def test_removing_a_join_and_then_adding_another_opens_no_row(project):
    set_joins(project)
    set_joins(project, PAYER, LINES)

    assert lines_seen(project) == []


def test_an_admin_takes_up_a_changed_join_with_via(project):
    set_joins(project, SHORTCUT)

    activate(project, policy(OWN, FOLLOWER | {"via": ["lines.customer_id = customers.id"]}))

    assert lines_seen(project) == [21]


@pytest.mark.parametrize(
    ("grant", "message"),
    [
        (FOLLOWER | {"follows": "custmers"}, "unknown table 'custmers'. Did you mean 'customers'"),
        (FOLLOWER | {"follows": None}, "`follows` is empty"),
        (FOLLOWER | {"follows": "lines"}, "cannot follow itself"),
        (FOLLOWER | {"tables": ["notes"]}, "no many-to-one joins lead from notes to customers"),
        (FOLLOWER | {"tables": ["lin*"]}, "name each table"),
        (FOLLOWER | {"via": ["lines.id = customers.id"]}, "`via: .lines.order_id = orders.id, "),
        ({"tables": ["lines"], "via": ["lines.order_id = orders.id"]}, "Write both"),
    ],
)
def test_a_bad_follower_is_an_error(project, grant, message):
    with pytest.raises(ConfigError, match=message):
        activate(project, policy(OWN, grant))


def test_several_routes_need_via(tmp_path):
    with (
        make_project(tmp_path, DATA, json.dumps({"joins": [BUYER, PAYER, LINES]})) as project,
        pytest.raises(ConfigError, match=r"several routes.*buyer_id.* or .*payer_id"),
    ):
        activate(project, policy(OWN, FOLLOWER))


def test_two_tables_cannot_follow_each_other(tmp_path):
    catalog = json.dumps({"joins": [BUYER | {"one_to_one": True}]})
    pair = (["orders"], "customers"), (["customers"], "orders")
    with (
        make_project(tmp_path, DATA, catalog) as project,
        pytest.raises(ConfigError, match="follow each other"),
    ):
        activate(project, policy(*({"tables": t, "follows": p} for t, p in pair)))


def test_taking_away_the_parent_s_grant_closes_the_child(project):
    activate(project, policy(FOLLOWER))

    assert lines_seen(project) == []


NOT_OWN = OWN | {"rows": "state NOT IN :states"}


@pytest.mark.parametrize(
    ("parent", "channel_parent", "states", "expected"),
    [
        (OWN, OWN, ["BA"], True),
        (OWN, OWN, ["BA", "SP"], True),
        (OWN, OWN, ["SP"], False),
        (OWN, OWN, [], False),
        (OWN, NOT_OWN, ["BA"], False),
        (NOT_OWN, NOT_OWN, ["BA", "SP"], False),
        ({"tables": ["customers"]}, OWN, ["BA"], False),
    ],
)
def test_a_channel_must_cover_the_parent_s_rows(project, parent, channel_parent, states, expected):
    room = [channel_parent, FOLLOWER]
    activate(project, policy(parent, FOLLOWER, channel=states, channel_grants=room))
    asker, channel = project.policies.access("north"), project.policies.channel_access("slack:C1")

    assert may_post(asker, channel, {"lines": ["id"]}) is expected


def test_a_person_is_told_their_values_and_not_the_route(project):
    told = describe_access(project.policies.access("north"))

    assert "lines: some rows (states: BA)." in told
    assert "orders" not in str(told)
