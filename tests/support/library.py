"""The hotels with documents, and the commands that manage them."""

import json
import shutil
from textwrap import dedent

from typer.testing import CliRunner

from steward.bot.cli.main import app
from steward.bot.service.ingest import ingest
from steward.core.settings.ingest import Source
from tests.support import hotels

POLICY = (
    hotels.POLICY.replace(
        "  counter: {metrics",
        "  tally: {metrics_only: true, inherits: [owner]}\n  counter: {metrics",
    ).replace("users:\n", "users:\n  tally: {roles: [tally]}\n")
    + '  "slack:OWNERS": {roles: [owner]}\n'
)


def build(root):
    hotels.build(root)
    (root / "policy.yaml").write_text(POLICY)
    with hotels.Chat(root):
        return root


class Office(hotels.Chat):
    def __init__(self, original, root, settings=""):
        shutil.copytree(original, root)
        (root / "steward.yaml").write_text(f"search: {{embeddings: 'off'}}\n{settings}")
        self.root, self.folder = root, root / "papers"
        self.folder.mkdir()
        super().__init__(root)

    def write(self, name, text):
        (self.folder / name).write_text(dedent(text), encoding="utf-8")
        return self.folder / name

    def ingest(self, path=None, *access):
        return ingest(self.root, Source(path=str(path or self.folder), access=access)).sources[0]

    def run(self, *arguments):
        command = [*map(str, arguments), "--project", str(self.root)]
        printed = CliRunner().invoke(app, command, catch_exceptions=False).stdout
        return json.loads(printed) if "--json" in arguments else printed

    def approve_rules(self):
        for rule in self.run("documents", "rules", "--json"):
            self.run("memory", "approve", rule["memory"])


def everything_in(answer):
    """All that is shown to its asker or kept for them, the trace and the context too."""
    return answer.model_dump_json()
