"""Compares one plain prompt with Steward's harness on Spider, with the model that you have set.

    STEWARD_MODEL=… OPENAI_API_KEY=… python benchmarks/spider.py SPIDER_FOLDER --minutes 60

The folder holds dev.jsonl (db_id, question, query) and database/DB_ID.sqlite. Gold queries that
were used to find faults, with all their wordings, are set aside and asked only with --tuning.
"""

import argparse
import json
import random
import re
import sqlite3
import sys
import tempfile
import time
import zlib
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict
from scipy.stats import binomtest

from steward.agent.queries.compare import Rows, holds
from steward.agent.queries.evidence import evidence_of
from steward.agent.tasks.answer import Answer, Question
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import StewardError
from steward.core.logs import configure_logs
from steward.core.model import BadModelReply, ModelClient
from steward.policy.request import QueryFailed, Refused, Request

VERDICTS = ("right", "wrong", "declined")
PLAIN, WHOLE = "One plain prompt", "+ voting"
DRAWN_FOR_TUNING = 82


class Trial(NamedTuple):
    verdicts: dict[str, str]  # by way of answering
    answer: Answer


class PlainReply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sql: str


def tuned_queries(cases: list[dict[str, Any]]) -> set[str]:
    """A quarter of the gold queries, and those of a seeded draw from the other questions."""
    quarter = {case["query"] for case in cases if zlib.crc32(case["query"].encode()) % 4 == 0}
    others = [case["query"] for case in cases if case["query"] not in quarter]
    random.Random(1).shuffle(others)
    return quarter.union(others[:DRAWN_FOR_TUNING])


