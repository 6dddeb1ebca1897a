"""Whether a statement's dates are those of the question."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.tasks.intent import Period
from steward.agent.tasks.periods import DAY

_CLOCKS = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentDatetime)
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d):(\d\d).*)?")
_MIRROR: dict[type, type] = {exp.GT: exp.LT, exp.GTE: exp.LTE, exp.LT: exp.GT, exp.LTE: exp.GTE}


def check_window(statement: Statement, period: Period | None, today: date) -> Iterator[Finding]:
    """`period` is the one that code read in the question, if it names exactly one."""
    if statement.tree.find(*_CLOCKS):
        yield Finding("window", "The warehouse's clock may not be today. Write dates as literals.")
        return
    if period is None:
        return
    starts, ends = _bounds(statement)
    wanted = _spelt(period)
    if starts or ends:
        is_right = period.start in (None, *starts) and period.end in (None, *ends)
        # Few dates lie in the future, so a period that runs to today may need no end.
        is_open = not ends and period.start in starts and period.end == today
        if not is_right:
            message = f"The question's period is {wanted}; the query's differs."
            yield Finding("window", message, is_doubt=is_open)
        return
    said = {literal.name for literal in statement.tree.find_all(exp.Literal)}
    edges = [period.start, period.end]
    if not all(edges) or period.end == today:  # "from 2020 on" is also "after 2019"
        edges += [period.start and period.start - DAY, period.end and period.end + DAY]
    years = {str(day.year) for day in edges if day}
    if not any(year in text for year in years for text in said):
        wanted = whole_years(period) or wanted
        yield Finding("window", f"The question's period is {wanted}; the query lacks it.")


def whole_years(period: Period) -> str:
    """Empty unless it is some. Said so, it suits a column of years as well as one of dates."""
    start, end = period.start, period.end
    if (start and (start.month, start.day) != (1, 1)) or (end and (end.month, end.day) != (12, 31)):
        return ""
    if start and end:
        is_one = start.year == end.year
        return f"the year {end.year}" if is_one else f"the years {start.year} to {end.year}"
    if start:
        return f"the year {start.year} and later"
    return f"the year {end.year} and earlier" if end else ""


def _spelt(period: Period) -> str:
    lower = f">= '{period.start}'" if period.start else ""
    upper = f"< '{period.end + DAY}'" if period.end else ""
    return " and ".join(filter(None, [lower, upper]))


def _bounds(statement: Statement) -> tuple[set[date], set[date]]:
    """The first and the last whole days that each comparison with a date lets in."""
    starts: set[date] = set()
    ends: set[date] = set()
    for kind, subject, literal in _comparisons(statement):
        found = _DAY.fullmatch(literal.name)
        origin = statement.origin(subject)
        has_hours = bool(origin and origin.column.kind in ("timestamp", "instant"))
        with suppress(ValueError, OverflowError):
            day = date.fromisoformat(found[1] if found else "")
            is_days_end = not has_hours or bool(found and found[2] == "23" and found[3] == "59")
            if kind in (exp.GTE, exp.GT, exp.EQ):
                starts.add(day + DAY if kind is exp.GT and is_days_end else day)
            if kind in (exp.LTE, exp.LT) or (kind is exp.EQ and origin):
                ends.add(day if kind is not exp.LT and is_days_end else day - DAY)
            elif kind is exp.EQ:  # a truncated date, which may stand for a month or a year
                starts.discard(day)
    return starts, ends


def _comparisons(statement: Statement) -> Iterator[tuple[type, exp.Expr, exp.Expr]]:
    """The kind, what is compared, and the literal, with the literal on the right."""
    for test in statement.tree.find_all(exp.Between, exp.EQ, *_MIRROR):
        subject, parts = test.this, test.args
        sides: list[tuple[type, exp.Expr, exp.Expr]]
        if isinstance(test, exp.Between):
            sides = [(exp.GTE, subject, parts["low"]), (exp.LTE, subject, parts["high"])]
        else:
            mirrored = _MIRROR.get(type(test), exp.EQ)
            sides = [(type(test), subject, test.expression), (mirrored, test.expression, subject)]
        for kind, subject, value in sides:
            literal = value.this if isinstance(value, exp.Cast) else value
            if literal.is_string:
                yield kind, subject, literal
