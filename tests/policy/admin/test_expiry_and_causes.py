"""The preview over time and for personal data, and the causes that an explanation names."""

import pytest

from steward.policy.admin.explain import explain
from steward.policy.admin.preview import preview
from steward.policy.admin.slips import slips
from steward.policy.admin.state import PolicyState
from steward.policy.file import parse_policy

POLICY = """
roles:
  pay: {grants: [{tables: [hr.payroll], expires: 2990-01-01}]}
  sales: {grants: [{tables: [orders]}, {tables: [customers], rows: "state IN :states"}]}
  trainee: {deny: [{tables: [orders]}]}
users:
  ana: {roles: [pay]}
  bo: {roles: [{role: sales, expires: 2980-01-01}], attributes: {states: [BA]}}
  cy: {roles: [trainee, sales], attributes: {states: [BA]}}
"""
Y2980, Y2990, Y2995 = (f"{year}-01-01 00:00 UTC" for year in (2980, 2990, 2995))
IN_BAHIA = "rows where state IN :states (:states is BA)"


def state(store, text):
    return PolicyState(parse_policy(text, "policy.yaml"), {}, store.catalogs.current())


def changes(store, before, after):
    found = preview(state(store, before), state(store, after))
    return [f"{c.subject} {c.effect} {c.what}: {c.detail}" for c in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (", expires: 2990-01-01", "", [f"ana gains hr.payroll: all rows; after {Y2990}"]),
        ("2990", "2995", [f"ana gains hr.payroll: all rows; after {Y2990} and until {Y2995}"]),
        ("2990", "2980", [f"ana loses hr.payroll: all rows; after {Y2980} and until {Y2990}"]),
        ("2990", "1990", [f"ana loses hr.payroll: all rows; until {Y2990}"]),
        (
            "{role: sales, expires: 2980-01-01}",
            "sales",
            [
                f"bo gains customers: {IN_BAHIA}; after {Y2980}",
                f"bo gains orders: all rows; after {Y2980}",
            ],
        ),
        (
            "[trainee,",
            "[{role: trainee, expires: 2980-01-01},",
            [f"cy gains orders: all rows; after {Y2980}"],
        ),
        ("[trainee,", "[pay, trainee,", [f"cy gains hr.payroll: all rows; until {Y2990}"]),
    ],
)
def test_the_preview_says_when_a_change_takes_effect(store, old, new, expected):
    assert changes(store, POLICY, POLICY.replace(old, new)) == expected


def test_the_preview_names_personal_data_that_is_gained_in_clear(store):
    policy = """
    roles: {sales: {grants: [{tables: [customers], rows: "state IN :states", GIVEN}]}}
    users: {bo: {roles: [sales], attributes: {states: [BA]}}}
    """
    masked, clear = (policy.replace("GIVEN", it) for it in ("", "columns: {email: clear}"))

    assert changes(store, "{}", masked) == [f"bo gains customers: {IN_BAHIA}"]
    for before, after in (("{}", clear), (clear, clear.replace("[BA]", "[BA, PE]"))):
        [gain] = changes(store, before, after)
        assert gain.endswith("; personal data in clear: email")
    assert changes(store, masked, clear) == [
        "bo gains customers.email: from domain to clear; personal data in clear"
    ]


def test_why_names_not_pii_and_what_has_expired(store):
    text = POLICY.replace("2980", "1980") + "not_pii: [customers.email]"
    lapsed = "{tables: [customers], pii: clear, expires: 1990-01-01}, {tables: [orders]}"
    resolver = state(store, text.replace("{tables: [orders]}", lapsed, 1)).resolver

    def reason(person, target):
        return explain(resolver, person, target).verdicts[0].reason

    assert "`not_pii` lists customers.email, so its tag (email)" in reason("cy", "customers.email")
    assert "not_pii" not in reason("cy", "customers.state")
    assert "role sales, grant 1 expired 1990-01-01" in reason("cy", "customers.born")
    assert reason("bo", "orders") == (
        "no role grants orders; their role sales expired 1980-01-01 00:00 UTC"
    )
    assert reason("bo", "hr.payroll") == "no role grants hr.payroll"
    assert explain(resolver, "bo", None).standing.endswith("(expired)")
    assert f"until {Y2990}" in explain(resolver, "ana", "hr.payroll").verdicts[0].grants[0]


def test_a_list_without_brackets_and_a_wrong_channel_id_get_warnings(store):
    text = """
    users: {bo: {attributes: {states: 'BA, PE', site: ['Paris, TX']}}}
    channels: {"slack:C1": {}, "teams:19:a@thread.tacv2": {}, C0123: {}, "slack:#sales": {}}
    """

    bare, named, comma = slips(state(store, text))

    assert "Did you mean 'slack:C0123'?" in bare and "not its name" in named
    assert comma.startswith("users.bo.attributes.states is the one value 'BA, PE'")
