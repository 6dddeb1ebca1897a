"""Windows: the rows of a trailing length, since a unit began, or of all time, up to a day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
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
from steward.agent.compile.windows.steps import (
    GroupedQuery,
    Steps,
    check_unsuppressed,
    column_names,
    date_literal,
    field_groups,
    time_alias,
)
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Span, Unit
from steward.catalog.model import Metric
from steward.catalog.timing import Window

_FEWEST_DAYS_IN = MOST_DAYS_IN | {"month": 28, "quarter": 89, "year": 365}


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
        is_stretch = grain or (rows.period and rows.period.end and window.take != "last")
        first = days.of_data()[0] if is_stretch else last
    if window.take == "average" and grain != "day" and first < last:
        timing = rows.timing.model_copy(
            update={"window": window.model_copy(update={"take": "last"})}
        )
        series = series_of(compilation, replace(rows, timing=timing), aggregates, inner)
        period = rows.period.model_copy(update={"end": last}) if rows.period else Period(end=last)
        return Mean(compilation, intent, replace(rows, period=period), groups, series).per("day")
    opening = _Opening(days, window, next(iter(aggregates.values())).grain)
    if intent.fiscal and window.to_date in ("quarter", "year"):
        compilation.note("window_is_fiscal", unit=compilation.wording.say(window.to_date))
    takes_first = window.take == "first" or (window.take == "first_in_series" and bool(grain))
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
    if not (takes_first or rows.timing.conversion or first > last) and opening.fits_in(grain):
        return _within_periods(steps, intent, base, groups, aggregates, inner, opening, first)
    periods = days.listed(steps, first, last, grain)
    ranges = opening.ranges(periods, periods.first_day if takes_first else periods.last_day, grain)
    return Spread(steps, intent, base, groups, aggregates).query(ranges)


class _Opening:
    """Where the window that ends on a day begins: its length before the next day.

    Rows that each stand for a whole `row_grain` are not cut, so it then begins with the next one.
    """

    def __init__(self, days: Days, window: Window, row_grain: Unit | None) -> None:
        self._days, self._to_date = days, window.to_date
        self._length = Span(**dict(window.length)) if window.length else None
        self._step: Unit = row_grain or "day"
        self._from_next_day = self._step == "day" and not window.from_last_day

    def of(self, day: date) -> date | None:
        if self._length and self._from_next_day:
            return self._days.earlier(day + DAY, self._length)
        if self._length:
            return self._days.end_of(self._days.earlier(day, self._length), self._step) + DAY
        return self._days.start_of(day, self._to_date) if self._to_date else None

    def sql_of(self, day: exp.Expr) -> exp.Expr | None:
        if not self._length:
            return self._days.sql_start_of(day, self._to_date) if self._to_date else None
        if self._step == "day" and (count := times_in(self._length, "day")):
            return sql_earlier(day, Span(unit="day", count=count - 1))
        if self._from_next_day:
            return sql_earlier(sql_later(day, ONE_DAY), self._length)
        before = self._days.sql_start_of(sql_earlier(day, self._length), self._step)
        return sql_later(before, Span(unit=self._step))

    def sql_before(self, day: exp.Expr) -> exp.Expr | None:
        """Like `sql_of` for the day before, in one step if possible, as each row takes it."""
        if self._length and (
            self._from_next_day or (self._step == "day" and times_in(self._length, "day"))
        ):
            return sql_earlier(day, self._length)
        return self.sql_of(sql_earlier(day, ONE_DAY))

    def fits_in(self, grain: Unit) -> bool:
        """Whether a whole period's window lies within that period."""
        if self._length:
            longest = MOST_DAYS_IN[self._length.unit] * self._length.count
            return longest <= _FEWEST_DAYS_IN[grain]
        return bool(self._to_date and times_in(Span(unit=grain), self._to_date))

    def fills(self, grain: Unit) -> bool:
        """Whether a whole period's window, which fits in it, is all of that period."""
        return self._to_date == grain or bool(self._length and times_in(self._length, grain) == 1)

    def ranges(self, periods: Periods, day: exp.Expr, grain: Unit) -> Ranges:
        first = self.sql_of(day)
        if self._length:
            longest = MOST_DAYS_IN[self._length.unit] * self._length.count
            return Ranges(periods, first, day, longest, overlap=longest / MOST_DAYS_IN[grain])
        if self._to_date:
            overlap = MOST_DAYS_IN[self._to_date] / MOST_DAYS_IN[grain]
            return Ranges(periods, first, day, restart=self._to_date, overlap=overlap)
        return Ranges(periods, None, day, overlap=float("inf"))


def _within_periods(
    steps: Steps,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
    inner: GroupedQuery,
    opening: _Opening,
    first: date,
) -> exp.Select:
    """Where each window lies within its period, a condition on each row saves the join.

    The window of an unfinished last period may reach into the one before, so it is read apart.
    """
    compilation, grain, read = steps.compilation, intent.grain, rows.period
    assert grain and read and read.end
    days, last = Days(compilation, intent, rows), read.end

    def is_in_window(source: Source) -> list[exp.Expr]:
        via = intent.dated_by.via if intent.dated_by else ""
        clock = Clock(source, rows.time or "", intent.zone, via)
        next_start = sql_later(clock.bucket(grain, fiscal=intent.fiscal), Span(unit=grain))
        return [exp.GTE(this=clock.bucket("day"), expression=opening.sql_before(next_start))]

    whole = rows if opening.fills(grain) else replace(rows, tests=is_in_window)
    start = days.start_of(last, grain)
    if last == days.end_of(last, grain) or (opening.fills(grain) and opening.of(last) == start):
        return inner(compilation, intent, whole, groups, aggregates)
    # Beside the period before, which it overlaps, it would give away the rows of a few days.
    check_unsuppressed(compilation)
    names, time = column_names(groups, aggregates), time_alias(groups) or ""
    cut = replace(rows, period=Period(start=opening.of(last), end=last))
    step = steps.add("so_far", inner(compilation, intent, cut, field_groups(groups), aggregates))
    query = steps.select(steps.columns(names, step) | {time: date_literal(start)}, step)
    if first < start:
        whole = replace(whole, period=Period(start=read.start, end=start - DAY))
        step = steps.add("finished", inner(compilation, intent, whole, groups, aggregates))
        finished = steps.select(steps.columns(names, step), step)
        step = steps.add("windows", exp.union(finished, query, distinct=False))
        query = steps.select(steps.columns(names, step), step)
    return steps.before(query)
