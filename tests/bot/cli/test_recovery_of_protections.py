"""Neither a restore nor a lost state opens data that was tagged or hidden since."""

import shutil
from pathlib import Path

import pytest

from steward.audit.entry import Entry
from steward.bot.service.backups import back_up
from steward.bot.service.catalog import annotate
from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.protections import FOLDER
from steward.bot.service.setup import init_project

POLICY = """\
roles:
  analyst: {grants: [{tables: ["*"]}], deny: [{tables: [payroll]}]}
users:
  admin: {duties: [admin]}
  ana: {roles: [analyst]}
"""
PRIVATE = Path(".steward")
RESTORE = ("state", "restore", "before.db")
ACCEPT = ("state", "accept-loss", "state", "--reason", "The disk failed")


def write_salaries(path, header):
    path.write_text(header + "".join(f"\n{n},{20_011 + n * n * 37}" for n in range(1, 31)) + "\n")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A project with a backup from before a column was tagged and a denied table was copied."""
    folder = tmp_path_factory.mktemp("protections")
    root, data = folder / "project", folder / "data"
    data.mkdir()
    (data / "members.csv").write_text("member_id,badge\n1,LK-487926\n2,LK-112233\n")
    write_salaries(data / "payroll.csv", "staff_id,salary")
    init_project(root, data)
    (root / "policy.yaml").write_text(POLICY)
    with Project(root) as project:
        project.policies.import_text(POLICY, "test", "admin", "")
        back_up(project, root / "before.db", Entry("", "admin"))
        annotate(project, Entry("", "admin"), "column", "members.badge", {"pii": "other"})
    write_salaries(folder / "comp.csv", "sid,pay")
    ingest(root, folder / "comp.csv")
    return root


@pytest.fixture(autouse=True)
def _in_project(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "project"))


def lose_state():
    for path in PRIVATE.glob("state.db*"):
        path.unlink()


def assert_closed(steward):
    badges = steward("sql", "SELECT badge FROM members", "--as", "ana")
    assert (badges.status, "LK-" in badges.out) == (0, False)
    assert steward("sql", "SELECT pay FROM comp", "--as", "ana").status == 3


@pytest.mark.parametrize("recovery", [RESTORE, ACCEPT])
def test_a_recovery_keeps_tags_and_holds_and_still_knows_a_copy(steward, recovery):
    assert_closed(steward)
    lose_state()

    assert "PII tags were kept" in steward(*recovery).out

    if recovery is RESTORE:
        assert_closed(steward)
    write_salaries(Path("extract.csv"), "who,figure")
    assert steward("ingest", "extract.csv").status == 0
    assert steward("policy", "import", "policy.yaml").status == 0
    assert_closed(steward)
    assert steward("sql", "SELECT figure FROM extract", "--as", "ana").status == 3
    assert steward("audit", "verify").status == 0


def test_a_state_that_has_no_such_files_yet_writes_them_when_opened(steward):
    shutil.rmtree(PRIVATE / FOLDER)
    assert steward("state", "migrate").status == 0
    lose_state()
    assert steward(*RESTORE).status == 0
    assert_closed(steward)


def test_a_restore_into_postgres_keeps_those_of_a_later_backup(steward, postgres_url, monkeypatch):
    assert steward("state", "backup", "after.db").status == 0
    shutil.rmtree(PRIVATE / FOLDER)
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    for name in ("audit", "mask"):
        monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", (PRIVATE / f"{name}.key").read_text())

    assert steward(*RESTORE, "--keep-from", "no-such.db").status == 2
    assert "PII tags were kept" in steward(*RESTORE, "--keep-from", "after.db").out

    assert steward("ingest").status == 0
    assert_closed(steward)


@pytest.mark.parametrize("recovery", [RESTORE, ACCEPT])
def test_damaged_files_stop_a_recovery_and_without_them_it_says_what_to_redo(steward, recovery):
    lose_state()
    (PRIVATE / FOLDER / "tags.json").write_text('{"tags": [')

    stopped = steward(*recovery)
    assert (stopped.status, "move that folder aside" in stopped.err) == (2, True)

    shutil.rmtree(PRIVATE / FOLDER)
    assert "Before you let anyone in" in steward(*recovery).out
