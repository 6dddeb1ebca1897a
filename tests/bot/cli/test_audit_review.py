"""The quarterly review, past access, and the evidence pack."""

import json
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest

from steward.audit.entry import Entry
from steward.bot.service.compliance.past_access import PastAccess
from steward.bot.service.compliance.quarter import Quarter
from steward.policy.definitions import Person
from steward.policy.directory.sync import sync_people
from steward.policy.request import Request
from steward.policy.tables import past_people
from tests.support.audit import append_at
from tests.support.projects import make_project

TABLES = "CREATE TABLE pay (id INT, amount INT); CREATE TABLE sales (id INT)"
POLICY = """
roles:
  clerk: {grants: [{tables: [sales]}, {tables: [pay], columns: {amount: nullify}}]}
  boss: {inherits: [clerk], grants: [{tables: ["p*"]}]}
  spare: {grants: [{tables: [sales]}]}
users:
  ana: {roles: [clerk]}
  bo: {roles: [boss]}
  rey: {duties: [reviewer]}
groups:
  bosses: {roles: [boss]}
"""
NOW = str(Quarter.current())


@pytest.fixture
def books(tmp_path):
    with make_project(tmp_path / "books", TABLES, policy=POLICY) as project:
        project.gateway.run("SELECT id FROM sales", Request("ana", question="private words"))
        yield project


@pytest.fixture
def audit(steward, books):
    return lambda *arguments: steward("audit", *arguments, "--project", books.root)


def test_a_grant_is_unused_until_one_of_its_holders_reads_its_tables(books, audit):
    def unused():
        found = audit("review", NOW, "--json").json
        return [(g["role"], g["grant"], g["holders"]) for g in found["unused_grants"]], found[
            "idle"
        ]

    last_quarter = Entry("query", "bo", reads={"pay": ["id"]})
    append_at(books.audit, [(Quarter.current().earlier().start, last_quarter)])
    books.gateway.run("SELECT id FROM pay", Request("bo", surface="eval"))
    assert unused() == ([("clerk", 2, 2), ("boss", 1, 1), ("spare", 1, 0)], ["bo"])
    assert audit("review", NOW, "--sign-off", "ana").status == 3
    assert "rey on" in audit("review", NOW, "--sign-off", "rey").out

    books.gateway.run("SELECT id FROM pay", Request("ana"))
    assert unused() == ([("boss", 1, 1), ("spare", 1, 0)], ["bo"])
    assert "changed since" in audit("review", NOW).out


def test_past_access_is_under_the_policy_and_directory_of_that_moment(books):
    def pay_at(moment):
        past = PastAccess(books, moment)
        return {s.id: x.masked_or_hidden for s in past.subjects for x in past.sights(s, "pay")}

    before = datetime.now(UTC)
    sync_people(books.policies, [Person(id="cy", groups=("bosses",))], "file", "op")
    during = datetime.now(UTC)
    sync_people(books.policies, [Person(id="di")], "file", "op")
    books.policies.import_text(POLICY.replace("nullify", "hidden"), "file", "op", "")
    assert pay_at(before) == {"ana": "amount (nullify)", "bo": ""}
    assert pay_at(during) == {"ana": "amount (nullify)", "bo": "", "cy": ""}
    assert pay_at(datetime.now(UTC)) == {"ana": "amount (hidden)", "bo": ""}

    assert not PastAccess(books, before).caveat
    with books.state.begin() as connection:
        connection.execute(past_people.delete())
    assert "past was not kept" in PastAccess(books, before).caveat


def test_a_pack_verifies_with_only_its_public_key_until_anything_changes(steward, audit, tmp_path):
    path = tmp_path / "pack.zip"
    key = audit("review", NOW, "--sign-off", "rey", "--pack", path).err.split()[-1].rstrip(".")
    with ZipFile(path) as pack:
        files = {name: pack.read(name) for name in pack.namelist()}
    assert json.loads(files["review.json"])["sign_offs"][0]["still_matches"]
    assert b'"ana","pay","all rows","","amount (nullify)"' in files["access.csv"]
    assert b'"subject": "ana"' in files["records.jsonl"]
    assert not any(b"private words" in content for content in files.values())
    (tmp_path / "checkpoint").write_bytes(files["checkpoint.jsonl"])
    assert audit("verify", "--checkpoint", tmp_path / "checkpoint").status == 0
    assert audit("verify-pack", path).status == 0

    def status(changes, key=key):
        with ZipFile(path, "w") as pack:
            for name, content in (files | changes).items():
                if content is not None:
                    pack.writestr(name, content)
        return steward("audit", "verify-pack", path, "--public-key", key).status

    assert (status({}), status({}, "ab" * 32), status({}, "xyz")) == (0, 1, 2)
    assert status({"extra.txt": b""}) == 1
    for name, content in files.items():
        assert (status({name: content + b" "}), status({name: None})) == (1, 1), name
