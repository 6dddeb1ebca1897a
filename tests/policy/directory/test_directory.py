import json

import pytest
import xlsxwriter

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.directory import read_export
from steward.policy.directory.headings import names_id
from steward.policy.directory.people import read_people
from steward.policy.directory.sync import sync_people
from steward.policy.file import parse_policy
from steward.policy.request import Refused
from tests.support.policies import activate, open_store

POLICY = """
roles:
  seller: {grants: [{tables: [staff], rows: "team IN :teams", columns: {salary: hidden}}]}
  payer: {grants: [{tables: [staff], rows: "team IN :teams"}]}
  owner: {grants: [{tables: ["*"]}]}
groups:
  Sales: {roles: [seller]}
  Blue pay: {roles: [payer], attributes: {teams: [blue]}}
users:
  admin: {roles: [owner]}
  boss: {roles: [owner], aliases: [bo@x.org]}
"""
PEOPLE = [
    ("ana@x.org", ("Ops", "Sales"), {"teams": ("007", "red")}, False),
    ("bo@x.org", (), {}, True),
]
ANA = {"mail": "ana@x.org", "teams": ["007", "red"], "manager": {"email": "bo@x.org"}}
FORMS = {
    "plain.csv": "email,groups,teams,active\nana@x.org,Sales;Ops,red|007,true\nbo@x.org,,,false\n",
    "excel.csv": '\ufeffsep=;\r\nE-Mail;Groups;Teams;Status\r\n ana@x.org ;"Sales; Ops";'
    '"red\n007";Active\r\n;;;\r\nbo@x.org;;;Suspended\r\nTotal: 2;;;\r\n',
    "titled.tsv": "Users\nUser\troot@x.org\n\nEmail [Required]\tGroup\tteams\tSuspended\n"
    "ana@x.org\tSales\tred\t\nANA@x.org\tOps\t007\tno\nbo@x.org\t\t\tyes",
    "graph.json": json.dumps(
        {
            "value": [
                ANA | {"memberOf": [{"displayName": "Sales"}, "Ops"], "accountEnabled": True},
                {"mail": "bo@x.org", "accountEnabled": False},
            ]
        }
    ),
    "okta.jsonl": json.dumps({"id": "1", "status": "ACTIVE", "profile": ANA, "groups": "Ops;Sales"})
    + '\n\n{"id": "2", "status": "DEPROVISIONED", "profile": {"mail": "bo@x.org"}}\n',
}


def read(path, text=None, policy=POLICY):
    if text is not None:
        path.write_bytes(text.encode())
    parsed = parse_policy(policy, "policy.yaml")
    listing = read_export(path, lambda heading: names_id(heading, parsed.directory))
    return read_people(listing, parsed, "duckdb").people


def summary(people):
    return [(p.id, p.groups, p.attributes, p.left) for p in people]


@pytest.mark.parametrize("name", FORMS)
def test_exports_as_they_are_saved(tmp_path, name):
    assert summary(read(tmp_path / name, FORMS[name])) == PEOPLE


def test_what_a_spreadsheet_did_to_an_attribute(tmp_path):
    (tmp_path / "p.csv").write_text(
        "email,groups,teams\na@x.org,Sale,#N/A\nb@x.org,Blue pay,1.2E+11"
    )
    policy = parse_policy(POLICY, "policy.yaml")

    roll = read_people(read_export(tmp_path / "p.csv", "email".__eq__), policy, "duckdb")

    assert roll.people[0].attributes == {}
    group, number = roll.warnings
    assert "group 'Sales'. Did you mean 'Sale'?" in group and "'1.2E+11'" in number


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "people.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Exported today")
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["Mail", "Teams", "Enabled"])
        sheet.write_row(3, 1, ["ana@x.org", 7, True])

    assert summary(read(tmp_path / "people.xlsx")) == [("ana@x.org", (), {"teams": ("7",)}, False)]


