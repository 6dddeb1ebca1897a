"""Runs MetricFlow beside Steward on two dbt projects, and compares the rows of each query.

    python benchmarks/metricflow/compare.py PYTHON [--work DIR] [--store | --kind KIND]

PYTHON is that of an environment with `dbt-metricflow` and `dbt-duckdb`. With `--work`, MetricFlow's
answers are kept for the next run. `--store` rewrites the slice that the tests check without dbt.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from answers import Steward
from differences import Verdict, verdict_on
from questions import Question, questions_of
from reference import MetricFlow
from seeds import PROJECTS
from stored import store


def compare(
    project: str, python: Path, work: Path, kinds: list[str], *, stores: bool
) -> dict[Question, Verdict]:
    with (
        closing(MetricFlow(project, python, work)) as reference,
        tempfile.TemporaryDirectory() as root,
        closing(Steward(reference.folder, Path(root))) as steward,
    ):
        for warning in steward.warnings:
            print(f"{project}: {warning}")
        asked = [each for each in questions_of(project) if each.kind in kinds or not kinds]
        answers = {question: steward.result_of(question) for question in asked}
        verdicts = {each: verdict_on(each, ours, reference) for each, ours in answers.items()}
        if stores:
            store(project, reference, answers)
    return verdicts


def outcome_of(verdict: Verdict) -> str:
    return "mismatch" if verdict.mismatch else "deliberate" if verdict.rules else "identical"


def report(verdicts: dict[Question, Verdict]) -> None:
    for question, verdict in verdicts.items():
        if verdict.mismatch:
            print(f"MISMATCH {question}: {verdict.mismatch}")
        if not verdict.has_reference:
            print(f"Left out, since MetricFlow fails on it: {question}")
    verdicts = {question: each for question, each in verdicts.items() if each.has_reference}
    print(f"\n{'':16}{'queries':>9}{'identical':>11}{'deliberate':>12}{'mismatch':>10}")
    for kind in (*dict.fromkeys(question.kind for question in verdicts), "all"):
        count = Counter(outcome_of(v) for q, v in verdicts.items() if kind in (q.kind, "all"))
        figures = f"{count['identical']:>11}{count['deliberate']:>12}{count['mismatch']:>10}"
        print(f"{kind:16}{count.total():>9}{figures}")
    print("\nQueries that show each deliberate difference:")
    for rule, queries in Counter(r for v in verdicts.values() for r in v.rules).most_common():
        print(f"{rule:26}{queries:>4}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", type=Path)
    parser.add_argument("--work", type=Path)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--store", action="store_true")
    either.add_argument("--kind", action="append", default=[], help="such as cumulative")
    given = parser.parse_args()
    verdicts: dict[Question, Verdict] = {}
    with tempfile.TemporaryDirectory() as scratch:
        work = (given.work or Path(scratch)).absolute()
        for project in PROJECTS:
            verdicts |= compare(
                project, given.python.absolute(), work, given.kind, stores=given.store
            )
    report(verdicts)
    return any(verdict.mismatch for verdict in verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
