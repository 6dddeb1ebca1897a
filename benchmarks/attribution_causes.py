"""How often attribution finds a known cause, and how often it names one where there is none.

    python -m benchmarks.attribution_causes [DATA_FOLDER] [--cases N] [--seed N]

Every case is asked as a question of a real project. Exits 1 if a figure misses its target.
"""

import argparse
import json
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import duckdb

from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from tests.support import planted

VIDEO_DIMENSIONS = ("cdn", "bitrate", "device", "p2p", "isp", "platform", "gameid")
VIDEO_CATALOG = """
metrics:
  stalling: {table: plays, sql: sum(plays.value) / sum(plays.cnt), time: plays.day}
dimensions:
""" + "".join(f"  {name}: {{sql: plays.{name}}}\n" for name in VIDEO_DIMENSIONS)


def analyses(root, questions):
    with Project(root) as project:
        ask = Conversations(project).ask
        return [ask(text, "admin", today=today).analysis for text, today in questions]


def where(analysis, key):
    return analysis[key]["where"] if analysis[key] else None


def largest(analysis):
    return {analysis["segments"][0]["dimension"]: analysis["segments"][0]["value"]}


def report(label, hits):
    print(f"{label}: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})")
    return sum(hits) / len(hits)


def seeded(folder, count, seed):
    results = {}
    for is_planted in (True, False):
        root = folder / f"planted_{is_planted}"
        cases = planted.build(root, count, seed + is_planted, is_planted)
        found = analyses(root, [(case.question, case.today) for case in cases])
        results[is_planted] = list(zip(cases, found, strict=True))
    pairs = results[True]
    first = report("planted, ranked first", [where(a, "lead") == c.cause for c, a in pairs])
    report("planted, also confirmed", [where(a, "cause") == c.cause for c, a in pairs])
    report(
        "planted, another confirmed", [where(a, "cause") not in (None, c.cause) for c, a in pairs]
    )
    report("planted, first by size of change", [largest(a) == c.cause for c, a in pairs])
    claimed = report("none planted, one claimed", [bool(a["cause"]) for _, a in results[False]])
    return first >= 0.9 and claimed < 0.05


def robustspot(folder, data):
    """Each minute becomes a day: the anomalous one is set against the four before it."""
    labels = [json.loads(line) for line in (data / "labels.jsonl").read_text().splitlines()]
    days = [date(2000, 1, 1) + timedelta(days=100 * number) for number in range(len(labels))]
    source, root = folder / "video.duckdb", folder / "video"
    with duckdb.connect(source) as database:
        database.execute("CREATE TEMP TABLE labels (case_id TEXT, moment BIGINT, day DATE)")
        rows = [(c["case_id"], c["timestamp"], day) for c, day in zip(labels, days, strict=True)]
        database.executemany("INSERT INTO labels VALUES (?, ?, ?)", rows)
        database.execute(
            f"CREATE TABLE plays AS SELECT day + ((min - moment) // 60)::INT AS day, value, cnt, "
            f"{', '.join(VIDEO_DIMENSIONS)} FROM read_parquet(?) JOIN labels USING (case_id) "
            "WHERE min <= moment",
            [str(data / "cases.parquet")],
        )
    init_project(root, source)
    (root / "catalog" / "video.yaml").write_text(VIDEO_CATALOG)
    question = "why did stalling change on {} vs {} to {}"
    found = analyses(
        root, [(question.format(d, d - timedelta(4), d - timedelta(1)), d) for d in days]
    )
    rankings = {
        "Steward": lambda analysis: where(analysis, "lead"),
        "by effect on the total alone": largest,
        "by the segment's own change alone": by_own_change,
    }
    rates = {}
    for half, start in (("tuned on", 0), ("held out", 1)):
        pairs = list(zip(labels, found, strict=True))[start::2]
        for name, first in rankings.items():
            hits = [is_labelled(first(analysis), case["causes"]) for case, analysis in pairs]
            rates[name] = report(f"robustspot {half}, {name}", hits)
    return rates.pop("Steward") > max(rates.values())


def by_own_change(analysis):
    sign = 1 if analysis["change"] > 0 else -1
    top = max(analysis["segments"], key=lambda segment: sign * (segment["change"] or 0))
    return {top["dimension"]: top["value"]}


def is_labelled(named, causes):
    """Exactly a labelled combination. A label's value may be a list."""

    def matches(cause):
        values = {key: v if isinstance(v, list) else [v] for key, v in cause.items()}
        return named.keys() == cause.keys() and all(named[key] in values[key] for key in cause)

    return bool(named) and any(map(matches, causes))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds robustspot")
    parser.add_argument("--cases", type=int, default=210)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [seeded(Path(folder), options.cases, options.seed)] if options.cases else []
        met += [robustspot(Path(folder), options.data / "robustspot")] if options.data else []
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
