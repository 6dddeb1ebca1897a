"""Gives a series a row for each period that has no rows of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.calendar.parts import day_passes
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.spelling import column, identifier
from steward.agent.compile.spine import period_starts
from steward.agent.tasks.intent import Filter, Measure
from steward.agent.tasks.periods import Unit


class Blank(NamedTuple):
    """What a measure is in an empty period, and the first days of the periods where that holds."""

    value: float
    first: date = date.min
    last: date = date.max


@dataclass(frozen=True)
class Filling:
    """The periods that a series lists, each by its first day."""

    grain: Unit
    first: date
    last: date
    values: Mapping[Measure, Blank]
    previous: Mapping[Measure, Blank]  # by the period that is shown, not the one compared with
    # Where the question leaves an end open, the series reaches only as far as its own rows.
    from_first_row: bool = False
    to_last_row: bool = False
    reaches_further: bool = False  # one of several metrics may have rows beyond these periods
    only_days: tuple[Filter, ...] = ()  # such as Mondays

    def filled(self, figure: exp.Expr, blank: Blank | None, period: exp.Expr) -> exp.Expr:
        """Returns the figure, or the blank's value where there is none."""
        if blank is None:
            return figure
        value: exp.Expr = exp.convert(int(blank.value) if blank.value % 1 == 0 else blank.value)
        limits: list[exp.Expr] = []
        if blank.first > (date.min if self.reaches_further else self.first):
            limits.append(period >= _day(blank.first))
        if blank.last < (date.max if self.reaches_further else self.last):
            limits.append(period <= _day(blank.last))
        if limits:
            value = exp.case().when(exp.and_(*limits), value)
        return exp.Coalesce(this=figure, expressions=[value])

    def keys(self, compilation: Compilation, aliases: Sequence[str], found: exp.Query) -> exp.Query:
        """Returns the keys that were `found`, and every period for each of their groups.

        The first alias is the period's.
        """
        dialect = compilation.dialect

        def as_table(query: exp.Query, name: str) -> exp.Subquery:
            return query.subquery(identifier(name, dialect))

        starts = period_starts(compilation, self.first, self.last, self.grain)
        starts.select(starts.selects[0], append=False, copy=False)
        period = column(aliases[0], None, dialect)
        start = exp.column("period_start", identifier("periods", dialect))
        groups = [column(alias, "found", dialect) for alias in aliases[1:]]
        every = exp.select(start, *groups).from_(as_table(starts, "periods"), copy=False)
        if groups:
            distinct = exp.select(*groups).distinct().from_(as_table(found, "found"))
            every.join(as_table(distinct, "found"), join_type="cross", copy=False)
        if self.from_first_row or self.to_last_row:
            first, last = (column(name, "reach", dialect) for name in ("earliest", "latest"))
            reach = exp.select(
                exp.Min(this=period.copy()).as_(first.this.copy()),
                exp.Max(this=period.copy()).as_(last.this.copy()),
            )
            reach.from_(as_table(found, "found"), copy=False)
            every.join(as_table(reach, "reach"), join_type="cross", copy=False)
            if self.from_first_row:
                every.where(start >= first, copy=False)
            if self.to_last_row:
                every.where(start <= last, copy=False)
        for condition in self.only_days:
            every.where(day_passes(compilation, condition, start), copy=False)
        return exp.union(found, every)


def _day(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")