def sample(folder: Path, seed: int, tuning: bool) -> list[dict[str, Any]]:
    lines = (folder / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    tuned = tuned_queries(cases)
    cases = [case for case in cases if (case["query"] in tuned) == tuning]
    random.Random(seed).shuffle(cases)
    return cases


def rows_of(project: Project, sql: str) -> Rows | None:
    try:
        return evidence_of(project.gateway.run(sql, Request("admin"))).rows
    except (Refused, QueryFailed):
        return None


def plain(project: Project, question: str) -> Rows | None:
    """The schema with its keys, and the question. A query that does not run counts as declined."""
    tables = []
    for table in project.catalogs.current().tables():
        parts = [f"{column.name} {column.type}" for column in table.columns]
        parts += [f"PRIMARY KEY ({', '.join(table.key)})"] if table.key else []
        parts += [
            f"FOREIGN KEY ({', '.join(j.many_columns)}) REFERENCES {j.one} "
            f"({', '.join(j.one_columns)})"
            for j in table.joins
            if not j.backwards
        ]
        tables.append(f"CREATE TABLE {table.name} ({', '.join(parts)});")
    task = 'Write one DuckDB query that answers the question. Reply in JSON: {"sql": "..."}.'
    messages = [
        {"role": "system", "content": "\n".join([task, *tables])},
        {"role": "user", "content": question},
    ]
    completion = ModelClient(project.settings.model, project.state).complete(messages, PlainReply)
    try:
        return rows_of(project, completion.parsed(PlainReply).sql)
    except BadModelReply:
        return None


def stages(project: Project, answer: Answer) -> dict[str, Rows | None]:
    """What the harness would have shown had it stopped earlier, read from its trace."""
    final = answer.evidence[0].rows if answer.status == "answered" and answer.evidence else None
    steps = [step for step in answer.trace.steps if step.attempt == 1] if answer.trace else []
    # The checks' probes are queries too, so the model's own is the first after each of its calls.
    queries = [
        next((later for later in steps[place:] if later.kind == "query"), None)
        for place, step in enumerate(steps)
        if (step.kind, step.name) == ("call", "sql")
    ]
    queries = [step for step in queries if step and step.name == "sql"]
    first = repaired = final
    if queries:
        first, repaired = rows_of(project, queries[0].detail["sql"]), None
        ran = {f"result_{n}": s for n, s in enumerate(filter(lambda s: s.ok, queries), 1)}
        last = next(step for step in reversed(steps) if step.kind == "call")
        is_withheld = any(step.name == "unchecked" for step in steps if step.at >= last.at)
        name = "" if is_withheld else last.detail.get("result", "")
        # As in the loop, a sole result may go by any name.
        if chosen := ran.get("result_1" if name and len(ran) == 1 else name):
            repaired = rows_of(project, chosen.detail["sql"])
    return {"+ vocabulary and briefing": first, "+ checks and repair": repaired, WHOLE: final}


def verdict(found: Rows | None, gold: Rows, sql: str) -> str:
    def plainly(rows: Rows) -> Rows:
        """SQLite may hold as text what DuckDB holds as a number."""
        number = re.compile(r"-?\d+(\.\d+)?")
        return [
            [float(c) if isinstance(c, str) and number.fullmatch(c) else c for c in row]
            for row in rows
        ]

    if found is None:
        return "declined"
    is_ordered = "order by" in sql.lower().rpartition(")")[2] or " limit " in sql.lower()
    return "right" if holds(plainly(found), plainly(gold), ordered=is_ordered) else "wrong"


def compared(project: Project, source: Path, case: dict[str, Any]) -> Trial:
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as db:
        gold = db.execute(case["query"]).fetchall()
    baseline = plain(project, case["question"])
    answer = project.analyst.answer(Question(case["question"], "admin", "eval", rerun=True))
    found = {PLAIN: baseline, **stages(project, answer)}
    return Trial({way: verdict(rows, gold, case["query"]) for way, rows in found.items()}, answer)


def report(trials: list[Trial]) -> None:
    calls = [trial.answer.model_calls for trial in trials]
    print(f"{len(trials)} questions; 95% Wilson intervals.")
    print(f"The harness made {sum(calls) / len(calls):.1f} model calls a question.")
    print("| | Right | Wrong | Declined |\n|---|---|---|---|")
    for way in trials[0].verdicts:
        count, cells = Counter(trial.verdicts[way] for trial in trials), []
        for kind in VERDICTS:
            low, high = binomtest(count[kind], len(trials)).proportion_ci(method="wilson")
            cells.append(f"{count[kind]} ({low:.0%} to {high:.0%})")
        print(f"| {way} | {' | '.join(cells)} |")
    if unaided := [trial for trial in trials if not trial.answer.model_calls]:
        print(f"For {len(unaided)}, the harness needed no model. Right/wrong/declined of those:")
        for way in (PLAIN, WHOLE):
            count = Counter(trial.verdicts[way] for trial in unaided)
            print(f"  {way}: {'/'.join(str(count[kind]) for kind in VERDICTS)}")
    for kind in ("right", "wrong"):
        pairs = Counter((t.verdicts[PLAIN] == kind, t.verdicts[WHOLE] == kind) for t in trials)
        theirs, ours = pairs[True, False], pairs[False, True]
        chance = binomtest(ours, ours + theirs).pvalue if ours + theirs else 1
        print(
            f"{kind.title()} only with the harness: {ours}; only with the plain prompt: {theirs} "
            f"(exact McNemar p = {chance:.2g})."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--settings", default="{}", help="JSON for steward.yaml's model section")
    parser.add_argument("--log", type=Path, help="gets each question's verdicts and trace")
    given = parser.parse_args()
    configure_logs()
    projects: dict[str, Project] = {}
    trials: list[Trial] = []
    deadline = time.monotonic() + given.minutes * 60
    with ExitStack() as stack:
        # An interruption, or a model that goes down, must not cost the questions already asked.
        stack.callback(lambda: trials and report(trials))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context(given.log.open("w", buffering=1)) if given.log else None
        for case in sample(given.folder, given.seed, given.tuning):
            name = case["db_id"]
            source = given.folder / "database" / f"{name}.sqlite"
            if name not in projects:
                init_project(scratch / name, source)
                (scratch / name / "steward.yaml").write_text(f"model: {given.settings}")
                projects[name] = stack.enter_context(Project(scratch / name))
                projects[name].refresh()
            if not projects[name].settings.model.name:
                sys.exit("Set STEWARD_MODEL first.")
            trials.append(trial := compared(projects[name], source, case))
            verdicts, answer = trial
            if len(trials) == 1:
                print(*verdicts, "model calls", "question", sep=", ", file=sys.stderr)
            print(*verdicts.values(), answer.model_calls, case["question"], file=sys.stderr)
            if log:
                record = {**case, **verdicts, "answer": answer.model_dump(mode="json")}
                print(json.dumps(record), file=log)
            if time.monotonic() > deadline:
                break


if __name__ == "__main__":
    try:
        main()
    except (StewardError, OSError) as error:
        sys.exit(str(error))
