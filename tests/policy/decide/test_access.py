from datetime import UTC, datetime

import pytest

from steward.policy.describe import describe_access
from steward.policy.request import Refused, SystemSubject
from tests.support.policies import TABLES, activate, open_store, publish, schema_of


def access_of(store, roles, held="[a]", more=""):
    activate(store, f"roles: {roles}\nusers: {{u: {{roles: {held}}}}}\n{more}")
    return store.access("u")


def readable(access):
    return [name for name in access.catalog.table_names() if access.sees_table(name)]


def treatments(access, table="customers"):
    return [
        {c: t for c, t in g.treatments.items() if t != "clear"} for g in access.table(table).grants
    ]


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ("[ORDERS]", ["orders"]),
        ("['*']", ["customers", "hr.payroll", "orders", "staff"]),
        ("['HR.*', 'staf?']", ["hr.payroll", "staff"]),
        ("['*r*s']", ["customers", "orders"]),
        ("['order.*', '[os]*']", []),
    ],
)
def test_a_grant_opens_only_what_it_names(store, tables, expected):
    assert readable(access_of(store, f"{{a: {{grants: [{{tables: {tables}}}]}}}}")) == expected


def test_names_that_differ_only_in_case_are_granted_apart_and_denied_together(store, tmp_path):
    publish(store, tmp_path, {"Pay": "n INTEGER", "pay": "n INTEGER", "a,(b": "n INTEGER"}, "")
    roles = "{a: {grants: [{tables: [pay, 'a,(b']}]}, b: {deny: [{tables: [Pay]}]}}"

    assert readable(access_of(store, roles)) == ["a,(b", "pay"]
    assert readable(access_of(store, roles, "[a, b]")) == ["a,(b"]


def test_a_deny_at_the_deepest_level_beats_every_grant(store):
    chain = ", ".join(f"r{n}: {{inherits: [r{n + 1}]}}" for n in range(1, 7))
    access = access_of(
        store,
        f"{{a: {{inherits: [r1], grants: [{{tables: ['*'], pii: clear}}]}}, {chain}, "
        "r7: {deny: [{tables: [staff]}, {tables: ['*'], columns: [TAX_ID, staff_id, paid]}]}}",
    )

    assert readable(access) == ["customers", "orders"]  # every column of the payroll is denied
    assert treatments(access) == [{"tax_id": "hidden"}]
    assert access.why("staff") == "staff is denied by role r7, deny 1"
    assert access.why("customers", "tax_id") == "customers.tax_id is denied by role r7, deny 2"
    assert access.why("orders") == "orders is granted by role a, grant 1"


def test_a_user_named_like_a_role_does_not_get_it(store):
    activate(store, "roles: {a: {grants: [{tables: [staff]}]}}\nusers: {a: , 'role:a': }")

    assert readable(store.access("a")) == readable(store.access("role:a")) == []


def test_tagged_columns_get_their_default_mask_unless_the_policy_says_otherwise(store):
    grants = "[{tables: [customers]}, {tables: [customers], columns: {EMAIL: clear, state: hash}}]"
    access = access_of(store, f"{{a: {{grants: {grants}}}}}", more="not_pii: [Customers.born]")

    assert treatments(access) == [
        {"email": "domain", "tax_id": "redact"},
        {"state": "hash", "tax_id": "redact"},
    ]
    assert [g.unscanned for g in access.table("customers").grants] == [{"born"}, {"born", "email"}]


def test_editing_the_catalog_does_not_widen_access(store, tmp_path):
    before = access_of(store, "{a: {grants: [{tables: [customers]}]}}")
    publish(store, tmp_path, catalog="tables: {customers: {columns: {tax_id: {pii: email}}}}")

    after = store.access("u")

    assert treatments(after) == [{"email": "domain", "born": "year", "tax_id": "redact"}]
    assert after.fingerprint != before.fingerprint


def test_rows_and_columns_of_two_grants_are_not_merged(store):
    grants = (
        "[{tables: [staff], columns: {salary: hidden}}, {tables: [staff], rows: login = :user}]"
    )
    access = access_of(store, f"{{a: {{grants: {grants}}}}}")

    assert treatments(access, "staff") == [{"salary": "hidden"}, {}]
    assert access.sees_all_rows("staff") and access.sees_column("staff", "salary")
    assert access.sees_clear("staff", "team") and not access.sees_clear("staff", "salary")


