"""Tells which of a model's expressions are dates, and which are parts of a date."""

from collections.abc import Callable
from datetime import date
from typing import Any

from sqlglot import exp

from steward.catalog.model import Kind, Table
from steward.knowledge_ingest.imported import Untranslatable
from steward.knowledge_ingest.semantic.expressions import Expressions
from steward.knowledge_ingest.semantic.graph import Graph

# Runs a query's projection over a table, and returns its one row. None if that cannot be done.
Probe = Callable[[Table, exp.Select], tuple[Any, ...] | None]
UNITS = ("day", "week", "month", "quarter", "year")
DATE_KINDS = ("date", "timestamp", "instant")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_NUMBERS: dict[type[exp.Expr], str] = {
    exp.Year: "year",
    exp.Quarter: "quarter",
    exp.Month: "month",
    exp.Day: "day",
    exp.DayOfMonth: "day",
}


class Dates:
    """Its arguments are expressions that `Expressions` has written out."""

    def __init__(self, graph: Graph, expressions: Expressions, probe: Probe) -> None:
        self._graph, self._expressions, self._probe = graph, expressions, probe

    def is_date(self, tree: exp.Expr) -> bool:
        return bool(truncation(tree)) or self.kind(tree) in DATE_KINDS

    def kind(self, tree: exp.Expr) -> Kind | None:
        """Returns the kind of a stored column, and None for any other expression."""
        node = tree.unnest()
        column = self._table(node).column(node.name) if isinstance(node, exp.Column) else None
        return column.kind if column else None

    def step(self, day: exp.Expr) -> str:
        """Returns the unit of time from each of its values to the next.

        For a stored column the data must show it, since it may hold months, or skip weekends.
        """
        if unit := truncation(day):
            return unit
        column = exp.column(day.unnest().name, quoted=True)
        counts = [_distinct(_truncated(column, unit)) for unit in UNITS]
        ends = (exp.cast(end(this=column.copy()), "date") for end in (exp.Min, exp.Max))
        row = self._probe(self._table(day), exp.select(*ends, _distinct(column), *counts))
        if row and row[0]:
            first, last, values, *periods = row
            for unit, count in zip(UNITS, periods, strict=True):
                if values == count == _periods_from(first, last, unit):
                    return unit
        raise Untranslatable(
            f"it counts rows by {day.unnest().name}, which does not hold every day, week, month, "
            "quarter or year exactly once"
        )

    def part(self, tree: exp.Expr, day: exp.Expr) -> tuple[str, bool] | None:
        """Returns which unit of the day the expression gives, and whether only as its number."""
        node = tree.unnest()
        if not isinstance(node, exp.Column):
            unit = truncation(node) or number_of(node)
            is_of_day = unit and underlying(node) == underlying(day)
            return (unit, not truncation(node)) if is_of_day else None
        stored = underlying(day)
        if not isinstance(stored, exp.Column) or node.parts[:-1] != stored.parts[:-1]:
            return None
        column, value = (exp.column(each.name, quoted=True) for each in (node, stored))
        is_number, units = self.kind(node) == "integer", list(_MONTHS)
        if not (is_number or self.kind(node) == "date"):
            return None
        as_part = _number if is_number else _truncated
        misses = (exp.case().when(column.neq(as_part(value, unit)), "1") for unit in units)
        row = self._probe(self._table(node), exp.select(*(exp.Count(this=m) for m in misses)))
        fitting = [unit for unit, count in zip(units, row or (), strict=False) if not count]
        return (fitting[0], is_number) if fitting else None

    def _table(self, tree: exp.Expr) -> Table:
        [dataset] = self._expressions.datasets_in(tree)
        return self._graph.tables[dataset]


def truncation(tree: exp.Expr) -> str:
    """Returns the unit that the expression cuts a time to, if it does."""
    node = tree.unnest()
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        unit = node.text("unit").lower()
        return unit if unit in UNITS else ""
    is_cast = isinstance(node, exp.Cast) and node.to.is_type("date")
    if is_cast or isinstance(node, exp.TsOrDsToDate | exp.Date):
        return truncation(node.this) or "day"
    return "day" if isinstance(node, exp.DateFromParts) else ""


def number_of(tree: exp.Expr) -> str:
    """Returns the unit whose number the expression takes from a time, if it does."""
    node = tree.unnest()
    unit = node.name.lower() if isinstance(node, exp.Extract) else _NUMBERS.get(type(node), "")
    return unit if unit in _NUMBERS.values() else ""


def underlying(tree: exp.Expr) -> exp.Expr:
    """Returns the time that the expression cuts or takes a number from."""
    node = tree.unnest()
    if isinstance(node, exp.DateFromParts) or not (truncation(node) or number_of(node)):
        return node
    return underlying(node.expression if isinstance(node, exp.Extract) else node.this)


def _truncated(column: exp.Column, unit: str) -> exp.Expr:
    return exp.TimestampTrunc(this=column.copy(), unit=exp.var(unit.upper()))


def _number(column: exp.Column, unit: str) -> exp.Expr:
    return exp.Extract(this=exp.var(unit.upper()), expression=column.copy())


def _distinct(value: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[value.copy()]))


def _periods_from(first: date, last: date, unit: str) -> int:
    if unit in _MONTHS:
        start, end = ((day.year * 12 + day.month - 1) // _MONTHS[unit] for day in (first, last))
        return end - start + 1
    return (last - first).days // (7 if unit == "week" else 1) + 1
