"""An `init` that was killed can be run again, and takes nothing from anyone."""

import subprocess
import sys

import duckdb
import pytest
from filelock import FileLock

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError, StewardError
from steward.policy.request import Request
from tests.support.killing import copies_at_each_step

KILLED_INIT = """
import os, signal, sys
from pathlib import Path
from steward.bot.service.setup import init_project

def kill(step, *_):
    if step.startswith("Scouting"):
        os.kill(os.getpid(), signal.SIGKILL)

init_project(Path(sys.argv[1]), sys.argv[2], progress=kill)
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "sales.csv").write_text("id,email,amount\n1,a@example.com,10\n2,b@example.com,25\n")
    return tmp_path / "sales.csv"


def total(root, subject="admin"):
    with Project(root) as project:
        return project.gateway.run("SELECT sum(amount) FROM sales", Request(subject)).rows[0][0]


def left_by_a_kill(tmp_path, source, step):
    """The folder as it was at that step of an `init`."""
    left = []
    with copies_at_each_step(tmp_path / "first", tmp_path / "left") as (copies, copy):

        def progress(name, *_):
            if name.startswith(step):
                copy()
                left.append(copies[-1])

        init_project(tmp_path / "first", source, progress=progress)
    return left[0]


def test_after_a_real_kill(tmp_path, source):
    killed = subprocess.run([sys.executable, "-c", KILLED_INIT, tmp_path / "p", source])
    assert killed.returncode == -9
    with pytest.raises(ConfigError, match=r"`steward init` was stopped.*Run it again"):
        ingest(tmp_path / "p")
    assert init_project(tmp_path / "p", source).pii == {"sales.email": "email"}
    assert total(tmp_path / "p") == 35
    with pytest.raises(ConfigError, match="already a Steward project"):
        init_project(tmp_path / "p", source)


def test_after_a_kill_at_any_step(tmp_path, source):
    with copies_at_each_step(tmp_path / "p", tmp_path / "left") as (copies, copy):
        init_project(tmp_path / "p", source, progress=copy)
    assert len(copies) > 10
    for root in copies:
        found = init_project(root, source)
        assert (found.rows, found.pii) == ({"sales": 2}, {"sales.email": "email"}), root
        assert total(root) == 35


def test_what_a_person_wrote_meanwhile_stays(tmp_path, source):
    root = left_by_a_kill(tmp_path, source, "Scouting")
    (root / "catalog").mkdir(exist_ok=True)
    own = {
        root / "policy.yaml": "roles: {r: {grants: [{tables: ['*']}]}}\nusers: {kim: {roles: [r]}}",
        root / "catalog/own.yaml": "metrics: {gmv: {table: sales, sql: sum(amount)}}",
        root / "evals/own.yaml": "[]",
    }
    for path, text in own.items():
        path.write_text(text)
    with pytest.raises(ConfigError, match="Check the path"):
        init_project(root, tmp_path / "missing.csv")
    init_project(root, source)
    assert {path: path.read_text() for path in own} == own
    assert total(root, "kim") == 35


def test_another_source_or_admin_replaces_the_first_try(tmp_path, source):
    with duckdb.connect(tmp_path / "w.duckdb") as database:
        database.execute("CREATE TABLE other AS SELECT 1 AS n")
    root = left_by_a_kill(tmp_path, f"duckdb:///{tmp_path}/w.duckdb", "Scouting")
    assert init_project(root, source, admin="boss@example.com").rows == {"sales": 2}
    assert total(root, "boss@example.com") == 35


def test_a_project_that_an_ingest_finished_is_no_first_try(tmp_path, source):
    root = left_by_a_kill(tmp_path, source, "Scouting")
    ingest(root, source)
    with pytest.raises(ConfigError, match="already a Steward project"):
        init_project(root, source)


def test_a_running_init_is_left_alone(tmp_path, source):
    root = left_by_a_kill(tmp_path, source, "Scouting")
    before = sorted(root.rglob("*"))
    with FileLock(root / ".steward/init.lock"):
        with pytest.raises(StewardError, match="Another"):
            init_project(root, source)
        assert sorted(root.rglob("*")) == before


def test_it_goes_on_in_its_own_postgres_database(postgres_url, monkeypatch, tmp_path, source):
    for name in ("MASK_KEY", "AUDIT_KEY"):
        monkeypatch.setenv(f"STEWARD_{name}", name * 8)
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    root = left_by_a_kill(tmp_path, source, "Indexing values")
    init_project(root, source)
    assert total(root) == 35