def test_one_person_under_any_alias(store):
    activate(store, "users: {Kim@example.com: {aliases: ['teams:29-aB']}}")

    assert store.identify("nobody", "KIM@EXAMPLE.COM") == "Kim@example.com"
    assert store.access("teams:29-aB").subject == "Kim@example.com"
    for stranger in ("teams:29-ab", "\u212aim@example.com", "system:ingest", "", "a\0", "\ud800"):
        with pytest.raises(Refused) as refusal:
            store.access(stranger)
        assert refusal.value.rule == "unknown_subject" and stranger in str(refusal.value)


def test_grants_and_roles_lapse_with_no_import(store, tmp_path):
    now = datetime(2030, 1, 30, 23, 59, tzinfo=UTC)
    clocked = open_store(tmp_path, clock=lambda: now)
    roles = (
        "{a: {grants: [{tables: [staff], expires: 2030-01-31}]}, b: {grants: [{tables: [orders]}]}}"
    )
    first = access_of(clocked, roles, "[a, {role: b, expires: '2030-02-01T08:00+08:00'}]")
    assert readable(first) == ["orders", "staff"] and clocked.access("u") is first

    now = datetime(2030, 1, 31, tzinfo=UTC)
    second = clocked.access("u")
    assert readable(second) == ["orders"] and second.fingerprint != first.fingerprint
    assert "grant 1 expired 2030-01-31" in second.why("staff")

    now = datetime(2030, 2, 1, tzinfo=UTC)
    assert readable(clocked.access("u")) == []


def test_downloading_is_a_permission_of_its_own(store):
    roles = "{a: {grants: [{tables: ['*']}]}, b: {inherits: [c]}, c: {download: true}}"

    assert not access_of(store, roles).may_download
    assert access_of(store, roles, "[a, b]").may_download


@pytest.mark.parametrize(
    ("held", "size", "roles"),
    [
        ("[totals]", 10, ["all"]),  # what it inherits is limited too
        ("[above]", 10, ["all"]),
        ("[totals, all]", None, ["all"]),
        ("[totals, own]", None, ["own"]),  # and not everyone's rows in free SQL
    ],
)
def test_metrics_only(store, held, size, roles):
    table = access_of(
        store,
        "{all: {grants: [{tables: [staff]}]}, own: {grants: [{tables: [staff], rows: id = 1}]}, "
        "totals: {inherits: [all], metrics_only: true, min_group_size: 10}, "
        "above: {inherits: [totals]}}",
        held,
    ).table("staff")

    assert (table.min_group_size, [grant.role for grant in table.grants]) == (size, roles)


def test_a_fingerprint_changes_with_ones_own_access_only(store):
    role = "{a: {grants: [{tables: [staff]}]}"
    first = access_of(store, role + "}").fingerprint

    assert access_of(store, role + ", b: {download: true}}").fingerprint == first
    assert access_of(store, role + ", b: {download: true}}", "[a, b]").fingerprint != first


def test_the_system_needs_no_policy_and_may_use_a_draft(store):
    draft = store.catalogs.draft(schema_of({"fresh": "n INTEGER"}))

    assert treatments(store.system_access(SystemSubject("ingest"))) == [{}]
    assert readable(store.system_access(SystemSubject("ingest"), draft)) == ["fresh"]
    assert len(readable(store.system_access(SystemSubject("ingest")))) == len(TABLES)


def test_a_description_names_nothing_hidden(store):
    activate(
        store,
        """
        roles:
          a:
            grants:
              - tables: [customers]
                rows: id IN (SELECT id FROM staff WHERE team IN :teams)
                columns: {tax_id: hidden}
              - {tables: [orders], rows: "id = :missing"}
        users: {u: {roles: [a], attributes: {teams: [red, blue]}}}
        """,
    )

    assert describe_access(store.access("u")) == [
        "Roles: a.",
        "customers: some rows (teams: red, blue); masked: email (domain), born (year).",
        "orders: no rows.",
        "You may not download results.",
    ]
