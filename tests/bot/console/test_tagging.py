"""Tagging a column in the console: its preview, its undo, and columns that were cleared."""

from contextlib import ExitStack

import pytest

from steward.bot.service.ingest import ingest
from steward.policy.file import parse_policy
from steward.policy.request import Request
from tests.support.console import Console
from tests.support.console_pages import Page
from tests.support.projects import make_project

TABLES = """
CREATE TABLE tickets AS SELECT 'my SSN is 536-22-1234' AS body, 'AB-90210' AS code;
CREATE TABLE archive AS SELECT body AS old_body FROM tickets;
"""
CATALOG = """
tables:
  tickets: {columns: {body: {role: text}, code: {pii: phone}}}
  archive: {columns: {old_body: {role: text, copies: [tickets.body]}}}
"""
POLICY = """\
roles:
  reader: {grants: [{tables: ["*"]}]}
  owner: {grants: [{tables: [tickets], pii: clear}]}
users:
  ada: {duties: [admin]}
  abe: {duties: [admin]}
  sam: {roles: [reader]}
not_pii: [tickets.code]  # a product code
"""
PII, SAVE = "/policy/pii", "/policy/save"
SCANNED = "my SSN is <NATIONAL_ID>"


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        yield lambda settings="": Console(
            stack.enter_context(make_project(tmp_path, TABLES, CATALOG, POLICY, settings))
        )


def seen_by_sam(console):
    sql = "SELECT body, old_body, code FROM tickets, archive"
    return console.project.gateway.run(sql, Request("sam")).rows[0]


def preview(client, column, tag):
    return Page(client.get(PII)).submit(client, f"{PII}/preview", column=column, pii=tag)


def test_a_tag_is_previewed_then_added_and_its_undo_restores_what_was_shown(start):
    console = start()
    ada, version = console.client("ada"), console.project.catalogs.current().version

    shown = preview(ada, "Tickets.BODY", "phone")
    assert "sam loses archive.old_body from clear to redact loses tickets.body" in shown.text
    assert "still see it in clear, since their grants say so: owner" in shown.text
    assert "get a tag too: archive.old_body" in shown.text
    assert console.project.catalogs.current().version == version
    assert seen_by_sam(console) == (SCANNED, SCANNED, "AB-90210")

    tagged = shown.submit(ada, f"{PII}/confirm")
    assert seen_by_sam(console) == ("***", "***", "AB-90210")

    undo = tagged.submit(ada, f"{PII}/undo")
    assert "gains tickets.body from redact to clear" in undo.text
    undo.submit(ada, SAVE)
    assert seen_by_sam(console) == (SCANNED, SCANNED, "AB-90210")


def test_a_tag_from_a_file_is_not_undone_and_a_slip_names_the_nearest_column(start):
    ada = start().client("ada")
    ada.send_form(f"{PII}/confirm", column="tickets.code", pii="phone")
    assert "not added here" in ada.send_form(f"{PII}/undo", column="tickets.code", base=2).text
    assert "cannot be taken back on its own" in preview(ada, "tickets.code", "name").text
    assert "Did you mean 'body'?" in preview(ada, "tickets.bdy", "name").text
    assert "Choose a tag" in preview(ada, "tickets.body", "secret").text


def test_tagging_a_cleared_column_masks_it(start):
    console = start()
    ada = console.client("ada")

    shown = preview(ada, "tickets.code", "phone")
    assert "sam loses tickets.code from clear to last4" in shown.text
    assert "is off the not_pii list" in shown.submit(ada, f"{PII}/confirm").text

    assert seen_by_sam(console)[2] == "***0210"
    assert parse_policy(console.project.policy_file.read_text(), "").not_pii == ()


@pytest.mark.parametrize(
    ("settings", "why"),
    [("{second_approver: true}", "waits for another admin"), ("{managed: git}", "managed in git")],
)
def test_a_tag_that_cannot_mask_a_cleared_column_yet_says_why(start, settings, why):
    console = start(f"console: {settings}")
    ada = console.client("ada")

    told = preview(ada, "tickets.code", "phone").submit(ada, f"{PII}/confirm").text

    assert "is not masked: the policy lists it under not_pii" in told and why in told
    assert seen_by_sam(console)[2] == "AB-90210"


def test_a_files_new_tag_on_a_cleared_column_is_reported(start):
    project = start().project
    (project.catalog_folder / "a.yaml").write_text("tables: {tickets: {description: Help.}}")
    assert project.refresh() == []

    tag = "tables: {Tickets: {columns: {code: {pii: phone}}}}"
    (project.catalog_folder / "a.yaml").write_text(tag)

    [warning] = project.refresh()
    assert warning.startswith("tickets.code is tagged as phone in a.yaml, but is not masked")


def test_a_tag_that_ingest_puts_on_a_cleared_column_is_reported(tmp_path):
    tables = "CREATE TABLE people AS SELECT 'ann@corp.example' AS email"
    with make_project(tmp_path, tables, policy="not_pii: [people.email]"):
        pass

    assert "people.email is tagged as email in generated.yaml, but" in ingest(tmp_path).warnings[0]


def test_two_admins_clear_different_columns_at_once(start):
    console = start()
    ada, abe = console.client("ada"), console.client("abe")
    first = Page(ada.send_form(f"{PII}/clear", column="tickets.body", base=1))
    second = Page(abe.send_form(f"{PII}/clear", column="archive.old_body", base=1))

    first.submit(ada, SAVE)
    again = second.submit(abe, SAVE)
    assert (again.status, "ada changed other parts" in again.text) == (200, True)
    again.submit(abe, SAVE)

    both = "not_pii: [tickets.code, tickets.body, archive.old_body] # a product code"
    assert console.project.policies.text().splitlines()[-1].split() == both.split()
