"""A lost key or state database stops Steward, until it is restored or the loss is accepted."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog, AuditUnavailable
from steward.audit.retention import prune
from steward.bot.console.passes import Passes
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.state import open_state

RELEASE = Path(__file__).parents[2] / "compatibility" / "0.1.0"
QUERY = ("sql", "SELECT sum(n) FROM t", "--as", "admin")
REASON = ("--reason", "The disk failed")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("losses")
    (folder / "t.csv").write_text("day,n\n2024-01-31,17\n2024-02-29,25\n")
    init_project(folder / "project", folder / "t.csv")
    return folder


@pytest.fixture
def private(made, tmp_path, monkeypatch):
    """The private folder of a new project, which is the current folder."""
    monkeypatch.chdir(shutil.copytree(made / "project", tmp_path / "project"))
    return Path(".steward")


@pytest.fixture
def released(tmp_path, monkeypatch):
    """The same for a project that was stored before fingerprints were kept."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "released"))
    with ZipFile("private.zip") as archive:
        archive.extractall()
    return Path(".steward")


def failures(steward):
    checks = steward("doctor", "--json").json["checks"]
    return {c["name"]: f"{c['detail']} {c['fix']}" for c in checks if c["status"] == "failed"}


def records(kind):
    with Project(Path()) as project:
        return project.audit.records(kind=kind)


def execute(sql):
    with closing(sqlite3.connect(".steward/state.db")) as database, database:
        database.execute(sql)


def damage(path, how):
    if how == "deleted":
        path.unlink()
    else:
        path.write_text("" if how == "emptied" else "f" * 64)


@pytest.mark.parametrize("project", ["private", "released"])
@pytest.mark.parametrize("how", ["deleted", "emptied", "different"])
@pytest.mark.parametrize("name", ["audit", "mask"])
def test_a_damaged_key_stops_steward_until_it_is_restored(steward, request, project, name, how):
    path = request.getfixturevalue(project) / f"{name}.key"
    key = path.read_text()
    damage(path, how)

    for command in (QUERY, ("audit", "verify"), ("policy", "history"), ("serve", "--port", "0")):
        stopped = steward(*command)
        assert (stopped.status, f"Restore {path}" in stopped.err) == (2, True)
    assert f"accept-loss {name}-key" in failures(steward)["keys"]
    assert path.exists() == (how != "deleted")

    path.write_text(key + "\n")  # as `echo` leaves it
    assert failures(steward) == {}
    assert steward("audit", "verify").status == 0


@pytest.mark.parametrize("name", ["audit", "mask"])
def test_a_key_in_the_environment_must_be_the_same_too(steward, private, monkeypatch, name):
    variable, path = f"STEWARD_{name.upper()}_KEY", private / f"{name}.key"
    monkeypatch.setenv(variable, "another key")
    assert f"The right one is in {path}" in steward(*QUERY).err

    monkeypatch.setenv(variable, path.read_text())
    path.unlink()
    assert "42" in steward(*QUERY).out
    monkeypatch.setenv(variable, "")
    assert f"{variable} is not set" in steward(*QUERY).err


def test_the_audit_key_changes_on_purpose_if_the_old_one_is_kept(steward, private, monkeypatch):
    settings = Path("steward.yaml").read_text()
    monkeypatch.setenv("OLD_KEY", (private / "audit.key").read_text())
    monkeypatch.setenv("STEWARD_AUDIT_KEY", "the next key")
    Path("steward.yaml").write_text(settings + 'audit: {previous_keys: ["${OLD_KEY}"]}\n')
    assert failures(steward) == {}
    assert steward("audit", "verify").status == 0
    assert [record.rule for record in records("key_change")] == ["rotated"]

    Path("steward.yaml").write_text(settings)
    assert "audit.previous_keys" in failures(steward)["keys"]


