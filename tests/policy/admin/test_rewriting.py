import random
from copy import deepcopy

import pytest

from steward.core.documents import parse_yaml
from steward.policy.admin.rewriting import merged, rewritten

TEXT = """\
# top
roles:
    # first
    a:
        grants:
        - tables: [x]
          rows: >
            one
            # part of the condition

        # second grant
        - {tables: [y]}
    销售: {download: true}

users:  # people
    u: {roles: [a], attributes: {codes: [NO, 007]}}
# end
"""
VALUES = ["NO", "007", "a: b # c", "two\nlines", 5, True, [], {}, ["x", {"k": ["v"]}], {"n": 1}]


def collections(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from collections(item)


def test_any_edit_reads_back_as_meant_and_keeps_the_outer_comments():
    chance = random.Random(1)
    for _ in range(300):
        data = parse_yaml(TEXT, "")
        target, value = chance.choice(list(collections(data))), deepcopy(chance.choice(VALUES))
        key = chance.choice(list(target) if isinstance(target, dict) else range(len(target)))
        match chance.randrange(3):
            case 0:
                target[key] = value
            case 1:
                del target[key]
            case 2:
                target.update(new=value) if isinstance(target, dict) else target.insert(key, value)
        text = rewritten(TEXT, data)
        assert parse_yaml(text, "") == data
        assert (text[:6], text[-6:]) == ("# top\n", "# end\n")


@pytest.mark.parametrize(
    "text", ["users:\n  u: &same {roles: [a]}\n  v: *same\n", '{"users": {"u": {}}}']
)
def test_anchors_and_json_change_only_what_was_meant(text):
    data = parse_yaml(text, "")
    data["users"]["u"] = {"roles": ["b"]}
    assert parse_yaml(rewritten(text, data), "") == data


def test_merging_keeps_both_sides_and_names_each_clash():
    base = {"users": {"a": {}, "b": {}, "c": {"roles": ["x"]}}}
    mine = {"users": {"b": {}, "c": {"roles": ["x"], "aliases": ["d"]}}, "groups": {"g": {}}}
    theirs = {"users": {"a": {}, "e": {}}, "groups": {"h": {}}}
    users = {"e": {}, "c": mine["users"]["c"]}
    assert merged(base, mine, theirs) == (
        {"users": users, "groups": {"g": {}, "h": {}}},
        ["users.c"],
    )
