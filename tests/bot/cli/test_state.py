"""Moving, backing up and restoring the state."""

import shutil
import sqlite3

import pytest
import sqlalchemy as sa

from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from tests.support.chat.shop import make_shop

PERSON = "analyst@example.com"
DIGEST = "every Monday send me all time revenue"


@pytest.fixture(scope="module")
def used_shop(tmp_path_factory):
    folder = make_shop(tmp_path_factory.mktemp("state") / "shop")
    with Project(folder) as project:
        ask = Conversations(project).ask
        for text in (DIGEST, DIGEST.replace("Monday", "Friday"), "stop digest 2"):
            assert ask(text, PERSON).status == "answered"
        ask("margin", PERSON, thread="t")
    return folder


@pytest.fixture
def shop(used_shop, tmp_path):
    return shutil.copytree(used_shop, tmp_path / "shop")


def contents(folder):
    """Every row but those that record the copying itself."""
    with Project(folder) as project, project.state.connect() as connection:
        tables = sa.MetaData()
        tables.reflect(connection, only=lambda name, _: name not in ("audit_head", "audit_records"))
        rows = {name: connection.execute(table.select()) for name, table in tables.tables.items()}
        found = {name: sorted(map(repr, each)) for name, each in rows.items()}
        kept = [r for r in project.audit.records() if r.kind not in ("backup", "restore")]
    return {name: rows for name, rows in found.items() if rows}, kept


def use_keys(shop, monkeypatch):
    for name in ("mask", "audit"):
        key = (shop / ".steward" / f"{name}.key").read_text()
        monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", key)


def test_state_goes_to_postgres_and_back_through_a_backup(
    steward, shop, postgres_url, monkeypatch, tmp_path
):
    before, file, where = contents(shop), tmp_path / "backup.db", ("--project", shop)
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    assert "export STEWARD_MASK_KEY=" in steward("state", "move", *where).err
    use_keys(shop, monkeypatch)

    assert steward("state", "migrate", *where).status == 0
    assert "The audit log is intact" in steward("state", "move", *where).out
    assert contents(shop) == before
    assert "is in use" in steward("state", "move", *where).err
    with Project(shop) as project:
        ask = Conversations(project).ask
        assert ask("only North", PERSON, thread="t").evidence[0].rows == ((313,),)
        ask(DIGEST.replace("Monday", "Tuesday"), PERSON)
        assert [each.id for each in project.analyst.stores.schedules.every()] == [1, 3]

    on_postgres = contents(shop)
    assert steward("state", "backup", file, *where).status == 0
    monkeypatch.delenv("STEWARD_DATABASE_URL")
    for lost in (shop / ".steward").glob("state.db*"):
        lost.unlink()
    assert steward("state", "restore", file, *where).status == 0
    assert contents(shop) == on_postgres
    assert steward("audit", "verify", *where).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup.db", "shop"]


def test_a_bad_backup_is_refused_and_leaves_the_target_unused(steward, shop, tmp_path):
    good, bad, where = tmp_path / "good.db", tmp_path / "bad.db", ("--project", shop)
    assert steward("state", "backup", good, *where).status == 0
    assert "exists" in steward("state", "backup", good, *where).err
    assert "Cannot write in" in steward("state", "backup", tmp_path / "no" / "b", *where).err
    for lost in (shop / ".steward").glob("state.db*"):
        lost.unlink()

    assert "no backup at" in steward("state", "restore", bad, *where).err
    for content in (b"", b"not a database", good.read_bytes()[:20_000]):
        bad.write_bytes(content)
        assert "as a backup" in steward("state", "restore", bad, *where).err
    shutil.copyfile(good, bad)
    with sqlite3.connect(bad) as database:
        database.execute("UPDATE audit_records SET subject = 'someone else' WHERE id = 3")
    assert "does not verify" in steward("state", "restore", bad, *where).err

    assert steward("state", "restore", good, *where).status == 0