def test_accepting_the_loss_of_both_keys_is_audited_and_the_log_verifies(steward, private):
    assert steward(*QUERY).status == 0
    with Project(Path()) as project:
        erased = project.audit.records(kind="query")[-1].id
    assert steward("audit", "erase", "--record", erased, "--reason", "Asked").status == 0
    for name in ("audit", "mask"):
        (private / f"{name}.key").unlink()
    assert "mask key is lost" in steward("state", "accept-loss", "audit-key", *REASON).err
    assert not (private / "audit.key").exists()

    assert steward("state", "accept-loss", "audit-key", "mask-key", *REASON).status == 0

    assert ("42" in steward(*QUERY).out, failures(steward)) == (True, {})
    changes = [(r.details["key"], r.rule, r.note) for r in records("key_change")]
    assert changes == [("audit", "lost", "The disk failed"), ("mask", "lost", "The disk failed")]
    verified = steward("audit", "verify")
    assert (verified.status, "An audit key was lost" in verified.out) == (0, True)

    (private / "audit.key").unlink()
    assert steward("state", "accept-loss", "audit-key", *REASON).status == 0
    assert steward("audit", "verify").status == 0


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE audit_records SET subject = 'someone else' WHERE id = 2",
        "UPDATE audit_records SET text = '{}' WHERE kind = 'query'",
        "DELETE FROM audit_records WHERE id = 2",
        "DELETE FROM audit_countersignatures WHERE record_id = 2",
    ],
)
def test_a_change_to_a_record_of_a_lost_key_is_still_found(steward, private, tampering):
    (private / "audit.key").unlink()
    assert steward("state", "accept-loss", "audit-key", *REASON).status == 0
    execute(tampering)
    assert steward("audit", "verify").status == 1


def test_the_records_of_a_lost_key_can_be_pruned(steward, private):
    (private / "audit.key").unlink()
    assert steward("state", "accept-loss", "audit-key", *REASON).status == 0
    with Project(Path()) as project:
        third = project.audit.records()[2].recorded_at
        assert prune(project.audit, third, Entry("", "operator:someone")) == 2
    assert steward("audit", "verify").status == 0


def test_a_key_that_an_earlier_release_replaced_is_reported(steward, released):
    (released / "audit.key").write_text("the replacement")
    state = open_state("sqlite:///.steward/state.db")
    for _ in range(2):
        AuditLog(state, b"the replacement").append(Entry("pause", "operator:someone"))
    state.dispose()

    assert "signed with a key that is not here" in failures(steward)["keys"]
    assert steward("state", "accept-loss", "audit-key", *REASON).status == 0
    assert (failures(steward), steward("audit", "verify").status) == ({}, 0)


def test_a_loss_that_did_not_happen_is_not_accepted(steward, private):
    keys = [path.read_text() for path in sorted(private.glob("*.key"))]
    for loss in ("audit-key", "mask-key", "state"):
        refused = steward("state", "accept-loss", loss, *REASON)
        assert (refused.status, "is not lost" in refused.err) == (2, True)
    assert "--reason" in steward("state", "accept-loss", "state", "--reason", " ").err
    assert [path.read_text() for path in sorted(private.glob("*.key"))] == keys


@pytest.mark.parametrize("project", ["private", "released"])
@pytest.mark.parametrize("how", ["deleted", "deleted with its receipt", "emptied", "blank"])
def test_a_lost_state_stops_steward_until_it_is_put_back(steward, request, project, how):
    path = request.getfixturevalue(project) / "state.db"
    kept = path.read_bytes()
    damage(path, "emptied" if how == "emptied" else "deleted")
    if how == "deleted with its receipt":
        Path(f"{path}.receipt").unlink()
    if how == "blank":
        open_state(f"sqlite:///{path}").dispose()

    for command in (QUERY, ("ingest",), ("state", "migrate"), ("audit", "verify")):
        stopped = steward(*command)
        assert (stopped.status, "steward state restore FILE" in stopped.err) == (2, True)
    assert list(failures(steward)) == ["state"]

    path.write_bytes(kept)
    assert failures(steward) == {}


