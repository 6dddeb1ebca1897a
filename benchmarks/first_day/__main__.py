"""How many everyday questions a new project answers, before and after `steward catalog draft`.

    python benchmarks/first_day [FOLDER…] [--keep DIRECTORY] [--show]

Each folder has a warehouse with no declared keys (`warehouse.sql`), what its steward knows
(`business.md`), questions with gold SQL (`questions.yaml`) and the steward's replies to the draft
(`replies.txt`). The model is the one that the environment sets, if any.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import yaml

from steward.agent.queries.compare import holds

TODAY = "2025-07-01"
STEWARD = (sys.executable, "-c", "from steward.bot.cli.main import main; main()")


def steward(*arguments, replies=None):
    command = [*STEWARD, *map(str, arguments)]
    done = subprocess.run(command, input=replies, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"steward {arguments[0]} failed: {done.stderr}")
    return done.stdout


def plain(cell):
    if isinstance(cell, date):
        return cell.isoformat()
    return float(cell) if isinstance(cell, Decimal) else cell


def cases_of(folder, file):
    """Builds the warehouse, and returns its questions with their gold rows."""
    cases = yaml.safe_load((folder / "questions.yaml").read_text())
    with duckdb.connect(file) as database:
        database.execute((folder / "warehouse.sql").read_text())
        for case in cases:
            rows = database.execute(case["sql"]).fetchall()
            case["rows"] = [[plain(cell) for cell in row] for row in rows]
    return cases


def verdict(answer, gold):
    """A reply with no table gives no figure. A series may add periods that have no rows."""
    if answer["status"] != "answered" or not answer["evidence"]:
        return "asked back" if answer["status"] == "clarify" else "declined"
    rows = answer["evidence"][0]["rows"]
    filled = [row for row in rows if row[-1]]
    return "right" if any(holds(r, gold, ordered=False) for r in (rows, filled)) else "wrong"


def score(label, project, cases, show):
    batch = project.with_suffix(".jsonl")
    asks = ({"question": case["question"], "as": "admin", "today": TODAY} for case in cases)
    batch.write_text("".join(json.dumps(ask) + "\n" for ask in asks))
    lines = steward("ask", "--batch", batch, "--json", "--project", project).splitlines()
    verdicts = Counter()
    for case, answer in zip(cases, map(json.loads, lines), strict=True):
        found = verdict(answer, case["rows"])
        verdicts[found] += 1
        if found == "wrong" or (show and found != "right"):
            print(f"  {found}: {case['question']}\n    {answer['text'][:300]!r}")
        if found == "wrong":
            print(f"    {answer['evidence'][0]['rows'][:3]}, where gold has {case['rows'][:3]}")
    counts = (f"{verdicts[name]} {name}" for name in ("right", "asked back", "declined", "wrong"))
    print(f"{label}: {', '.join(counts)}", flush=True)
    return verdicts["wrong"]


def examine(folder, work, show):
    """Returns the number of wrong answers."""
    file, project = work / f"{folder.name}.duckdb", work / folder.name
    cases = cases_of(folder, file)
    steward("init", project, "--from", file)
    wrong = score(f"{folder.name}, no catalog", project, cases, show)
    if (folder / "replies.txt").exists():
        replies = (folder / "replies.txt").read_text()
        steward("catalog", "draft", "--project", project, replies=replies)
        label = f"{folder.name}, after {len(replies.splitlines())} replies"
        wrong += score(label, project, cases, show)
    return wrong


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--keep", type=Path, help="a new directory in which to keep the projects")
    parser.add_argument("--show", action="store_true", help="print the questions asked back too")
    options = parser.parse_args()
    own = sorted(path.parent for path in Path(__file__).parent.glob("*/warehouse.sql"))
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        return sum(examine(folder, work, options.show) for folder in options.folders or own) > 0


if __name__ == "__main__":
    sys.exit(main())
