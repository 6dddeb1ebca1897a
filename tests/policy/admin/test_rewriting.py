import random
import re
from copy import deepcopy

import pytest

from steward.core.documents import parse_yaml
from steward.policy.admin.merging import merged, merged_text
from steward.policy.admin.rewriting import rewritten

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


STYLED = """\
roles:
  viewer: &plain { grants: [ { tables: [a] } ] }  # the least
  guest: *plain

  # For the sales team.
  sales:
    grants:
      # Orders first.
      - tables: [orders]  # every region
      # Then returns.
      - tables: [returns,
                 refunds]

# People
users:
  ann: { roles: [sales] }  # until June
  # Bo is a contractor.
  bo: { roles: [sales] }
  007: { roles: [sales] }

# Cleared by legal.
not_pii: [a.x]
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  ann: { roles: [sales] }  # until June\n", ""),
        ("  007: { roles: [sales] }\n", ""),
        ("\n# Cleared", "  cy:\n    roles: [guest]\n\n# Cleared"),
        ("\n# People", "    download: true\n\n# People"),
        ("      - tables: [orders]  # every region\n", ""),
        ("      # Then", "        rows: region IN :regions\n      # Then"),
        ("[a.x]", "[a.x, a.y]"),
        ("007: { roles: [sales] }", "007: {roles: [guest]}"),
    ],
)
@pytest.mark.parametrize("crowd", [0, 150])
def test_an_edit_changes_only_its_own_lines(old, new, crowd):
    others = "".join(f"  # No. {n}\n  u{n}:\n    roles: [sales]\n" for n in range(crowd))
    text = STYLED.replace("  007:", f"{others}  007:")
    by_hand = text.replace(old, new)
    assert rewritten(text, parse_yaml(by_hand, "")) == by_hand


@pytest.mark.parametrize("role", ["viewer", "guest"])
def test_an_edit_to_an_anchor_or_its_alias_keeps_the_comments(role):
    data = parse_yaml(STYLED, "")
    data["roles"][role] = {"grants": [{"tables": ["b"]}]}
    text = rewritten(STYLED, data)
    assert parse_yaml(text, "") == data
    assert set(re.findall("#.*", text)) == set(re.findall("#.*", STYLED))


def test_a_merge_keeps_the_comments_of_both_sides():
    mine = "# Reviewed.\n" + STYLED.replace("bo: { roles: [sales] }", "bo: {}  # on leave")
    theirs = STYLED.replace("[sales] }  # until June", "[guest] }  # moved")
    both = mine.replace("[sales] }  # until June", "[guest] }  # moved")
    assert merged_text(STYLED, mine, theirs) == (both, [])


@pytest.mark.parametrize("base", [STYLED, STYLED.replace("not_pii: [a.x]\n", "")])
def test_two_admins_who_clear_different_columns_both_succeed(base):
    def cleared(names, comment):
        return base.replace("not_pii: [a.x]\n", "") + f"not_pii: [{names}]  # {comment}\n"

    text, clashes = merged_text(base, cleared("a.y", "a code"), cleared("a.z", "a label"))

    assert (parse_yaml(text, "")["not_pii"], clashes) == (["a.z", "a.y"], [])
    assert all(comment in text for comment in ("# a code", "# a label", "# Cleared by legal."))


def test_a_column_that_one_admin_masks_again_stays_masked():
    mine, theirs = (STYLED.replace("[a.x]", names) for names in ("[a.x, a.y]", "[]"))
    assert parse_yaml(merged_text(STYLED, mine, theirs)[0], "")["not_pii"] == ["a.y"]


def test_any_two_edits_merge_as_their_entries_do_and_keep_new_comments():
    chance = random.Random(2)

    def edited(comment):
        data = parse_yaml(TEXT, "")
        data[chance.choice(["roles", "users"])][chance.choice("auvw")] = {"k": chance.random()}
        lines = rewritten(TEXT, data).splitlines()
        keys = [n for n, line in enumerate(lines) if line.endswith((":", "}"))]
        lines[chance.choice(keys)] += f"  # {comment}"
        return "\n".join(lines) + "\n"

    for _ in range(60):
        sides = (TEXT, edited("mine"), edited("theirs"))
        text, clashes = merged_text(*sides)
        assert (parse_yaml(text, ""), clashes) == merged(*(parse_yaml(side, "") for side in sides))
        assert "# mine" in text and "# theirs" in text
