"""The data, and the SQL that Steward and MetricFlow send to it for each kind of metric."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import duckdb
import yaml

from steward.agent.tasks.answer import Evidence
from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.policy.request import Request, SystemSubject
from steward.warehouse.duckdb import DuckDbDriver

HERE = Path(__file__).parent
DATA = (HERE / "data.sql").read_text()
KINDS: dict[str, dict[str, Any]] = yaml.safe_load((HERE / "kinds.yaml").read_text())
TODAY = date(2024, 12, 31)
DATABASE = "bicycles.duckdb"
POLICY = (
    "{roles: {owner: {grants: [{tables: ['*'], pii: clear}]}}, users: {admin: {roles: [owner]}}}"
)
DBT_PROJECT = "{name: bicycles, profile: bicycles, flags: {send_anonymous_usage_stats: false}}"
DBT_PROFILE = f"bicycles: {{target: own, outputs: {{own: {{type: duckdb, path: {DATABASE}}}}}}}"


class Sent(NamedTuple):
    """What Steward sent to the warehouse for one question."""

    answer: str  # the statement that gave the answer's rows, as the guard rewrote it
    others: list[str]  # look-ups, checks, and any earlier attempt
    once: list[str]  # their results are kept for later questions until the data changes
    cited: str
    rows: list[tuple[Any, ...]]


def database_in(work: Path, rows: int) -> Path:
    """Returns the file of generated rows, which is kept for the next run."""
    path = work / f"data-{_digest(DATA, str(rows))}" / DATABASE
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name("unfinished.duckdb")
        unfinished.unlink(missing_ok=True)
        with duckdb.connect(unfinished) as database:
            database.execute("SET enable_progress_bar = false")
            database.execute(DATA.format(rows=rows))
        unfinished.rename(path)
    return path


def sent_by_steward(kind: dict[str, Any], database: Path) -> Sent:
    """Asks the question twice with the result cache off, to tell what each asking costs."""
    with tempfile.TemporaryDirectory() as name, _project(Path(name), kind, database) as project:
        chat = Conversations(project)
        _, at_first = _ask(chat, kind["question"], "first")
        evidence, each_time = _ask(chat, kind["question"], "second")
    others = [sql for sql in each_time if sql != evidence.executed_sql]
    once = [sql for sql in at_first if sql not in each_time]
    return Sent(evidence.executed_sql, others, once, evidence.sql, list(evidence.rows))


def _ask(chat: Conversations, question: str, thread: str) -> tuple[Evidence, list[str]]:
    """Returns the answer's table, and every statement that reached the warehouse."""
    spy = patch.object(DuckDbDriver, "execute", autospec=True, side_effect=DuckDbDriver.execute)
    with spy as execute:
        answer = chat.ask(question, "admin", thread=thread, today=TODAY)
    assert answer.status == "answered", answer.text
    return answer.evidence[0], [call.args[1].sql for call in execute.call_args_list]


def _project(root: Path, kind: dict[str, Any], database: Path) -> Project:
    (root / "catalog").mkdir()
    (root / "catalog" / "catalog.yaml").write_text(json.dumps(kind["catalog"]))
    settings = {"warehouse": {"url": f"duckdb:///{database}"}, "scale": {"cache_seconds": 0}}
    (root / "steward.yaml").write_text(json.dumps(settings))
    (root / "policy.yaml").write_text(POLICY)
    project = Project(root)
    schema = project.gateway.read_schema(Request(SystemSubject("ingest")))
    project.catalogs.publish(project.catalog_folder, schema)
    project.catalogs.current().values.replace_tables(kind.get("values", {}))
    project.policies.sync(project.policy_file)
    return project


def written_by_metricflow(python: Path, work: Path) -> dict[str, str]:
    """Returns MetricFlow's SQL by kind. It is kept for the next run."""
    requests = json.dumps(
        {n: kind["metricflow"] for n, kind in KINDS.items() if "metricflow" in kind}
    )
    folder = work / f"dbt-{_digest(requests, (HERE / 'semantic.yml').read_text())}"
    kept = folder / "statements.json"
    if not kept.exists():
        (folder / "models").mkdir(parents=True, exist_ok=True)
        (folder / "dbt_project.yml").write_text(DBT_PROJECT)
        (folder / "profiles.yml").write_text(DBT_PROFILE)
        shutil.copy(HERE / "semantic.yml", folder / "models")
        for table in re.findall(r"CREATE TABLE (\w+)", DATA):  # never built: only its name is used
            (folder / "models" / f"{table}.sql").write_text(f"SELECT * FROM {table}")
        environment = os.environ | {"DO_NOT_TRACK": "1", "PYTHONPATH": ""}
        options: dict[str, Any] = {"cwd": folder, "env": environment, "text": True}
        subprocess.run([python.with_name("dbt"), "parse", "--quiet"], check=True, **options)
        command = [python, HERE / "explain.py"]
        kept.write_text(subprocess.check_output(command, input=requests, **options))
    return json.loads(kept.read_text())


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:8]
