"""What code can measure of one answer, each from 0 to 1, where it applies."""

import json
from collections.abc import Iterator
from typing import Any

from steward.agent.evals.cases import Case
from steward.agent.evals.inspector import Hindsight, tables_told
from steward.agent.evals.outline import has_intent
from steward.agent.queries.compare import Rows, found_share
from steward.agent.review.numbers import ungrounded
from steward.agent.tasks.answer import Answer


def measures_of(
    case: Case, answer: Answer, is_right: bool, rows: Rows | None, known: Hindsight
) -> dict[str, float]:
    """`rows` are the expected ones."""
    scores = dict(_of_result(case, answer, is_right, rows)) | dict(_of_process(answer, known))
    return {name: float(score) for name, score in scores.items()}


def _of_result(
    case: Case, answer: Answer, is_right: bool, rows: Rows | None
) -> Iterator[tuple[str, float]]:
    if rows is not None:
        yield "values", is_right
        yield "completeness", found_share(answer.evidence[0].rows if answer.evidence else (), rows)
    if answer.evidence:
        yield "groundedness", not ungrounded(answer.text, _grounds(case, answer))
    # Asking or refusing counts wherever it was expected, and wherever it happened.
    for name, status in (("clarify", "clarify"), ("refuse", "refused")):
        if case.expected and status in (case.expected, answer.status):
            yield name, case.expected == answer.status


def _grounds(case: Case, answer: Answer) -> Iterator[Any]:
    for evidence in answer.evidence:
        yield from (cell for row in evidence.rows for cell in row)
        yield len(evidence.rows)
    if answer.basis != "model_sql":  # the rest are worded by code, which also names dates and scope
        yield from (case.question, json.dumps(answer.analysis), *answer.notices)
        yield from _figures(answer.analysis)
    yield from (case.question, *(evidence.sql for evidence in answer.evidence))


def _figures(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _figures(item)
    else:
        yield value


def _of_process(answer: Answer, known: Hindsight) -> Iterator[tuple[str, float]]:
    steps = answer.trace.steps if answer.trace else []
    expected, told = known.expected, tables_told(steps)
    if expected and known.found:
        yield "intent", has_intent(known.found, expected)
    if expected and expected.tables and told:
        yield "context_relevance", len(expected.tables & told) / len(expected.tables)
    calls = [n for n, step in enumerate(steps) if step.kind == "call" and step.attempt]
    if calls:
        spans = zip(calls, [*calls[1:], len(steps)], strict=True)
        sound = [all(s.ok or s.kind == "vote" for s in steps[start:end]) for start, end in spans]
        yield "tool_success", sum(sound) / len(sound)
        yield "efficiency", min(1, 2 / len(calls))  # one query and the answer are the least
