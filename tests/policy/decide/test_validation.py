import pytest

from steward.core.errors import ConfigError
from tests.support.policies import activate


def grant(text):
    return f"roles: {{a: {{grants: [{{{text}}}]}}}}"


def rows(text):
    return grant(f'tables: [orders], rows: "{text}"')


DEEP = ", ".join(f"r{n}: {{inherits: [r{n + 1}]}}" for n in range(8))


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("", "expected the sections"),
        ("roles: [a", "line 2: not valid YAML"),
        ("rolez: {}", "unknown key 'rolez'. Did you mean 'roles'?"),
        (grant("tables: [orders], row: x"), "grants.0: unknown key 'row'. Did you mean 'rows'?"),
        (grant("tables: [orders], rows: "), "`rows` is empty"),
        (grant("tables: [orders], expires: "), "`expires` is empty"),
        (grant("tables: [orders], expires: 01/02/2030"), "expires: write it as 2030-01-31"),
        (grant("tables: []"), "grants.0.tables: "),
        (
            grant("tables: [order]"),
            "grants.0.tables: unknown table 'order'. Did you mean 'orders'?",
        ),
        (grant("tables: [main.orders]"), "leaves out the default schema. Did you mean 'orders'?"),
        ("roles: {a: {deny: [{tables: [main.*]}]}}", "deny.0.tables: 'main.*' matches no table"),
        ("roles: {a: {deny: [{tables: [staff], columns: [salry]}]}}", "Did you mean 'salary'?"),
        (grant("tables: ['*'], columns: {emial: hash}"), "Did you mean 'email'?"),
        (grant("tables: [staff], columns: {team: hide}"), "Did you mean 'hidden'?"),
        (grant("tables: [staff], columns: {team: }"), "columns.team: unknown treatment"),
        (grant("tables: [staff], columns: {id: year}"), "staff.id is INTEGER"),
        (grant("tables: [staff], columns: {id: hash, ID: clear}"), "are one column"),
        (grant("tables: ['*'], rows: amount > 1"), "rows: on customers: unknown column 'amount'"),
        (
            rows("amont > 1"),
            "grants.0.rows: on orders: unknown column 'amont'. Did you mean 'amount'?",
        ),
        (rows("id IN (SELECT id FROM staf)"), "unknown table 'staf'. Did you mean 'staff'?"),
        (rows("id IN (SELECT id FROM staff s WHERE s.amount = 1)"), "unknown column 'amount'"),
        (rows("id IN (SELECT id FROM staff, customers)"), "'id' is ambiguous"),
        (rows("customers.state = 'BA'"), "Another table needs a subquery"),
        (rows("id IN (SELECT 1 FROM read_csv('x'))"), "only tables of the catalog"),
        (rows("id IN states"), "after IN, write :states"),
        (rows("id = "), "not valid duckdb SQL"),
        (rows("id = 'a"), "not valid duckdb SQL"),
        (rows("id = ?"), "write an attribute as :name"),
        (rows("true; DROP TABLE orders"), "write one condition"),
        (rows("SELECT 1"), "write one condition"),
        (rows("sum(amount) > 1"), "needs a subquery"),
        (rows("(" * 5000 + "1" + ")" * 5000), "nested too deeply"),
        (
            "roles: {viewer: }\nusers: {u: {roles: [veiwer]}}",
            "users.u.roles: unknown role 'veiwer'. Did",
        ),
        ("roles: {a: {inherits: [b]}, b: {inherits: [a]}}", "a cycle, a -> b -> a"),
        (f"roles: {{{DEEP}, r8: }}", "roles.r0.inherits: more than 7 levels"),
        ("roles: {a: {min_group_size: 3}}", "only with `metrics_only: true`"),
        ("users: {a@x.org: , b: {aliases: [A@x.org]}}", "already names the user a@x.org"),
        ("users: {'system:ingest': }", "reserved"),
        ("users: {u: {attributes: {user: admin}}}", ":user is always the person's id"),
        ("users: {u: {attributes: {v: [a, null]}}}", "attributes.v: an attribute is text"),
        ("groups: {Sales: , sales: }", "the same group as Sales"),
        ("not_pii: [customers.mail]", "Did you mean 'customers.email'?"),
    ],
    ids=lambda text: text[:40],
)
def test_an_error_names_the_file_the_place_and_the_fix(store, policy, message):
    with pytest.raises(ConfigError) as error:
        activate(store, policy)

    assert str(error.value).startswith("policy.yaml") and message in str(error.value)
    assert store.history() == []
