"""Every form can be saved while the policy names something that has gone, and keeps that name."""

import duckdb
import pytest

from steward.policy.file import parse_policy
from steward.policy.request import Request, SystemSubject
from tests.support.console import Console
from tests.support.console_pages import Page
from tests.support.projects import make_project

TABLES = """
CREATE TABLE staff AS SELECT 1 AS id, 'a' AS team, 9 AS salary, 'x' AS code, 'a@b.example' AS mail;
CREATE TABLE payroll AS SELECT 1 AS amount;
"""
CATALOG = "tables: {staff: {columns: {mail: {pii: email}}}}"
POLICY = """\
roles:
  hr:
    grants:
      - tables: [staff, payroll]
        columns: {salary: hidden}
    deny:
      - {tables: [staff], columns: [code]}
users:
  ada: {duties: [admin]}
  sam: {roles: [hr]}
not_pii: [staff.code]
"""
ROLE, HOLDER, PII = "/policy/roles/edit", "/policy/people/edit", "/policy/pii"
FORMS = {
    "a role": (f"{ROLE}?name=hr", ROLE, {"grants__0__columns": "salary: hidden\nteam: hash"}),
    "a leaver": (f"{HOLDER}?name=sam", HOLDER, {"delete": "on"}),
    "a group": (f"{HOLDER}?kind=groups&name=People", HOLDER, {"roles__0__role": "hr"}),
    "a channel": (f"{HOLDER}?kind=channels&name=slack:C1", HOLDER, {"roles__0__role": "hr"}),
    "clearing a tag": (f"{PII}?show=confirmed", f"{PII}/clear", {}),
    "the YAML": ("/policy/yaml", "/policy/yaml", {"text": f"# Reviewed.\n{POLICY}"}),
}


@pytest.fixture
def console(tmp_path):
    with make_project(tmp_path, TABLES, CATALOG, POLICY) as project:
        smaller = tmp_path / "smaller.duckdb"
        with duckdb.connect(smaller) as database:
            database.execute("CREATE TABLE staff (id INTEGER, team TEXT, mail TEXT)")
        smaller.replace(project.private_folder / "warehouse.duckdb")
        schema = project.gateway.read_schema(Request(SystemSubject("ingest")))
        project.catalogs.publish(project.catalog_folder, schema)
        assert project.catalogs.current().table_names() == ("staff",)
        yield Console(project)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_is_saved_and_keeps_the_stale_names(console, form):
    page, action, changes = FORMS[form]
    ada = console.client("ada")

    saved = Page(ada.get(page)).submit(ada, action, **changes).submit(ada, "/policy/save")

    assert "Version 2 is active" in saved.text
    policy = parse_policy(console.project.policies.text(), "")
    [grant], [deny] = policy.roles["hr"].grants, policy.roles["hr"].deny
    assert (grant.tables, grant.columns["salary"]) == (("staff", "payroll"), "hidden")
    assert (deny.columns, policy.not_pii[0]) == (("code",), "staff.code")
