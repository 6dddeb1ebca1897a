"""Keeps days that a row rule hides from being compared as if nothing had happened on them."""

from collections.abc import Iterator
from datetime import date, datetime, time

from sqlglot import exp
from sqlglot.optimizer.simplify import simplify

from steward.agent.compile.clock import DATED, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.measures import compared_period
from steward.agent.queries.row_limits import row_conditions
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column


def check_compared_periods(wording: Wording, intent: Intent) -> None:
    """Declines a comparison unless the asker's row rules treat every day of it alike.

    Under `paid_on >= '2024-02-01'`, March may be set against February but not February against
    January. The rules are read as written, and one that cannot be worked out is declined.
    """
    if not intent.compare:
        return
    definitions = wording.definitions
    periods = (intent.period or Period(), compared_period(intent) or Period())
    first = min(period.start or date.min for period in periods)
    last = max(period.end or date.max for period in periods)
    for metric in (part for each in intent.measures for part in definitions.aggregates(each)):
        fragment = time_of(Compilation(wording), metric, intent.dated_by)
        days = Period(start=first, end=last)
        if table := table_hiding_days(wording, metric.table or "", fragment, days, intent.zone):
            raise Declined("partial_rows", wording.say("hidden_dates", table=wording.table(table)))


def table_hiding_days(
    wording: Wording, home: str, fragment: str, days: Period, zone: str | None
) -> str | None:
    """Returns a table whose row rules may treat some of these days unlike the others."""
    first, last = days.start or date.min, days.end or date.max
    dated_by = own_columns(wording.definitions.tree(fragment))
    # Another date of the same rows, such as the day of shipping, lies close to their own.
    tables = sorted({home, *(node.table for node in dated_by)})
    own = {node.name.lower() for node in dated_by}
    dates = {
        column.name.lower(): column
        for table in filter(None, map(wording.access.catalog.table, tables))
        for column in table.columns
        if column.kind in DATED or column.name.lower() in own
    }
    for table in tables:
        for node in _tested_columns(wording.scope, table):
            column = dates.get(node.name.lower())
            if column is None:
                continue
            edges = _edges(wording.scope, node, column, zone)
            is_unknown = edges is None and column.name.lower() in own
            if is_unknown or any(first < edge <= last for edge in edges or ()):
                return table
    return None


def _tested_columns(scope: Scope, table: str) -> Iterator[exp.Column]:
    for condition in row_conditions(scope, table):
        yield from exp.maybe_parse(condition.sql, dialect=scope.view.dialect).find_all(exp.Column)


def _edges(scope: Scope, node: exp.Column, column: Column, zone: str | None) -> list[date] | None:
    """Returns the days that the column's test may treat unlike the day before, or None."""
    test = node.parent
    if isinstance(test, exp.Is):
        return []
    if isinstance(test, exp.Between) and test.this is node:
        bounds = [(test.args["low"], True), (test.args["high"], False)]
    elif isinstance(test, exp.GTE | exp.LT | exp.GT | exp.LTE):
        is_left = test.left is node
        starts_at_bound = isinstance(test, exp.GTE | exp.LT) == is_left
        bounds = [(test.right if is_left else test.left, starts_at_bound)]
    else:
        return None
    edges = []
    for bound, starts_at_bound in bounds:
        moment = _moment(scope, bound)
        if moment is None:
            return None
        day = date(moment.year, moment.month, moment.day)
        is_whole_day = not isinstance(moment, datetime)
        if column.kind == "instant" or zone or bound.find(exp.CurrentDate, exp.CurrentTimestamp):
            edges += [day - DAY, day, day + DAY, day + 2 * DAY]  # it depends on a time zone
        elif is_whole_day and starts_at_bound:
            edges.append(day)
        elif is_whole_day and column.kind == "date":
            edges.append(day + DAY)
        else:  # the edge cuts through the day
            edges += [day, day + DAY]
    return edges


def _moment(scope: Scope, bound: exp.Expr) -> date | None:
    """Returns a constant's date, or its datetime if it has a time of day other than midnight."""
    today = exp.cast(exp.convert(scope.clock_day().isoformat()), "date")

    def constant(node: exp.Expr) -> exp.Expr:
        return today.copy() if isinstance(node, exp.CurrentDate | exp.CurrentTimestamp) else node

    value = exp.cast(bound, "timestamp") if bound.is_string else bound.transform(constant)
    for interval in value.find_all(exp.Interval):
        interval.set("unit", exp.var(interval.text("unit").upper().removesuffix("S")))
    value = simplify(value)
    text = value.this.name if isinstance(value, exp.Cast) and value.this.is_string else ""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.date() if moment.time() == time() and not moment.tzinfo else moment
