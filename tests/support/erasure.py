"""A project for the erasure tests, and a search of everything that it keeps."""

import logging
import re
import shlex
import zlib
from contextlib import contextmanager
from io import BytesIO, StringIO
from tempfile import TemporaryDirectory
from zipfile import ZipFile, is_zipfile

import sqlalchemy as sa
import tantivy
import yaml
from typer.testing import CliRunner

from steward.bot.cli.main import app
from steward.bot.service.chat.events import Action, Event, Place
from tests.support.chat import shop
from tests.support.chat.office import Office
from tests.support.chat.slack import Slack
from tests.support.console import Console
from tests.support.model import scripted_model
from tests.support.projects import make_project

ANA = "analyst@example.com"  # whose words are erased
BEN = "north@example.com"  # a colleague, who sees one region
KIM = "admin@example.com"  # reviews, approves and erases
ANAS_OLD_ID = "ana.before@example.com"

GOLDEN = f"""\
# Checked by Finance.
- {{question: revenue, as: {KIM}, sql: SELECT sum(amount) FROM orders}}
"""


def policy(ana=ANA):
    rules = shop.policy()
    del rules["users"][ANA]
    rules["users"][ana] = {
        "roles": ["analyst"],
        "duties": ["admin", "steward"],
        "aliases": ["staff:17"],
    }
    rules["users"][KIM] = {"roles": ["analyst"], "duties": ["admin", "steward", "reviewer"]}
    return yaml.safe_dump(rules)


class Workplace:
    """The command line, the console and Slack, on one project."""

    def __init__(self, root, office, model):
        self.root, self.office, self.model = root, office, model
        self.project = office.project
        self.console = Console(self.project)
        self.logs = StringIO()

    def run(self, command, status=0):
        arguments = [*shlex.split(command), "--project", str(self.root)]
        ran = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert ran.exit_code == status, f"{command}\n{ran.output}"
        self.logs.writelines(re.findall(r"^\{.*\n", ran.stderr, re.MULTILINE))
        for handler in logging.getLogger().handlers:  # the command's own stream is closed now
            handler.stream = self.logs
        return ran.stdout

    def json(self, command, status=0):
        return yaml.safe_load(self.run(f"{command} --json", status))

    def ask(self, text, person=ANA, thread=None):
        """As `steward ask` does, but without opening the project each time."""
        conversations = self.office.service.conversations
        answer = conversations.ask(text, person, thread=thread, operator="tester")
        assert answer.status not in ("failed", "refused"), answer.text
        return answer.public_json()

    def post(self, person, path, **fields):
        response = self.console.client(person).send_form(path, **fields)
        assert response.status_code == 200, response.text
        return response

    def stored(self, answer):
        return self.office.service.conversations.turns.get(answer["id"])

    def newest_memory(self):
        return self.project.analyst.memory.every()[-1].id

    def leave_waiting(self, user, text):
        """A message for a platform that no worker serves stays in the inbox."""
        place = Place(platform="staff", conversation="D1", private=True)
        event = Event(key=f"waiting {user}", action=Action.ASK, user=user, place=place, text=text)
        self.office.service.inbox.add([event])


@contextmanager
def workplace(root, ana=ANA):
    with make_project(root, shop.TABLES, shop.CATALOG, policy(ana)):
        (root / "evals").mkdir()
        (root / "evals" / "golden.yaml").write_text(GOLDEN)
    with reopened(root) as place:
        yield place


@contextmanager
def reopened(root):
    with Slack() as slack, scripted_model() as model:
        office = Office(root, slack)
        office.settings["console"] = {"second_approver": True}
        office.settings["model"] = {"name": "scripted", "base_url": model.url, "api_key": "none"}
        with office.open():
            yield Workplace(root, office, model)


def text_columns(state):
    """Each column of the live schema that is not a number, a time or a truth value."""
    plain = (sa.Integer, sa.Numeric, sa.Float, sa.DateTime, sa.Date, sa.Boolean)
    schema = sa.inspect(state)
    return {
        (table, column["name"])
        for table in schema.get_table_names()
        for column in schema.get_columns(table)
        if not isinstance(column["type"], plain)
    }


def columns_with(project, marker):
    """Sealed and zipped values are opened first."""
    found = set()
    with project.state.connect() as connection:
        for table, column in text_columns(project.state):
            values = connection.scalars(sa.select(sa.table(table, sa.column(column))))
            if any(_holds(project, value, marker) for value in values):
                found.add((table, column))
    return found


def files_with(project, marker):
    files = (path for path in project.root.rglob("*") if path.is_file())
    found = {path for path in files if _holds(project, path.read_bytes(), marker)}
    found |= {
        meta.parent for meta in project.root.rglob("meta.json") if _indexes(meta.parent, marker)
    }
    return {path.relative_to(project.root).as_posix() for path in found}


def _holds(project, value, marker):
    content = bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()
    if content.startswith(b"gAAAAA"):
        content = zlib.decompress(project.sealer._fernet.decrypt(content))
    elif content.startswith(b"PK") and is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive, TemporaryDirectory() as folder:
            archive.extractall(folder)
            if "meta.json" in archive.namelist() and _indexes(folder, marker):
                return True
            content = b"".join(map(archive.read, archive.namelist()))
    return marker.encode() in content.lower()


def _indexes(folder, marker):
    """An index compresses its words. The count includes passages that are marked as deleted."""
    return tantivy.Index.open(str(folder)).searcher().doc_freq("content", marker) > 0
