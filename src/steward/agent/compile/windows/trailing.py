"""Windows: the rows of a trailing length, since a unit began, or of all time, up to a day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.averages import Mean, series_of
from steward.agent.compile.windows.days import (
    MOST_DAYS_IN,
    ONE_DAY,
    Days,
    Periods,
    sql_earlier,
    sql_later,
    times_in,
)
from steward.agent.compile.windows.spread import Ranges, Spread
from steward.agent.compile.windows.steps import GroupedQuery, Steps, column_names, time_alias
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent, Period, Span, Unit
from steward.agent.tasks.periods import DAY
from steward.catalog.model import Metric
from steward.catalog.timing import Window


def window_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
    inner: GroupedQuery,
) -> exp.Select:
    """Returns each period's window, which ends on the period's last or first day up to today."""
    window, days = rows.timing.window, Days(compilation, intent, rows)
    assert window
    if rows.among:
        raise NotUnderstood(compilation.wording.say("window_of_population"))
    grain = intent.grain if time_alias(groups) else None
    last, first = days.until_today(rows.period), rows.period.start if rows.period else None
    if first is None:
        first = days.of_data()[0] if grain else last
    if window.take == "average" and grain != "day" and first < last:
        timing = rows.timing.model_copy(
            update={"window": window.model_copy(update={"take": "last"})}
        )
        series = series_of(compilation, replace(rows, timing=timing), aggregates, inner)
        period = rows.period.model_copy(update={"end": last}) if rows.period else Period(end=last)
        return Mean(compilation, intent, replace(rows, period=period), groups, series).per("day")
    opening = _Opening(days, window, next(iter(aggregates.values())).grain)
    takes_first = window.take == "first"
    first_end = min(days.end_of(first, grain), last) if grain else last
    last_end = first if takes_first and not grain else last
    read = Period(start=opening.of(first if takes_first else first_end), end=last_end)
    if first > last:  # nothing is known of a day that is still to come
        read = Period(start=first, end=last)
    compilation.days_read.append((rows.table, rows.time or "", read))
    base = replace(rows, timing=rows.timing.model_copy(update={"window": None}), period=read)
    if grain is None:
        if intent.period is None:
            compilation.note("window_as_of", day=compilation.wording.day(last))
        return inner(compilation, intent, base, groups, aggregates)
    steps = Steps(compilation, column_names(groups, aggregates))
    periods = days.listed(steps, first, last, grain)
    ranges = opening.ranges(periods, periods.first_day if takes_first else periods.last_day, grain)
    return Spread(steps, intent, base, groups, aggregates).query(ranges)


class _Opening:
    """Where the window that ends on a day begins: after the same day, its length earlier.

    Rows that each stand for a whole `row_grain` are not cut, so it then begins with the next one.
    """

    def __init__(self, days: Days, window: Window, row_grain: Unit | None) -> None:
        self._days, self._to_date = days, window.to_date
        self._length = Span(**dict(window.length)) if window.length else None
        self._step: Unit = row_grain or "day"

    def of(self, day: date) -> date | None:
        if self._length:
            return self._days.end_of(self._days.earlier(day, self._length), self._step) + DAY
        return self._days.start_of(day, self._to_date) if self._to_date else None

    def ranges(self, periods: Periods, day: exp.Expr, grain: Unit) -> Ranges:
        if self._length:
            before = sql_earlier(day, self._length)
            if self._step == "day" and (count := times_in(self._length, "day")):
                first = sql_earlier(day, Span(unit="day", count=count - 1))
            elif self._step == "day":
                first = sql_later(before, ONE_DAY)
            else:
                first = sql_later(
                    self._days.sql_start_of(before, self._step), Span(unit=self._step)
                )
            longest = MOST_DAYS_IN[self._length.unit] * self._length.count
            return Ranges(periods, first, day, longest, overlap=longest / MOST_DAYS_IN[grain])
        if self._to_date:
            first = self._days.sql_start_of(day, self._to_date)
            overlap = MOST_DAYS_IN[self._to_date] / MOST_DAYS_IN[grain]
            return Ranges(periods, first, day, restart=self._to_date, overlap=overlap)
        return Ranges(periods, None, day, overlap=float("inf"))
