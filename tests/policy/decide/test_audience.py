import json

import pytest

from steward.policy.audience import may_post
from tests.support.policies import activate

IN, NOT_IN = {"rows": "team IN :v"}, {"rows": "team NOT IN :v"}
SUBQUERY = {"rows": "id IN (SELECT c.id FROM customers c WHERE c.state IN :v) OR id = 1"}
NOT_EXISTS = {"rows": "NOT EXISTS (SELECT 1 FROM customers WHERE state IN :v)"}
TOP = {"rows": "id IN (SELECT id FROM customers WHERE state IN :v ORDER BY id LIMIT 1)"}


def salary(treatment):
    return {"columns": {"salary": treatment}}


def posts(store, asker, channel, values=("a", "a"), columns=("salary",), roles=({}, {})):
    def role(grants, more):
        return {"grants": [{"tables": ["staff"], **grant} for grant in grants], **more}

    policy = {
        "roles": {"asker": role(asker, roles[0]), "channel": role(channel, roles[1])},
        "users": {"u": {"roles": ["asker"], "attributes": {"v": list(values[0])}}},
        "channels": {"c": {"roles": ["channel"], "attributes": {"v": list(values[1])}}},
    }
    activate(store, json.dumps(policy))
    return may_post(store.access("u"), store.channel_access("c"), {"staff": columns})


@pytest.mark.parametrize(
    ("asker", "channel", "values", "expected"),
    [
        (IN, {}, ("a", ""), True),
        ({}, IN, ("", "a"), False),
        (IN, IN, ("a", "ab"), True),
        (IN, IN, ("ab", "a"), False),
        (IN, IN, ("a", ""), False),
        (IN, {"rows": "login IN :v"}, ("a", "a"), False),
        (SUBQUERY, SUBQUERY, ("a", "ab"), True),
        (NOT_IN, NOT_IN, ("ab", "ba"), True),
        (NOT_IN, NOT_IN, ("a", "ab"), False),
        (NOT_EXISTS, NOT_EXISTS, ("a", "ab"), False),
        (TOP, TOP, ("a", "ab"), False),
        ({"rows": "(team IN :v) = false"},) * 2 + (("a", "ab"), False),
        ({"rows": "login = :user"},) * 2 + (("a", "a"), False),
    ],
)
def test_rows(store, asker, channel, values, expected):
    assert posts(store, [asker], [channel], values) is expected


@pytest.mark.parametrize(
    ("asker", "channel", "expected"),
    [
        ("hash", "clear", True),
        ("hash", "hash", True),
        ("redact", "last4", True),
        ("clear", "hash", False),
        ("last4", "domain", False),
        ("nullify", "hidden", False),
    ],
)
def test_columns(store, asker, channel, expected):
    assert posts(store, [salary(asker)], [salary(channel)]) is expected
    assert posts(store, [salary(asker)], [salary(channel)], columns=["id"])


def test_one_grants_rows_do_not_combine_with_anothers_columns(store):
    split = [salary("hidden"), IN]

    assert not posts(store, [{}], split)
    assert posts(store, split, split)


def test_free_text_that_the_channel_would_get_scrubbed(store):
    assert not posts(store, [{"pii": "clear"}], [{}], columns=["login"])
    assert posts(store, [{"pii": "clear"}], [{}], columns=["salary"])


def test_a_metrics_only_channel_gets_no_small_groups(store):
    limited = {"metrics_only": True}

    assert not posts(store, [{}], [{}], roles=({}, limited))
    assert posts(store, [{}], [{}], roles=(limited, limited))


def test_a_table_or_a_channel_with_no_clearance(store):
    assert not posts(store, [{}], [])
    assert not posts(store, [{}], [{}], columns=["unknown"])
    activate(store, "channels: {c: {roles: []}}")
    assert store.channel_access("c") is store.channel_access("other") is None