def test_a_state_is_missed_when_the_keys_are_in_the_environment(steward, private, monkeypatch):
    for name in ("audit", "mask"):
        monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", (private / f"{name}.key").read_text())
    for path in (*private.glob("*.key"), *private.glob("state.db*")):
        path.unlink()
    assert "is missing" in steward(*QUERY).err


def test_a_running_process_stops_when_its_state_is_deleted(private):
    with Project(Path()) as project:
        project.audit.append(Entry("pause", "operator:someone"))
        (private / "state.db").unlink()
        with pytest.raises(AuditUnavailable, match="deleted or replaced"):
            project.audit.append(Entry("pause", "operator:someone"))


def test_a_restore_verifies_and_revives_no_token(steward, private):
    with Project(Path()) as project:
        secret = Passes(project).new_token("admin", "ci", ["policy:read"], 1)
        assert steward("state", "backup", "backup.db").status == 0
        Passes(project).end_all("admin", Entry("", "admin"))
    (private / "state.db").unlink()
    assert steward("state", "restore", "policy.yaml").status == 2
    assert "is empty" in steward(*QUERY).err

    restored = steward("state", "restore", "backup.db")

    assert (restored.status, "1 API token(s) must be made anew" in restored.out) == (0, True)
    assert (failures(steward), steward("audit", "verify").status) == ({}, 0)
    with Project(Path()) as project:
        assert Passes(project).find("token", secret) is None


def test_a_backup_is_restored_without_its_keys_only_on_purpose(steward, private):
    assert steward("state", "backup", "backup.db").status == 0
    shutil.rmtree(private)
    flags = ("--accept-loss", "audit-key", "--accept-loss", "mask-key")
    assert " ".join(flags) in steward("state", "restore", "backup.db").err
    assert list(private.glob("*.key")) == []

    assert steward("state", "restore", "backup.db", *flags).status == 0
    assert (len(records("key_change")), steward("audit", "verify").status) == (2, 0)


def test_a_new_state_starts_with_the_record_of_the_loss(steward, private):
    receipt = (private / "state.db.receipt").read_text().strip()
    (private / "state.db").unlink()

    assert steward("state", "accept-loss", "state", *REASON).status == 0

    [first] = records("state_lost")
    assert (first.id, first.note, first.details) == (1, REASON[1], {"last_receipt": receipt})
    assert steward("ingest").status == 0
    assert ("42" in steward(*QUERY).out, steward("audit", "verify").status) == (True, 0)


def test_a_fresh_clone_starts(steward, made, private):
    shutil.rmtree(private)
    assert steward("ingest", made / "t.csv").status == 0
    assert ("42" in steward(*QUERY).out, failures(steward)) == (True, {})


def test_a_first_start_that_was_killed_between_its_keys_goes_on(steward, made, private):
    shutil.rmtree(private)
    assert steward("state", "migrate").status == 0
    (private / "audit.key").write_text("a" * 64)
    assert steward("ingest", made / "t.csv").status == 0
    assert failures(steward) == {}


def test_postgres_keeps_its_keys_and_is_missed_once_emptied(
    steward, private, postgres_url, monkeypatch
):
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    for name in ("audit", "mask"):
        monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", (private / f"{name}.key").read_text())
    assert steward("state", "move").status == 0
    for name in ("audit", "mask"):
        monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", f"another {name} key")
        assert f"STEWARD_{name.upper()}_KEY" in failures(steward)["keys"]
        assert steward("state", "accept-loss", f"{name}-key", *REASON).status == 0
    assert ("42" in steward(*QUERY).out, steward("audit", "verify").status) == (True, 0)

    state = open_state(postgres_url)
    with state.begin() as connection:
        connection.execute(sa.text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
    state.dispose()
    assert "is empty" in failures(steward)["state"]
    assert steward("state", "accept-loss", "state", *REASON).status == 0
    assert steward("audit", "verify").status == 0
