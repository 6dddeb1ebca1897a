"""Conditions on dates that miss the rows that they seem to select."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.probes import Probes
from steward.agent.review.statement import Statement

_CLOCKS = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentDatetime)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def check_dates(probes: Probes, statement: Statement) -> Iterator[Finding]:
    scope = probes.queries.scope
    if statement.tree.find(*_CLOCKS) and scope.today() != scope.clock_day():
        message = (
            f"Today is {scope.today()}, unlike the warehouse's clock. Write dates as literals."
        )
        yield Finding("clock", message)
    for value, bound in _upper_bounds(statement):
        origin, day = statement.origin(value), _day(bound)
        if not (origin and day and origin.column.kind in ("timestamp", "instant")):
            continue
        column, following = probes.column(origin), day + timedelta(days=1)
        later_that_day = (column > exp.convert(str(day))).and_(column < exp.convert(str(following)))
        if probes.any_row(origin, later_that_day):
            yield Finding(
                "last_day",
                f"{origin} has a time of day, so this leaves out the rows of {day} after "
                f"midnight. End with < '{following}'.",
            )


def _upper_bounds(statement: Statement) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    """Each value, with the last that a condition allows for it."""
    for test in statement.conditions():
        if isinstance(test, exp.Between):
            yield test.this, test.args["high"]
        elif isinstance(test, exp.LTE | exp.EQ):
            yield test.this, test.expression
        elif isinstance(test, exp.GTE):
            yield test.expression, test.this


def _day(node: exp.Expr) -> date | None:
    """The date, if the node is one without a time."""
    literal = node.this if isinstance(node, exp.Cast) else node
    if literal.is_string and _DAY.fullmatch(literal.name):
        with suppress(ValueError):
            day = date.fromisoformat(literal.name)
            return day if day < date.max else None
    return None
