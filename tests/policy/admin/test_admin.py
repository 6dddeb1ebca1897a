import casbin
import pytest

from steward.core.errors import ConfigError
from steward.policy.admin.check import policy_warnings
from steward.policy.admin.explain import explain
from steward.policy.admin.export import casbin_policy
from steward.policy.admin.preview import preview
from steward.policy.admin.state import PolicyState
from steward.policy.casbin_rules import MODEL, node
from steward.policy.definitions import Person, person_entries
from steward.policy.directory.sync import sync_people
from steward.policy.file import parse_policy
from tests.support.policies import activate, open_store, publish

POLICY = """
roles:
  base: {grants: [{tables: [staff], columns: {salary: hash}}]}
  north:
    inherits: [base]
    grants:
      - {tables: [customers], rows: "state IN :states"}
      - {tables: [orders], rows: "customer_id IN (SELECT id FROM customers WHERE state IN :states)"}
  "all, (nearly":
    grants: [{tables: ["*"]}, {tables: [hr.payroll], expires: 2999-01-01}]
    deny: [{tables: ["hr.*"]}, {tables: [staff, customers], columns: [salary, tax_id]}]
    download: true
    agents: true
users:
  ana: {roles: [north], attributes: {states: [BA]}}
  "Lee, Bo": {roles: ["all, (nearly", base]}
groups: {sales: {roles: [base]}}
channels: {"slack:C1": {roles: [base]}}
"""
CY = Person(id="cy@x.org", groups=("Sales",))


def state(store, text=POLICY, people=()):
    policy = parse_policy(text, "policy.yaml")
    return PolicyState(policy, dict(person_entries(people)), store.catalogs.current())


def test_a_stock_casbin_decides_the_same_from_the_export(store, tmp_path):
    activate(store, POLICY)
    sync_people(store, [CY], "people.csv", "operator:test")
    (tmp_path / "model.conf").write_text(MODEL)
    (tmp_path / "policy.csv").write_text(casbin_policy(state(store, people=[CY])))
    stock = casbin.Enforcer(str(tmp_path / "model.conf"), str(tmp_path / "policy.csv"))

    answers = []
    for person in ("ana", "Lee, Bo", "cy@x.org"):
        access, subject = store.access(person), node("user", person)
        assert stock.enforce(subject, "download", "", "", "*") == access.may_download
        assert stock.enforce(subject, "agents", "", "", "*") == bool(access.agent_rows_per_day)
        for table in access.catalog.tables():
            for column in table.columns:
                answers.append(stock.enforce(subject, "read", table.name, column.name, "*"))
                assert answers[-1] == access.sees_column(table.name, column.name)
    assert (answers.count(True), answers.count(False)) == (26, 16)


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("users:", "# a comment\nusers:", []),
        ("[BA]", "[BA, PE]", ["ana gains rows of customers", "ana gains rows of orders"]),
        (
            "[BA]",
            "[PE]",
            [f"ana {e} rows of {t}" for t in ("customers", "orders") for e in ("gains", "loses")],
        ),
        (
            "salary: hash",
            "salary: clear",  # still denied to Lee
            [f"{who} gains staff.salary" for who in ("ana", "cy@x.org", "slack:C1")],
        ),
        ('{tables: ["hr.*"]}, ', "", ["Lee, Bo gains hr.payroll"]),
        ("download: true", "download: false", ["Lee, Bo loses download"]),
        ("groups: {sales: {roles: [base]}}", "", ["cy@x.org loses staff"]),
        (
            "  ana:",
            "  ann:",
            [
                f"{w} {t}"
                for w in ("ana loses", "ann gains")
                for t in ("customers", "orders", "staff")
            ],
        ),
        (
            "users:",
            "not_pii: [customers.email]\nusers:",
            ["ana gains customers.email", "Lee, Bo gains customers.email"],
        ),
    ],
)
def test_who_gains_or_loses_what(store, old, new, changes):
    found = preview(state(store, POLICY, [CY]), state(store, POLICY.replace(old, new), [CY]))

    assert sorted(f"{c.subject} {c.effect} {c.what}" for c in found) == sorted(changes)


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        (
            "[staff], columns",
            "[staff, orders], columns",
            "some rows of customers, but all rows of orders",
        ),
        (
            "{states: [BA]}",
            "{state: [BA]}",
            "no value for :states, so a grant of the role north admits no rows. Did you mean",
        ),
        ('"hr.*"', '"rh.*"', "'rh.*' matches no table yet"),
        ("2999", "1999", "grants.1 has expired"),
        (
            "[north]",
            "[{role: north, expires: 1999-01-01}]",
            "users.ana: the role north has expired",
        ),
    ],
)
def test_warnings(store, old, new, warning):
    assert policy_warnings(state(store)) == []

    [found] = policy_warnings(state(store, POLICY.replace(old, new)))

    assert warning in found


def test_a_warning_about_roles_that_are_only_unsafe_together(store):
    policy = """
    roles:
      a: {grants: [{tables: [customers], rows: "state = :s"}]}
      b: {grants: [{tables: [orders]}]}
      c: {grants: [{tables: [customers]}], metrics_only: true}
    users: {u: {roles: [a, b, c], attributes: {s: [BA, PE]}}}
    """

    joined, shadowed, several = policy_warnings(state(store, policy))

    assert "all rows of orders" in joined and "adds nothing" in shadowed and "2 values" in several


@pytest.mark.parametrize(
    ("rows", "catalog", "warned"),
    [
        ("amount < 10", "", True),
        ("customer_id IN (SELECT id FROM customers WHERE state = 'BA')", "", True),
        ("id IN (SELECT id FROM staff)", "", False),
        (
            "id IN (SELECT id FROM staff)",
            "tables: {customers: {columns: {email: {pii: email}}}}",
            True,
        ),
    ],
)
def test_a_lookup_table_may_be_unfiltered(tmp_path, rows, catalog, warned):
    store = open_store(tmp_path)
    publish(
        store,
        tmp_path,
        catalog=f"joins: [{{many: orders.customer_id, one: customers.id}}]\n{catalog}",
    )
    policy = (
        f'roles: {{a: {{grants: [{{tables: [customers]}}, {{tables: [orders], rows: "{rows}"}}]}}}}'
    )

    assert len(policy_warnings(state(store, policy))) == warned


def test_explanations(store):
    resolver = state(store, people=[CY, Person(id="old@x.org", left=True)]).resolver

    def verdict(person, target):
        [found] = explain(resolver, person, target).verdicts
        return found.allowed, found.reason, *found.grants

    assert verdict("ana", "Customers.EMAIL") == (
        True,
        "customers.email is domain by role north, grant 1",
        "role north, grant 1: rows where state IN :states (:states is BA); "
        "email: domain (tagged email)",
    )
    assert verdict("ana", "hr.payroll") == (False, "no role grants hr.payroll")
    assert verdict("Lee, Bo", "hr.payroll") == (
        False,
        "hr.payroll is denied by role all, (nearly, deny 1",
    )
    assert explain(resolver, "cy@x.org", None).standing == "is given base through the group sales"
    assert "no longer active" in explain(resolver, "old@x.org", None).standing
    assert [v.table for v in explain(resolver, "slack:C1", None).verdicts] == ["staff"]
    with pytest.raises(ConfigError, match="Did you mean 'salary'"):
        explain(resolver, "ana", "staff.salry")
