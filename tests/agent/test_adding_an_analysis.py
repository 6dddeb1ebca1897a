"""The architecture page's example works: one folder, and one line in the registry."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import steward

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
IMPORTS = """
from typing import Literal
from steward.agent.analyses.handler import Analysis
from steward.agent.analyses.query.answer import Table, fetch_table, present_table
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.present.reading import describe_query
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import prepared
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Ranking
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording
"""


def test_the_example_is_read_run_and_saved(own_root, reference, tmp_path):
    package = shutil.copytree(Path(steward.__file__).parent, tmp_path / "steward")
    folder = package / "agent" / "analyses" / "best_day"
    folder.mkdir()
    example = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)[1]
    (folder / "analysis.py").write_text(IMPORTS + example)
    (folder / "en.cues.yaml").write_text("record: record day for")
    (folder / "zh.cues.yaml").write_text("{}")
    registry = folder.with_name("registry.py")
    line = "from steward.agent.analyses.best_day.analysis import BEST_DAY\n"
    registry.write_text(line + registry.read_text().replace("    SQL,", "    BEST_DAY, SQL,"))

    messages = ("record day for takings", "make a dashboard from this")
    batch = "\n".join(json.dumps({"question": each, "thread": "t"}) for each in messages)
    command = ["-c", "from steward.bot.cli.main import main; main()", "ask", "--batch", "-"]
    command += ["--as", "admin", "--json", "--today", "2025-03-12", "--project", own_root]
    done = subprocess.run(
        [sys.executable, *command], input=batch, cwd=tmp_path, capture_output=True, text=True
    )

    first, board = map(json.loads, done.stdout.splitlines())
    [(day,)] = reference.execute(
        "SELECT day FROM paid GROUP BY day ORDER BY sum(amount) DESC LIMIT 1"
    ).fetchall()
    assert (first["task"]["kind"], first["evidence"][0]["rows"][0][0]) == ("best_day", str(day))
    assert board["analysis"]["kind"] == "dashboard"
