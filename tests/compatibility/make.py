"""Makes this version's project and state, which every later version must open.

    python -m tests.compatibility.make

It writes the folder named after the version. `checks.yaml` in it holds commands and what they must
print, with figures worked out by hand from the rows below.
"""

import os
import shlex
import shutil
import sqlite3
import sys
from contextlib import chdir, closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

import yaml
from typer.testing import CliRunner

from steward.bot.cli.main import app
from steward.bot.service.chat.events import Action, Event, Place
from steward.bot.service.chat.service import ChatService
from steward.bot.service.help_requests import file_request
from steward.bot.service.project import Project
from steward.core.settings import ENVIRONMENT
from tests.support.console import Console

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "sources"
WEB_THREAD = "/chat/0123456789ab"
NORTH = "--as north@example.com"


def steward(command, status=0):
    ran = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert ran.exit_code == status, f"{command}\n{ran.output}"
    return ran.stdout


def ask(text, options="--as admin", status=0):
    return yaml.safe_load(steward(f"ask {shlex.quote(text)} {options} --json", status))


def use_it():
    """Goes through each feature that stores something, and returns the checks."""
    shutil.copytree(SOURCES, ".", dirs_exist_ok=True)
    steward("init --from data")
    Path("steward.yaml").write_text(
        "search: {embeddings: 'off'}\nconsole: {second_approver: true}\n"
    )
    steward("ingest notes --access owner")
    steward("ingest pipeline")
    steward("policy import later-policy.yaml --reason 'Add the regions'")

    first = ask("revenue by region", "--as admin --thread t")
    ask("revenue for North", "--as admin --thread r")
    ask("save this as a recipe called region check", "--as admin --thread r")
    steward(f"feedback {first['id']} --as admin --up")
    wrong = ask("revenue", NORTH)
    steward(f"feedback {wrong['id']} {NORTH} --down --correction 'always exclude canceled'")
    board = ask("a dashboard for all time with revenue by region called Sales")
    ask("every Monday send me all time revenue")
    ask("SELECT 'forget me' AS note")
    refused = ask("DELETE FROM orders", status=3)
    hashed = ask("SELECT email FROM customers WHERE id = 1", NORTH)["evidence"][0]["rows"][0][0]
    steward("audit erase --containing 'forget me'")
    steward("eval evals/questions.yaml")
    steward("pause")
    steward("resume")
    Path("checkpoints.jsonl").write_text(steward("audit checkpoint"))

    with Project(Path()) as project:
        console = Console(project)
        console.client("admin").send_form(WEB_THREAD, text="revenue by status")
        change = {"text": f"{project.policies.text()}  new@example.com: {{roles: [owner]}}\n"}
        change |= {"base_version": 2, "reason": "A new colleague"}
        proposed = console.api("admin", "policy:write").put("/api/v1/policy", json=change)
        assert proposed.status_code == 202, proposed.text
        passes = console.passes
        token = passes.new_token("admin", "compatibility", ["policy:read"], 1)
        passes.update(passes.find("token", token), expires_at=datetime(2999, 1, 1, tzinfo=UTC))
        place = Place(platform="slack", conversation="DUNORTH", private=True)
        waiting = Event(key="1", action=Action.ASK, user="UNORTH", place=place, text="revenue")
        service = ChatService(project)
        service.inbox.add([waiting])
        file_request(project, "access", service.conversations.turns.get(refused["id"]), "cli")

    commands = {
        f"audit verify --checkpoint checkpoints.jsonl --receipt {first['receipt']}": "intact",
        f"audit list --json --answer {first['id']}": "revenue by region",
        "policy history": "Add the regions",
        "catalog history": "shop.yaml",
        "requests list": "DELETE FROM orders",
        "memory list": "canceled",
        f"ask revenue {NORTH}": "333",
        "ask 'only South' --as admin --thread t": "505",
        "ask 'open the sales dashboard' --as admin": "North (373)",
        f"download {board['id']} --as admin": ".html",
        "ask 'run recipe region check for South' --as admin": "505",
        "schedules run 1": "878",
        f"sql 'SELECT email FROM customers' {NORTH} --json": hashed,
        "documents list": "Refunds",
        "eval evals/questions.yaml": "1 right, 0 wrong",
        "ingest": "2 table",
    }
    pages = {WEB_THREAD: "838", "/policy/requests": "A new colleague"}
    return {"token": token, "pages": pages, "waiting": {"north": "333"}, "commands": commands}


def pack(project, target):
    """`.steward` is never committed, so it goes into an archive. Its keys guard nothing."""
    with closing(sqlite3.connect(project / ".steward/state.db")) as state:
        state.execute("VACUUM")
        tables = [name for (name,) in state.execute("SELECT tbl_name FROM sqlite_master")]
        empty = {t for t in tables if not state.execute(f"SELECT 1 FROM {t}").fetchone()}
    files = sorted(path for path in project.rglob("*") if path.is_file())
    local = [f"{place}{os.sep}".encode() for place in (project, HERE, Path.home())]
    if named := [path for path in files if any(place in path.read_bytes() for place in local)]:
        sys.exit(f"These hold a path of this machine: {named}")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(project, target, ignore=shutil.ignore_patterns(".*"))
    with ZipFile(target / "private.zip", "w", ZIP_LZMA) as archive:
        for path in sorted((project / ".steward").iterdir()):
            archive.write(path, path.relative_to(project))
    print(f"Wrote {target.name}. Tables with no rows: {', '.join(sorted(empty)) or 'none'}.")


def main():
    for name in ENVIRONMENT:
        os.environ.pop(name, None)
    os.environ["LOGNAME"] = "operator"
    with TemporaryDirectory() as folder, chdir(folder):
        Path("checks.yaml").write_text(yaml.safe_dump(use_it(), sort_keys=False, width=200))
        pack(Path(folder).resolve(), HERE / version("steward"))


if __name__ == "__main__":
    main()
