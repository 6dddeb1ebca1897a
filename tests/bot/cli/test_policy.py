import json

import pytest

from tests.support.projects import make_project

DATA = """
CREATE TABLE sales AS FROM (VALUES ('BA', 10), ('PE', 200), ('SP', 3000)) t(state, amount);
CREATE TABLE people AS FROM (VALUES
  ('ana@x.org', ['north'], ['BA', 'PE'], true), ('bo@x.org', ['north'], ['SP'], false)
) t(email, groups, states, active);
"""
POLICY = """\
# Who sees what
roles:
  regional: {grants: [{tables: [sales], rows: "state IN :states"}]}
groups:
  north: {roles: [regional]}
users:
  bo@x.org: {roles: [regional], attributes: {states: [BA]}}
"""
WIDER = POLICY.replace("[BA]", "[BA, SP]")


@pytest.fixture
def root(tmp_path, monkeypatch):
    with make_project(tmp_path / "project", DATA, policy=POLICY) as project:
        monkeypatch.chdir(project.root)
    (tmp_path / "wider.yaml").write_text(WIDER)
    return project.root


@pytest.fixture
def total(root, steward):
    def ask(person="bo@x.org"):
        ran = steward("sql", "SELECT sum(amount) FROM sales", "--as", person, "--json")
        return "refused" if ran.status == 3 else ran.json["evidence"][0]["rows"][0][0]

    return ask


def test_preview_import_history_and_rollback(root, steward, total):
    previewed = steward("policy", "diff", "../wider.yaml").out
    assert "+  bo@x.org" in previewed and "bo@x.org gains rows of sales" in previewed
    assert total() == 10

    steward("policy", "import", "../wider.yaml", "--reason", "Covers SP")
    assert total() == 3010 and (root / "policy.yaml").read_text() == WIDER
    assert steward("policy", "diff", "--json").json["changes"][0]["effect"] == "gains"

    assert steward("policy", "rollback").out == "Version 3 of the policy is active.\n"
    assert total() == 10 and steward("policy", "export").out == POLICY
    history = steward("policy", "history", "--json").json
    assert [v["reason"] for v in history[1:]] == ["Covers SP", "Back to version 1"]
    assert history[1]["author"].startswith("operator:")
    assert steward("policy", "diff", "1").out == "Nobody's access changes.\n"


def test_an_edit_can_be_checked_and_previewed_before_it_takes_effect(root, steward):
    (root / "policy.yaml").write_text(WIDER)

    assert steward("policy", "check", "--json").json == {"valid": True, "warnings": []}
    assert "gains" in steward("policy", "diff", "policy.yaml").out
    steward("policy", "import", "policy.yaml", "--reason", "Mine")

    assert [v["reason"] for v in steward("policy", "history", "--json").json[1:]] == ["Mine"]


def test_a_bad_policy_changes_nothing_and_its_text_is_kept(root, steward, total):
    broken = WIDER.replace("[sales]", "[sale]")
    (root / "policy.yaml").write_text(broken)

    for command in (["check"], ["import", "policy.yaml"], ["diff", "policy.yaml"]):
        ran = steward("policy", *command)
        assert ran.status == 2 and "Did you mean 'sales'?" in ran.err
    assert total() == 10

    steward("policy", "import", "../wider.yaml")
    assert total() == 3010 and (root / "policy.yaml.bak").read_text() == broken


def test_sync_from_a_table(root, steward, total):
    previewed = steward("policy", "sync", "--table", "people", "--dry-run").out
    assert "ana@x.org gains sales" in previewed and "bo@x.org loses sales" in previewed
    assert (total("ana@x.org"), total()) == ("refused", 10)

    moved = steward("policy", "sync", "--table", "People", "--json").json

    assert moved == {"people": 2, "joined": ["ana@x.org"], "changed": [], "left": ["bo@x.org"]}
    assert (total("ana@x.org"), total()) == (210, "refused")
    reads = steward("audit", "list", "--table", "people", "--json").out.splitlines()
    assert {json.loads(line)["subject"] for line in reads} == {"system:directory"}


def test_explain_and_export(root, steward):
    assert (
        "No: no role grants people."
        in steward("policy", "explain", "people", "--as", "bo@x.org").out
    )
    assert "g, user:bo@x.org, role:regional\n" in steward("policy", "export", "--casbin").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("import none.yaml", "Cannot read none.yaml"),
        ("rollback", "only one version"),
        ("rollback 99999999999999999999", "has no version"),
        ("diff 1 7", "has no version 7"),
        ("explain sale --as bo@x.org", "Did you mean 'sales'?"),
        ("sync", "a directory export or --table"),
        ("sync --table peple", "Did you mean 'people'?"),
        ("sync --table sales", "no column of ids"),
    ],
)
def test_bad_usage(root, steward, command, message):
    ran = steward("policy", *command.split())

    assert ran.status == 2 and message in ran.err