def test_columns_and_a_separator_named_in_the_policy(tmp_path):
    stated = "directory: {id: Who, groups: In, attributes: {teams: Desk}, separator: ','}"

    people = read(
        tmp_path / "p.csv", 'Who,In,Desk,Alias\nana,"Sales, Ops",red,admin', POLICY + stated
    )

    assert summary(people) == [("ana", ("Ops", "Sales"), {"teams": ("red",)}, False)]
    assert people[0].aliases == ()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.csv", "", "no column of ids"),
        ("p.csv", "email,groups\n", "lists nobody"),
        ("p.csv", 'email,groups\na@x.org,"Sales, former"', "line 2: groups is 'Sales, former'"),
        ("p.csv", "email,groups\na@x.org,Sales,Ops", "line 2 has 3 fields"),
        ("p.csv", 'email,groups\na@x.org,"Sales', "Close each quote"),
        ("p.csv", "email,active\na@x.org,maybe", "line 2: active is 'maybe'"),
        ("p.csv", "email,active\na@x.org", "line 2: active is ''"),
        ("p.csv", "email,active,active\na@x.org,no,yes", "two columns called 'active'"),
        ("p.csv", "email,aliases\na@x.org,k\nb@x.org,k", "names both a@x.org and b@x.org"),
        ("p.csv", "login\nsystem:ingest", "cannot be an id"),
        ("p.json", '{"value": [{"mail": "a@x.org"}], "@odata.nextLink": "2"}', "a next page"),
        ("p.json", '[{"mail": "a@x.org"},', "line 1: not valid JSON"),
        ("p.json", "[" * 100_000, "nested too deeply"),
        ("p.xlsx", "email", "save it as .xlsx"),
    ],
    ids=lambda text: text[:30],
)
def test_a_doubtful_export_is_an_error(tmp_path, name, text, message):
    with pytest.raises(ConfigError, match=message):
        read(tmp_path / name, text)


@pytest.fixture
def sync(store, tmp_path):
    activate(store, POLICY)
    return lambda text: sync_people(store, read(tmp_path / "p.csv", text), "p.csv", "operator:test")


def test_each_group_keeps_its_own_attributes(store, sync):
    sync("mail,upn,groups,teams\nana@x.org,a1@corp,SALES;Blue pay,red\ncy@x.org,,Other,red")

    grants = store.access("A1@corp").table("staff").grants

    assert {(g.condition.values["teams"], g.treatments["salary"]) for g in grants} == {
        (("red",), "hidden"),
        (("blue",), "clear"),
    }
    assert store.identify("cy@x.org") is None


@pytest.mark.parametrize("rest", ["", "bo@x.org,,,no\nana@x.org,,Sales,no"])
def test_a_leaver_loses_everything_at_once_under_every_id(store, sync, tmp_path, rest):
    everyone = "mail,upn,groups,active\ncy@x.org,,,yes\nbo@x.org,b1@corp,,yes\nana@x.org,,Sales,yes"
    sync(everyone)
    elsewhere = open_store(tmp_path)
    assert elsewhere.access("b1@corp").subject == "boss"

    moved = sync(f"mail,upn,groups,active\ncy@x.org,,,yes\n{rest}")
    activate(store, POLICY + "# a later import does not let them back in")

    assert moved.left == ["ana@x.org", "bo@x.org"]
    for id_ in ("boss", "bo@x.org", "b1@corp", "ana@x.org"):
        with pytest.raises(Refused):
            elsewhere.access(id_)
    assert elsewhere.identify("admin", "bo@x.org") == "boss"
    assert elsewhere.access("admin").sees_table("staff")  # never listed, so not a leaver
    assert sync(everyone).joined == moved.left and elsewhere.access("boss").sees_table("staff")


def test_leaving_a_group_is_audited_and_repeating_a_sync_is_not(store, sync):
    sync("mail,groups,teams\nana@x.org,Sales;Blue pay,red")
    for _ in range(2):
        sync("mail,groups,teams\nana@x.org,Sales,red")

    assert store.access("ana@x.org").roles == ("seller",)
    notes = [record.note for record in store.audit.records(kind="policy_change")]
    assert notes[1:] == ["joined: ana@x.org", "changed: ana@x.org"]
