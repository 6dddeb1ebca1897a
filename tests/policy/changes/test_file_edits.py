import pytest

from steward.policy.file import parse_policy
from tests.support.company import POLICY, SOUTHERN_DEALS

ROWS = "        rows: region IN :regions\n"
LEAVER = "  leaver: {roles: [analyst]}\n"
WAITS = "run `steward policy import"
MORE = POLICY.replace(
    "roles:\n  owner",
    """\
  temp:
    roles: [{role: regional, expires: 2020-01-01}]
    attributes: {regions: [South]}
  both: {roles: [owner, no_pay]}
  others: {roles: [outside], attributes: {regions: [North, South]}}
roles:
  no_pay: {deny: [{tables: [payroll]}]}
  outside: {grants: [{tables: [deals], rows: "region NOT IN :regions"}]}
  heir: {inherits: [owner, no_pay]}
  board: {grants: [{tables: [staff], expires: 2090-01-01}], metrics_only: true}
  owner""",
)


def test_a_lost_last_line_waits_for_an_import(company, steward):
    [warning] = company.save_policy(POLICY.removesuffix(ROWS))

    assert "roles.regional: `rows` on deals is gone" in warning and WAITS in warning
    assert set(company.read("north", "deals")["region"]) == {"North"}
    assert WAITS in steward("doctor").out

    steward("policy", "import", "policy.yaml")
    assert company.secrets_read_by("north") == SOUTHERN_DEALS
    assert company.project.refresh() == []


def test_no_cut_of_the_file_opens_anything(company):
    """Each cut follows the last, as when a file is written slowly."""
    for end in range(POLICY.index("roles:\n  owner"), len(POLICY) + 1, 3):
        company.save_policy(POLICY[:end])
        assert company.secrets_read_by("ana") == company.secrets_read_by("north") == [], end
    company.save_policy(POLICY)
    assert company.project.policies.text() == POLICY


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("salary: hidden", "salary: last4"),
        ("        columns:\n          salary: hidden\n", ""),
        ("salary: hidden", "salary: hidden\n          name: clear"),
        ('      - tables: ["*"]\n', '      - tables: ["*"]\n        pii: clear\n'),
        ("      - tables: [payroll]\n", ""),
        ("      - tables: [payroll]\n", "      - {tables: [payroll], columns: [cycle]}\n"),
        (":regions\n", ":regions OR TRUE\n"),
        ('"*_2026"]', '"*_2026", deals]'),
        ("{role: regional, expires: 2020-01-01}", "regional"),
        (", expires: 2090-01-01", ""),
        (", metrics_only: true", ""),
        ("both: {roles: [owner, no_pay]}", "both: {roles: [owner]}"),
        ("inherits: [owner, no_pay]", "inherits: [owner]"),
        ("regions: [North, South]", "regions: [North]"),
        ("regions: [North]\n", "regions: [South]\n"),
        (ROWS, f"{ROWS}not_pii: [customers.name]\n"),
        (ROWS, f"{ROWS}reviewed: {{payroll: 2090-01-01}}\n"),
    ],
)
def test_what_loosens_waits_while_the_rest_of_the_edit_goes_live(company, old, new):
    company.import_policy(MORE)
    assert MORE.count(old) == 1

    warnings = company.save_policy(MORE.replace(old, new).replace(LEAVER, ""))

    assert WAITS in warnings[0]
    active = parse_policy(company.project.policies.text(), "active")
    assert active == parse_policy(MORE.replace(LEAVER, ""), "expected")
    company.restart()
    assert WAITS in company.project.refresh()[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LEAVER, ""),
        (LEAVER, f"{LEAVER}  joiner: {{roles: [owner]}}\n"),
        ("leaver: {roles: [analyst]}", "leaver: {roles: [board]}"),
        (":regions\n", ":regions AND deal_id > 1\n"),
        ("salary: hidden", "salary: hidden\n          team: redact"),
        (ROWS, f"{ROWS}      - tables: [staff]\n"),
        ("regions: [North]\n", "regions: [North, East]\n"),
        ("2090-01-01", "2080-01-01"),
        ("# The leaver is to be removed.\n", ""),
    ],
)
def test_additions_and_narrowing_go_live(company, old, new):
    company.import_policy(MORE)
    warnings = company.save_policy(MORE.replace(old, new))
    assert company.project.policies.text() == MORE.replace(old, new)
    assert not [warning for warning in warnings if WAITS in warning]


def test_an_edit_that_goes_live_shows_the_warnings_of_check(company):
    warnings = company.save_policy(POLICY.replace(LEAVER, "  south: {roles: [regional]}\n"))
    assert any("south has no value for :regions" in warning for warning in warnings)


def test_a_value_cut_short_is_not_taken_for_another(company):
    head = "roles: {regional: {grants: [{tables: [deals], rows: deal_id = :deal}]}, region: {}}\n"
    company.import_policy(f"{head}users:\n  north:\n    roles: region\n    aliases: north-12\n")
    assert WAITS in company.save_policy(company.project.policies.text()[:-2])[0]
    assert company.project.policies.identify("north-1") is None


@pytest.mark.parametrize("cut", ["", "tables:\n  deals:\n    mandatory_filter:\n", None])
def test_a_mandatory_filter_outlives_its_line(company, steward, cut):
    def filter_after(text):
        path = company.root / "catalog" / "own.yaml"
        path.unlink() if text is None else path.write_text(text)
        warnings = company.project.refresh()
        return company.project.catalogs.current().table("deals").mandatory_filter, warnings

    written, _ = filter_after("tables: {deals: {mandatory_filter: deal_id > 2}}")
    kept, warnings = filter_after(cut)
    assert kept == written and "still applies" in warnings[0]
    company.alter("ALTER TABLE deals ADD note TEXT")
    assert company.project.catalogs.current().table("deals").mandatory_filter == written
    assert "still applies" in steward("catalog", "check").out

    assert filter_after('tables: {deals: {mandatory_filter: ""}}') == (None, [])


def test_a_file_that_was_cut_and_is_whole_again_needs_no_import(company):
    roles = "roles:\n  a:\n    grants: [{tables: [staff]}]\n    deny:\n      - tables: [staff]\n"
    whole = f"users: {{ana: {{roles: [a]}}}}\n{roles}        columns: [salary]\n"
    company.import_policy(whole)
    company.save_policy(whole.removesuffix("        columns: [salary]\n"))
    assert company.read("ana", "staff") is None
    company.save_policy(whole)
    assert list(company.read("ana", "staff")) == ["id", "team"]


def test_a_file_cut_before_its_people_removes_nobody(company):
    roles = "roles: {a: {grants: [{tables: [staff]}]}}\n"
    company.import_policy(roles + "users: {ana: {roles: [a]}, bo: {roles: [a]}}\n")
    assert WAITS in company.save_policy(roles)[0]
    assert company.read("ana", "staff") is not None
