"""Finds the first wrong step of a bad answer, and sorts it into a class."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from steward.agent.evals.outline import Outline, differences, has_intent
from steward.agent.memory.lessons import Lesson
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.trace import Step

# `unsorted` is for an answer that was marked wrong, and whose trace shows nothing amiss.
Class = Literal[
    "intent",
    "definition",
    "retrieval",
    "execution",
    "planning",
    "thin_evidence",
    "should_have_asked",
    "unsorted",
]
_CLASS_OF_CHECK: dict[str, Class] = {
    "unknown_name": "retrieval",
    "unknown_value": "retrieval",
    "missing_filter": "definition",
    "equal_values": "planning",
    **dict.fromkeys(("invalid_task", "clock", "last_day"), "intent"),
    **dict.fromkeys(("recounted", "hidden_rows", "fan_out", "unknown_join"), "planning"),
    **dict.fromkeys(("repeated", "out_of_steps", "no_such_result", "no_such_tool"), "planning"),
    **dict.fromkeys(("no_table", "invented", "ungrounded"), "thin_evidence"),
}


class Fault(BaseModel):
    kind: Class = Field(serialization_alias="class")
    step: int | None = None  # its place in the trace, from 1
    what: str = ""


class Hindsight(NamedTuple):
    """What is known of the right answer: from a golden case, or from a correction."""

    should_ask: bool = False
    expected: Outline | None = None
    found: Outline | None = None
    lessons: Sequence[Lesson] = ()


def inspect(answer: Answer, known: Hindsight) -> Fault:
    steps = answer.trace.steps if answer.trace else []
    faults = [*_by_hindsight(answer, steps, known)]
    # A step that was repaired on the way is not what made an answer wrong.
    if answer.status != "answered" or not faults:
        faults += _by_trace(answer, steps)
    return min(faults, key=lambda fault: fault.step or 0, default=Fault(kind="unsorted"))


def recurring(faults: Iterable[Fault]) -> list[tuple[Class, str, int]]:
    counts = Counter((fault.kind, fault.what) for fault in faults)
    return [(kind, what, count) for (kind, what), count in counts.most_common()]


def tables_told(steps: Sequence[Step]) -> set[str]:
    told = (step.detail.get("tables", ()) for step in steps if step.kind == "context")
    return {name for names in told for name in names}


def _by_hindsight(answer: Answer, steps: Sequence[Step], known: Hindsight) -> Iterator[Fault]:
    def place(*kinds: str) -> int | None:
        return next((n for n, step in enumerate(steps, 1) if step.kind in kinds), None)

    read = [n for n, s in enumerate(steps, 1) if "intent" in s.detail or "sql" in s.detail]
    reading = next((n for n in read if steps[n - 1].kind != "query"), None)
    expected, found = known.expected, known.found
    if known.should_ask and answer.status == "answered":
        yield Fault(kind="should_have_asked", step=reading)
    if expected and place("context") and (missed := expected.tables - tables_told(steps)):
        yield Fault(kind="retrieval", step=place("context"), what=f"{min(missed)} was not found")
    for lesson in known.lessons:
        if lesson.kind == "rule" and lesson.measure:
            yield Fault(kind="definition", step=reading, what=lesson.measure.metric)
        elif lesson.kind == "name":
            yield Fault(kind="intent", step=reading, what=f"the meaning of '{lesson.phrase}'")
    if expected and found:
        what = next(iter(differences(found, expected)), "")
        if not has_intent(found, expected):
            yield Fault(kind="intent", step=reading, what="measures or groups by something else")
        elif found.filtered != expected.filtered or found.dated != expected.dated:
            filters = differences(found._replace(tables=expected.tables), expected)
            yield Fault(kind="definition", step=reading, what=next(iter(filters), "dates"))
        else:
            yield Fault(kind="planning" if what else "intent", step=reading, what=what or "values")


def _by_trace(answer: Answer, steps: Sequence[Step]) -> Iterator[Fault]:
    for number, step in enumerate(steps, 1):
        if step.ok or step.detail.get("why") == "unknown_name":  # its check follows
            continue
        kind: Class = "execution"
        if step.kind == "check":
            kind = _CLASS_OF_CHECK.get(step.name, "execution")
        elif step.kind in ("intent", "vote"):
            kind = "intent" if step.kind == "intent" else "thin_evidence"
        yield Fault(kind=kind, step=number, what=step.detail.get("why", step.name))
        return
    if answer.status == "clarify":
        yield Fault(kind="intent", step=len(steps) or None, what="asked back")
    elif answer.status != "answered":
        yield Fault(kind="execution", step=len(steps) or None, what=answer.status)
    elif answer.evidence and not answer.evidence[0].rows:
        yield Fault(kind="thin_evidence", step=len(steps), what="empty")
