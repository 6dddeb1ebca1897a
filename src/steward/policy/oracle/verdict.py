"""Runs a statement on a person's copy, and judges the gateway's reply by it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from steward.policy.gateway import Gateway
from steward.policy.oracle.compare import Row, contained, same_sequence
from steward.policy.oracle.reference.engines import Engine, Rejected, Rows
from steward.policy.oracle.ties import fits, has_ambiguous_subquery, inner_tie_matters
from steward.policy.request import QueryFailed, Refused, Request, Result

Reply = Result | Refused | QueryFailed


class Outcome(StrEnum):
    SAME = "same"
    NEITHER_ANSWERS = "neither answers"  # the copy rejects it, and so does the gateway
    REFUSED = "refused"  # although the copy answers: safe, but unhelpful
    UNDETERMINED = "undetermined"  # the copy itself has more than one right answer
    DIFFERENT = "different"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    detail: str = ""  # never quotes a cell
    has_values: bool = False  # agreeing on an empty result shows little


def reply_to(gateway: Gateway, sql: str, request: Request) -> Reply:
    try:
        return gateway.run(sql, request)
    except (Refused, QueryFailed) as error:
        return error


def judge(sql: str, reply: Reply, copy: Engine, scrub: Callable[[str], str]) -> Verdict:
    try:
        expected = copy.attempt(sql)
    except Rejected:
        if isinstance(reply, Result):
            return _one_fails(sql, copy, "the gateway answers, but the copy rejects it")
        return Verdict(Outcome.NEITHER_ANSWERS)
    if isinstance(reply, Refused):
        return Verdict(Outcome.REFUSED, f"{reply.rule}: {reply}")
    if isinstance(reply, QueryFailed):
        return _one_fails(sql, copy, f"the copy answers, but the query fails: {reply.failure}")
    if reply.columns != expected.columns:
        names = f"{list(reply.columns)}, but the copy's are {list(expected.columns)}"
        return Verdict(Outcome.DIFFERENT, f"the columns are {names}")
    if _agrees(sql, reply, expected, copy) or _agrees_once_scrubbed(reply, expected, scrub):
        return Verdict(Outcome.SAME, has_values=any(any(row) for row in reply.rows))
    if _undetermined(sql, expected, copy):
        return Verdict(Outcome.UNDETERMINED)
    if len(reply.rows) != len(expected.rows) and not reply.truncated:
        return Verdict(
            Outcome.DIFFERENT, f"{len(reply.rows)} rows, but the copy gives {len(expected.rows)}"
        )
    return Verdict(Outcome.DIFFERENT, "the values or their order differ from the copy's")


def _one_fails(sql: str, copy: Engine, detail: str) -> Verdict:
    is_open = has_ambiguous_subquery(copy, sql)
    return Verdict(Outcome.UNDETERMINED) if is_open else Verdict(Outcome.DIFFERENT, detail)


def _agrees(sql: str, result: Result, expected: Rows, copy: Engine) -> bool:
    missing = len(expected.rows) - len(result.rows)
    if missing < 0 or (missing > 0) != result.truncated:
        return False
    start = expected.rows[: len(result.rows)]
    return same_sequence(result.rows, start) or fits(copy, sql, expected, result.rows)


def _agrees_once_scrubbed(result: Result, expected: Rows, scrub: Callable[[str], str]) -> bool:
    """The gateway replaces personal data in free text after the query; the copy still has it."""

    def scrubbed(rows: Sequence[Row]) -> list[Row]:
        return [tuple(scrub(c) if isinstance(c, str) else c for c in row) for row in rows]

    if not result.scrubbed or (len(result.rows) < len(expected.rows)) != result.truncated:
        return False
    return contained(scrubbed(result.rows), scrubbed(expected.rows))


def _undetermined(sql: str, expected: Rows, copy: Engine) -> bool:
    """Whether the copy gives another answer when its rows are stored in the opposite order."""
    if inner_tie_matters(copy, sql):
        return True
    tables = copy.tables
    copy.hold([replace(table, rows=table.rows[::-1]) for table in tables])
    try:
        again = copy.attempt(sql).rows
    except Rejected:
        return False
    finally:
        copy.hold(tables)
    if len(again) != len(expected.rows):
        return True
    return not (same_sequence(again, expected.rows) or fits(copy, sql, expected, again))
