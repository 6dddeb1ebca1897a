"""Aggregates rows over ranges of days, which may overlap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.days import Days, Periods, sql_earlier
from steward.agent.compile.windows.partials import (
    Partials,
    calls_in,
    counted_entity,
    has_loose_columns,
    has_partials,
    is_distinct,
)
from steward.agent.compile.windows.scans import scan_of
from steward.agent.compile.windows.steps import Steps, check_unsuppressed, field_groups, time_alias
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Span, Unit
from steward.catalog.model import Metric

# In about so many ranges at once, sorting an entity's days costs less than copying them into each.
_OVERLAP_WORTH_SORTING = 6
_FEW_RANGES = 12  # that each row can be tested against


@dataclass(frozen=True)
class Ranges:
    """For each period of the result, the days whose rows make its figure."""

    periods: Periods
    first_day: exp.Expr | None  # None for all earlier days
    last_day: exp.Expr
    longest: int | None = None  # days, if they trail
    restart: Unit | None = None  # each begins where this unit does
    overlap: float = 1  # about how many of them hold each day


class Spread:
    """Makes the rows as few as the aggregates allow, and only then joins them to the ranges."""

    def __init__(
        self,
        steps: Steps,
        intent: Intent,
        rows: Rows,
        groups: Sequence[Group],
        aggregates: Mapping[str, Metric],
    ) -> None:
        compilation: Compilation = steps.compilation
        check_unsuppressed(compilation)
        self._steps, self._rows, self._days = steps, rows, Days(compilation, intent, rows)
        self._intent = intent
        self._time, self._day = time_alias(groups) or "", steps.alias("row_day")
        self._fields = [group.alias for group in field_groups(groups)]
        by_day = intent.model_copy(update={"grain": "day", "period": rows.period})
        daily = [Group(self._day, None), *field_groups(groups)]
        self._scan = scan_of(compilation, by_day, rows, daily, aggregates)
        self._figures = {alias: self._scan.aggregate(each) for alias, each in aggregates.items()}
        self._first, self._last = steps.alias("first_day"), steps.alias("last_day")

    def query(self, ranges: Ranges) -> exp.Select:
        trees = list(self._figures.values())
        calls = [call for tree in trees for call in calls_in(tree)]
        is_known = not any(map(has_loose_columns, trees))
        if is_known and all(map(has_partials, calls)):
            return self._from_daily_totals(ranges)
        entity = counted_entity(calls[0]) if is_known and len(set(calls)) == 1 else None
        is_trailing = ranges.first_day is not None and not ranges.restart
        if entity and ranges.overlap > (_OVERLAP_WORTH_SORTING if is_trailing else 1):
            return self._from_arrivals(ranges, entity)
        merges = is_known and all(has_partials(call) or is_distinct(call) for call in calls)
        return self._from_values(ranges, merges=merges and ranges.overlap > 1)

    def _from_daily_totals(self, ranges: Ranges) -> exp.Select:
        steps, partials = self._steps, Partials(self._steps)
        figures = {alias: partials.from_subtotals(tree) for alias, tree in self._figures.items()}
        daily = self._scan.select(*steps.named(self._scan.keys | partials.subtotals))
        step, windows = steps.add("by_day", daily), self._windows(ranges)
        return self._joined(step, windows, self._holds(ranges, windows, step), figures)

    def _from_values(self, ranges: Ranges, *, merges: bool) -> exp.Select:
        """The rows may be many, so they meet many ranges by equal days, which can be hashed."""
        steps, partials, scan = self._steps, Partials(self._steps), self._scan
        rewritten = partials.from_subtotals if merges else partials.from_rows
        figures = {alias: rewritten(tree) for alias, tree in self._figures.items()}
        query = scan.select(*steps.named(scan.keys | partials.values | partials.subtotals))
        if merges:
            query.group_by(*(node.copy() for node in partials.values.values()), copy=False)
        else:
            query.set("group", None)
        step, windows = steps.add("dated_rows", query), self._windows(ranges)
        if ranges.periods.about <= _FEW_RANGES:
            return self._joined(step, windows, self._holds(ranges, windows, step), figures)
        period = self._rows.period
        assert period and period.end
        every = self._days.listed(steps, period.start or self._days.of_data()[0], period.end, "day")
        dated = steps.add("dates", steps.select({self._day: every.start}, every.step))
        pairs = steps.select(
            {self._time: steps.column(self._time, windows), **steps.columns([self._day], dated)},
            windows,
        ).join(steps.table(dated), on=self._holds(ranges, windows, dated), copy=False)
        days = steps.add("window_days", pairs)
        on = steps.column(self._day, step).eq(steps.column(self._day, days))
        return self._joined(step, days, on, figures)

    def _from_arrivals(self, ranges: Ranges, entity: exp.Expr) -> exp.Select:
        """Counts each entity on its first day in a range, which makes a distinct count a sum."""
        steps = self._steps
        name, count = steps.alias("entity"), steps.alias("entities")
        previous = steps.alias("previous_day") if ranges.longest else None
        if previous:
            seen = self._days_with_previous(ranges, name, entity, previous)
        else:
            seen = self._first_days(ranges, name, entity)
        keys = steps.columns([self._day, *self._fields, *filter(None, [previous])], seen)
        counts = steps.grouped(keys, {count: exp.Count(this=steps.column(name, seen))}, seen)
        step, windows = steps.add("arrivals", counts), self._windows(ranges)
        on = self._holds(ranges, windows, step)
        if previous:
            on = exp.and_(on, steps.column(previous, step) < steps.column(self._first, windows))
        total = exp.cast(exp.Sum(this=steps.column(count, step)), "bigint")
        figures = {}
        for alias, tree in self._figures.items():
            root = exp.paren(tree)
            for call in calls_in(root):
                call.replace(total.copy())
            figures[alias] = root.unnest()
        return self._joined(step, windows, on, figures)

    def _first_days(self, ranges: Ranges, name: str, entity: exp.Expr) -> str:
        steps, scan = self._steps, self._scan
        day = scan.keys[self._day]
        keys = {alias: scan.keys[alias] for alias in self._fields} | {name: entity}
        first: exp.Expr = exp.Min(this=day.copy())
        if isinstance(scan, Block):  # only one time for each entity is then made a day
            via = self._intent.dated_by.via if self._intent.dated_by else ""
            clock = Clock(scan.source, self._rows.time or "", self._intent.zone, via)
            first = clock.bucket("day", exp.Min(this=clock.time()))
        query = scan.select(*steps.named({**keys, self._day: first}))
        units = [self._days.sql_start_of(day, ranges.restart)] if ranges.restart else []
        query.group_by(*(key.copy() for key in keys.values()), *units, append=False, copy=False)
        return steps.add("first_days", query)

    def _days_with_previous(
        self, ranges: Ranges, name: str, entity: exp.Expr, previous: str
    ) -> str:
        steps, scan = self._steps, self._scan
        query = scan.select(*steps.named({**scan.keys, name: entity}))
        step = steps.add("entity_days", query.group_by(entity.copy(), copy=False))
        day = steps.column(self._day, step)
        lag = exp.Window(
            this=exp.Lag(this=day.copy()),
            partition_by=list(steps.columns([*self._fields, name], step).values()),
            order=exp.Order(expressions=[exp.Ordered(this=day.copy(), nulls_first=False)]),
        )
        # All days before any range that holds this one are alike, which keeps the counts few.
        long_ago = sql_earlier(day, Span(unit="day", count=ranges.longest or 0))
        before = exp.Coalesce(this=lag, expressions=[long_ago])
        latest = exp.Anonymous(this="GREATEST", expressions=[before, long_ago.copy()])
        kept = steps.columns([self._day, *self._fields, name], step)
        return steps.add("returns", steps.select({**kept, previous: latest}, step))

    def _windows(self, ranges: Ranges) -> str:
        columns = {self._time: ranges.periods.start}
        if ranges.first_day is not None:
            columns[self._first] = ranges.first_day
        columns[self._last] = ranges.last_day
        return self._steps.add("windows", self._steps.select(columns, ranges.periods.step))

    def _holds(self, ranges: Ranges, windows: str, step: str) -> exp.Expr:
        day, last = self._steps.column(self._day, step), self._steps.column(self._last, windows)
        if ranges.first_day is None:
            return day <= last
        return day.between(self._steps.column(self._first, windows), last)

    def _joined(
        self, step: str, windows: str, on: exp.Expr, figures: Mapping[str, exp.Expr]
    ) -> exp.Select:
        steps = self._steps
        keys = steps.columns([self._time], windows) | steps.columns(self._fields, step)
        query = steps.grouped(keys, figures, step).join(steps.table(windows), on=on, copy=False)
        return steps.before(query)
