"""The mean of a series: of the days, weeks or months in each period, or of the last few."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.calendar.parts import alike_days
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.days import MOST_DAYS_IN, Days, sql_earlier, times_in
from steward.agent.compile.windows.steps import (
    GroupedQuery,
    Steps,
    check_unsuppressed,
    column_names,
    field_groups,
    time_alias,
)
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import DAY, Period, Span, Unit
from steward.catalog.model import Metric


class Series(NamedTuple):
    """Figures to take the mean of."""

    query: Callable[[Intent, Sequence[Group]], exp.Select]  # by the intent's grain, in its period
    # By alias: what a period without a figure counts as, or None if it is left out.
    blanks: Mapping[str, float | None]


def blank_of(definitions: Definitions, metric: Metric, parts: Sequence[Metric]) -> float | None:
    """No rows are none of a flow, but a missing snapshot or ratio is not known to be zero."""
    if metric.fill is not None:
        return metric.fill
    has_snapshots = any(part.timing.level and not part.timing.level.active for part in parts)
    return 0 if definitions.is_amount(metric) and not has_snapshots else None


def series_of(
    compilation: Compilation, rows: Rows, aggregates: Mapping[str, Metric], inner: GroupedQuery
) -> Series:
    def query(intent: Intent, groups: Sequence[Group]) -> exp.Select:
        return inner(compilation, intent, replace(rows, period=intent.period), groups, aggregates)

    definitions = compilation.definitions
    blanks = {alias: blank_of(definitions, each, [each]) for alias, each in aggregates.items()}
    return Series(query, blanks)


def average_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
    inner: GroupedQuery,
) -> exp.Select:
    """Returns the grouped query of a metric that has `average_per`."""
    assert rows.timing.average_per
    base = replace(rows, timing=rows.timing.model_copy(update={"average_per": None}))
    series = series_of(compilation, base, aggregates, inner)
    return Mean(compilation, intent, rows, groups, series).per(rows.timing.average_per)


class Mean:
    """Time before the table's first row and after today is no part of any mean."""

    def __init__(
        self,
        compilation: Compilation,
        intent: Intent,
        rows: Rows,
        groups: Sequence[Group],
        series: Series,
        others: Sequence[Rows] = (),
    ) -> None:
        """`others` are the rows of a formula's further parts."""
        check_unsuppressed(compilation)
        self._compilation, self._intent, self._rows = compilation, intent, rows
        self._series, self._fields, self._time = series, field_groups(groups), time_alias(groups)
        self._grain = intent.grain if self._time else None
        self._steps = Steps(compilation, column_names(groups, series.blanks))
        self._days = Days(compilation, intent, rows)
        self._period = rows.period or Period()
        self._dated = {(each.table, each.time or ""): each for each in (rows, *others)}
        extents = [Days(compilation, intent, each).of_data() for each in self._dated.values()]
        self._begins = min(first for first, _ in extents)
        self._last = self._days.until_today(self._period)
        self._ends = date.max  # the last day that the data can speak of
        timings = [each.timing for each in (rows, *others)]
        if not any(timing.level or timing.window or timing.offsets for timing in timings):
            self._ends = max(last for _, last in extents)
        levels = filter(None, (timing.level for timing in timings))
        if not (self._period.end or any(level.active or level.carries for level in levels)):
            self._last = min(self._last, max(last for _, last in extents))

    def per(self, unit: Unit) -> exp.Select:
        """Returns the mean of the units that start in each period, as far as the data goes.

        Each is read whole.
        """
        days, wording = self._days, self._compilation.wording
        self._check_grain(unit)
        begins = days.start_of(self._begins, unit)
        first = days.end_of(max(self._period.start or begins, begins) - DAY, unit) + DAY
        last = days.end_of(self._last, unit)
        if last > days.today:
            last = days.start_of(self._last, unit) - DAY
        if unit != "day":
            units = wording.plural(wording.say(unit))
            if last < first and self._rows.period == self._intent.period and first > begins:
                names = {"unit": wording.say(unit), "units": units}
                raise NotUnderstood(wording.say("average_needs_whole_unit", **names))
            self._compilation.note("average_of_whole_units", units=units)
        if self._period.start and self._period.start < begins <= last:
            self._compilation.note("average_since_data", day=wording.day(self._begins))
        if not self._period.end and self._last < days.today:
            self._compilation.note("average_until_data", day=wording.day(self._last))
        elif self._ends < last:  # later units are unknown, as in a series, and not empty
            last = days.end_of(self._ends, unit)
            self._compilation.note("average_until_data", day=wording.day(self._ends))
        self._record(Period(start=self._period.start or first, end=last))
        starts = days.listed(self._steps, first, last, unit)
        label = days.sql_start_of(starts.start, self._grain) if self._grain else None
        return self._mean(unit, first, last, starts.start, label, self._select(starts.step))

    def moving(self, span: Span) -> exp.Select:
        """Returns the mean of the last few units, up to the one in which each period ends."""
        days, steps = self._days, self._steps
        if self._grain and (count := times_in(span, self._grain)):
            is_finer = MOST_DAYS_IN[self._grain] < MOST_DAYS_IN[span.unit]
            span = Span(unit=self._grain, count=count) if is_finer else span
        unit, last = span.unit, self._last
        self._check_grain(unit)
        opening = max(self._period.start or self._begins, self._begins)
        first_end = min(days.end_of(opening, self._grain), last) if self._grain else last
        back = Span(unit=unit, count=span.count - 1)
        wanted = days.earlier(days.start_of(first_end, unit), back)
        first = max(wanted, days.start_of(self._begins, unit))
        if wanted < first:
            day = self._compilation.wording.day(self._begins)
            self._compilation.note("average_since_data", day=day)
        is_open = self._grain and not self._period.start
        self._record(Period(start=first if is_open else wanted, end=last))
        starts = days.listed(steps, first, last if opening <= last else first - DAY, unit)
        members = self._select(starts.step)
        if not self._grain:
            return self._mean(unit, first, last, starts.start, None, members)
        periods = days.listed(steps, opening, last, self._grain)
        latest = periods.start
        if unit != self._grain:
            latest = days.sql_start_of(periods.last_day, unit)
        on = starts.start.between(sql_earlier(latest, back), latest)
        members.join(steps.table(periods.step), on=on, copy=False)
        return self._mean(unit, first, last, starts.start, periods.start, members)

    def check_rows(self, grains: Iterable[Unit], measure: Measure) -> None:
        """Asks back if the mean is of shorter units than those that the rows stand for."""
        unit = measure.moving_average.unit if measure.moving_average else measure.average_per
        wording = self._compilation.wording
        for grain in grains:
            if unit and not times_in(Span(unit=unit), grain):
                name = wording.measure(measure)
                raise AskBack(wording.say("only_whole", name=name, unit=wording.say(grain)))

    def _select(self, step: str) -> exp.Select:
        return exp.Select().from_(self._steps.table(step), copy=False)

    def _record(self, period: Period) -> None:
        self._compilation.days_read += [(table, time, period) for table, time in self._dated]

    def _check_grain(self, unit: Unit) -> None:
        if self._grain and MOST_DAYS_IN[self._grain] < MOST_DAYS_IN[unit]:
            wording = self._compilation.wording
            name, grain = wording.say(unit), wording.say(self._grain)
            names = {"unit": name, "units": wording.plural(name), "grain": grain}
            raise NotUnderstood(wording.say("average_too_fine", **names))

    def _mean(
        self,
        unit: Unit,
        first: date,
        last: date,
        start: exp.Expr,
        label: exp.Expr | None,
        members: exp.Select,
    ) -> exp.Select:
        """`members` has a row for each unit's `start` and the `label` of a period that has it."""
        steps = self._steps
        when, size = steps.alias(f"{unit}_start"), steps.alias(f"{unit}s_counted")
        labels = {self._time: label} if self._time and label is not None else {}
        within = [node.copy() for node in labels.values()]
        within += alike_days(self._compilation, self._intent, self._rows.filters, start)
        count = exp.Window(this=exp.Count(this=exp.Star()), partition_by=within)
        members.select(*steps.named({**labels, when: start, size: count}), copy=False)
        counted = steps.add("averaged_over", members)
        period = Period(start=first, end=max(first, last))
        asked = self._intent.model_copy(update={"grain": unit, "period": period})
        series = steps.add(
            f"by_{unit}", self._series.query(asked, [Group(when, None), *self._fields])
        )
        keys = steps.columns(labels, counted)
        keys |= steps.columns((group.alias for group in self._fields), series)
        means = {
            alias: _mean_of(steps.column(alias, series), steps.column(size, counted), blank)
            for alias, blank in self._series.blanks.items()
        }
        on = steps.column(when, series).eq(steps.column(when, counted))
        query = steps.grouped(keys, means, series).join(steps.table(counted), on=on, copy=False)
        return steps.before(query)


def _mean_of(value: exp.Expr, size: exp.Expr, blank: float | None) -> exp.Expr:
    if blank is None:
        return exp.Avg(this=value)
    total: exp.Expr = exp.Sum(this=value)
    if blank:
        missing = exp.paren(exp.Max(this=size.copy()) - exp.Count(this=value.copy()))
        total = exp.paren(total + missing * blank)
    return exp.Div(this=total, expression=exp.Max(this=size), typed=False)
