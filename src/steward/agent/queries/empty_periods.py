"""Runs a series with its empty periods, where having no rows is known to mean none.

It does not before a table's rows begin or after they end, nor where the policy may hide rows.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from steward.agent.compile.blocks import rows_of
from steward.agent.compile.calendar.filling import Blank, Filling
from steward.agent.compile.clock import DATED, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import first_and_last_day
from steward.agent.compile.measures import compared_period, lag_of
from steward.agent.compile.plan import Plan
from steward.agent.compile.populations.snapshots import unknown_set
from steward.agent.compile.roster import measures_met_by_zero
from steward.agent.queries.dates_ahead import lies_ahead
from steward.agent.queries.hidden_cells import partly_hidden_reads
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.queries.row_limits import row_conditions, tests_any
from steward.agent.scope.calendar_fields import fields_of
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks import periods
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Filter, Intent, Measure
from steward.agent.tasks.periods import DAY, Period, Unit
from steward.catalog.model import ColumnRef, Metric
from steward.policy.request import Result

MAX_FILLED_ROWS = 5_000  # periods times groups

Run = tuple[Plan, Result, Evidence]
Days = tuple[date, date]


def run_with_empty_periods(queries: Queries, intent: Intent) -> Run:
    """Like `run_intent`. A series that has no gap keeps its plain SQL."""
    if not (intent.grain and intent.measures):
        return run_intent(queries, intent)
    series = _Series(queries, intent, intent.grain)
    if not series.shows_empty_periods():
        return run_intent(queries, intent)
    wording = queries.wording
    notices = list(wording.notices)
    picks = bool(intent.across or intent.thresholds or (intent.ranking and intent.ranking.limit))
    if not series.can_fill():
        run = run_intent(queries, intent)
        if not picks and series.has_gaps(run, series.asked(run)):
            wording.note("empty_periods_left_out", unit=wording.say(intent.grain))
        return run
    plain = None
    # Picked rows would not show a gap, and where every period is asked for, none need be found.
    if (picks or series.lists_every_period()) and not intent.groups:
        filling = series.filling(None)
    else:
        everything = {"across": None, "thresholds": (), "ranking": None} if picks else {}
        plain = run_intent(queries, intent.model_copy(update=everything))
        filling = series.filling(plain) if series.has_gaps(plain, series.asked(plain)) else None
    if plain and not picks and filling is None:
        run = plain
    else:
        wording.notices[:] = notices
        run = run_intent(queries, intent, filling)
    wording.notices += series.notices
    return run


class _Series:
    def __init__(self, queries: Queries, intent: Intent, grain: Unit) -> None:
        self._queries, self._intent, self._grain = queries, intent, grain
        self._wording, self._definitions = queries.wording, queries.definitions
        self._period = intent.period or Period()
        self._parts = [p for m in intent.measures for p in self._definitions.aggregates(m)]
        metrics = (*self._parts, *map(self._definitions.metric, intent.measures))
        self._every_period = any(metric.every_period for metric in metrics)
        self._extents: dict[tuple[str, str], Days | None] = {}
        self.notices: list[str] = []

    def shows_empty_periods(self) -> bool:
        """Whether an empty period would change the answer."""
        intent = self._intent
        if not (self._every_period or any(self._value(m) is not None for m in intent.measures)):
            return False
        if intent.compare or intent.across == "avg":
            return True
        if intent.thresholds or (intent.ranking and intent.ranking.limit):
            return bool(measures_met_by_zero(self._definitions, intent))
        return not intent.across

    def lists_every_period(self) -> bool:
        """Whether the catalog and the question alone say which periods it has."""
        return bool(self._every_period and self._period.start and self._period.end)

    def can_fill(self) -> bool:
        intent, scope = self._intent, self._queries.scope
        if self._queries.suppresses(intent) or partly_hidden_reads(self._wording, intent):
            return False
        homes = {part.table or "" for part in self._parts}
        if len(homes) > 1 and intent.groups and any(row_conditions(scope, t) for t in homes):
            return False  # a group that one table shows may be hidden in the other
        if any(self._may_hide_dates(p) or self._picks_dates(p) for p in self._parts):
            return False
        return not self._lacks_a_set()

    def _lacks_a_set(self) -> bool:
        """Whether a period has no snapshot of a set that limits the rows, and so is not empty."""
        intent = self._intent
        compilation = Compilation(self._wording, fetch=lambda sql: self._queries.run(sql).rows)
        every = (
            rows_of(compilation, intent, measure, part, intent.filters)
            for measure in intent.measures
            for part in self._definitions.aggregates(measure)
        )
        shown = [intent.period, *filter(None, [compared_period(intent)])]
        return any(
            unknown_set(compilation, intent, replace(rows, period=period))
            for rows in every
            for period in shown
        )

    def asked(self, run: Run | None) -> Days | None:
        """Returns the first days of the first and the last period that the question covers."""
        shown = sorted(_day(row[0]) for row in run[2].rows if row[0]) if run else []
        first, last = self._period.start, self._period.end
        if run and not shown and not (self._every_period and first and last):
            return None
        first = first or (shown[0] if shown else date.min)
        last = last or (shown[-1] if shown else date.max)
        return self._start(first), self._start(last)

    def has_gaps(self, run: Run, span: Days | None, filling: Filling | None = None) -> bool:
        """Whether a period lacks a row, or a figure that a filling could give it."""
        plan, _, evidence = run
        if span is None or evidence.truncated:
            return False
        rows = [row for row in evidence.rows if row[0] and span[0] <= _day(row[0]) <= span[1]]
        if len(rows) < self._count(span) * _group_count(run):
            return True
        for position in plan.positions("value", "previous") if plan.is_joined else ():
            output, blank = plan.outputs[position], Blank(0)
            if filling:
                blanks = filling.values if output.role == "value" else filling.previous
                blank = blanks.get(output.measure or Measure(), Blank(0, date.max))
            empty = (_day(row[0]) for row in rows if row[position] is None)
            if any(blank.first <= day <= blank.last for day in empty):
                return True
        return False

    def filling(self, run: Run | None) -> Filling | None:
        """Returns what to fill in, or None if nothing is. `run` is the plain series, if it ran."""
        asked = self.asked(run)
        known = {measure: self._known(measure) for measure in self._intent.measures}
        extents = list(filter(None, known.values()))
        if asked is None or not extents:
            return None
        first, last = min(each[0] for each in extents), max(each[1] for each in extents)
        if self._every_period:
            first, last = asked[0] if self._period.start else first, max(last, self._last(asked))
            known = dict.fromkeys(known, (date.min, date.max))
        span = max(asked[0], first), min(asked[1], last)
        self._note_unknown(asked, span)
        if span[0] > span[1]:
            return None
        if self._count(span) * (_group_count(run) if run else 1) > self._most_rows():
            self._note("empty_periods_left_out")
            return None
        values = {
            measure: Blank(value, *days)
            for measure, days in known.items()
            if days and (value := self._value(measure)) is not None
        }
        filling = Filling(
            self._grain,
            *span,
            values,
            self._moved_on(values),
            reaches_further=len(self._parts) > 1,
            only_days=self._only_days(),
        )
        if run is None:
            filling = replace(
                filling, from_first_row=not self._period.start, to_last_row=not self._period.end
            )
        elif not self.has_gaps(run, span, filling):
            return None
        for measure, blank in values.items():
            name = self._wording.measure(measure)
            self._note("empty_periods_filled", name=name, value=f"{blank.value:g}")
        return filling

    def _value(self, measure: Measure) -> float | None:
        """Returns the measure's figure for a period that has no rows."""
        metric, parts = self._definitions.metric(measure), self._definitions.aggregates(measure)
        if metric.fill is not None:
            return metric.fill
        # A table with a row for each period has lost the row that it lacks.
        is_flow = not any(_is_snapshot(p) or p.timing.offsets or p.grain for p in parts)
        # An average of weeks or months also has no figure while none of them is over.
        is_flow &= all(p.timing.average_per in (None, "day") for p in parts)
        return 0 if is_flow and self._definitions.is_amount(metric) else None

    def _known(self, measure: Measure) -> Days | None:
        """Returns the first and the last period in which all of the measure's tables have begun."""
        extents = [self._extent(part) for part in self._definitions.aggregates(measure)]
        found = list(filter(None, extents))
        if len(found) < len(extents):
            return None
        last = min(each[1] for each in found)
        today = self._queries.scope.today(self._intent.zone)
        if last > today and not lies_ahead(self._queries, measure, self._intent.dated_by):
            last = today
        first = max(each[0] for each in found)
        has_data = periods.overlap(self._period, Period(start=first, end=last))
        if not (has_data or self._intent.compare or self._every_period):
            return None  # though the days asked for may share a quarter with some that have rows
        return self._start(first), self._start(last)

    def _extent(self, part: Metric) -> Days | None:
        key = (part.table or "", self._time(part))
        if key not in self._extents:
            compilation = Compilation(self._wording, fetch=lambda sql: self._queries.run(sql).rows)
            via = self._intent.dated_by.via if self._intent.dated_by else ""
            days = first_and_last_day(compilation, *key, self._intent.zone, via)
            if days and part.timing.level and not _is_snapshot(part):  # its rows last until now
                days = days[0], self._queries.scope.today(self._intent.zone)
            self._extents[key] = days
        return self._extents[key]

    def _last(self, asked: Days) -> date:
        return asked[1] if self._period.end else date.min

    def _moved_on(self, values: dict[Measure, Blank]) -> dict[Measure, Blank]:
        """Returns the blanks for the periods that are compared with."""
        lag = lag_of(self._intent)
        if lag is None or self._every_period:
            return values
        step = periods.step(lag.unit, lag.count)
        return {m: b._replace(first=b.first + step, last=b.last + step) for m, b in values.items()}

    def _note_unknown(self, asked: Days, span: Days) -> None:
        today = self._start(self._queries.scope.today(self._intent.zone))
        is_early = self._period.start and asked[0] < span[0]
        is_late = self._period.end and min(asked[1], today) > span[1]
        for (table, _), days in self._extents.items() if is_early or is_late else ():
            if days:
                first, last = map(self._wording.day, days)
                name = self._wording.table(table)
                self._note("empty_periods_beyond", table=name, first=first, last=last)

    def _note(self, key: str, **parts: str) -> None:
        self.notices.append(self._wording.say(key, unit=self._wording.say(self._grain), **parts))

    def _may_hide_dates(self, part: Metric) -> bool:
        """Whether their date is masked, or a row condition tests any date that they reach."""
        scope, catalog = self._queries.scope, self._queries.access.catalog
        reached = {part.table or "", *self._queries.view.reachable(part.table or "")}
        if not all(scope.access.sees_clear(*column) for column in self._date_columns(part)):
            return True
        limited = [table for table in reached if row_conditions(scope, table)]
        if not limited:
            return False
        names = {column.column for column in self._date_columns(part)}
        for table in filter(None, map(catalog.table, reached)):
            names |= {c.name for c in table.columns if c.kind in DATED or c.role == "time"}
        spellings = {form for name in names for form in (name, name.lower(), name.upper())}
        return any(tests_any(scope, table, spellings) for table in limited)

    def _picks_dates(self, part: Metric) -> bool:
        """Whether a group or a condition rules periods out in a way that cannot be listed."""
        definitions, fields = self._definitions, fields_of(self._intent)
        reads = {read for field in fields for read in definitions.dimension(field).reads}
        reads |= {ColumnRef(c.table, c.name) for c in own_columns(definitions.tree(part.filter))}
        dates = set(self._date_columns(part))
        calendars = {
            join.one
            for join in definitions.table(part.table or "").joins
            if any(ColumnRef(join.many, name) in dates for name in join.many_columns)
        }
        calendars |= {d.table for d in dates if definitions.table(d.table).key == (d.column,)}
        is_plain = not self._intent.compare  # the day before a Monday has none of its rows
        allowed = {"hour_of_day", *(each.field.name for each in self._only_days() if is_plain)}
        allowed |= {"day_of_week", "day_type"} if self._grain != "day" else set()
        has_part = any(
            definitions.is_calendar(f) and (f.name not in allowed or f in self._intent.groups)
            for f in fields
        )
        return has_part or bool(reads & dates) or any(read.table in calendars for read in reads)

    def _only_days(self) -> tuple[Filter, ...]:
        """Returns the filters that say which days a daily series has."""
        return tuple(
            each
            for each in (self._intent.filters if self._grain == "day" else ())
            if self._definitions.is_calendar(each.field) and each.field.name != "hour_of_day"
        )

    def _date_columns(self, part: Metric) -> Iterator[ColumnRef]:
        for node in own_columns(self._definitions.tree(self._time(part))):
            yield ColumnRef(node.table, node.name)

    def _time(self, part: Metric) -> str:
        return time_of(Compilation(self._wording), part, self._intent.dated_by)

    def _most_rows(self) -> int:
        return min(MAX_FILLED_ROWS, self._queries.scope.settings.guard.max_rows)

    def _start(self, day: date) -> date:
        """Returns the first day of the period that holds the day."""
        conventions = self._queries.view.conventions
        if day.year in (date.min.year, date.max.year):
            return day
        months = (conventions.fiscal_year_start or 1) - 1 if self._intent.fiscal else 0
        shift = periods.step("month", months)
        return periods.start_of(day - shift, self._grain, conventions.week_start) + shift

    def _count(self, span: Days) -> int:
        first, last = span
        step = periods.step(self._grain)
        if step.days:
            return (last - first) // DAY // step.days + 1
        months = (last.year - first.year) * 12 + last.month - first.month
        return months // (step.years * 12 + step.months) + 1


def _is_snapshot(metric: Metric) -> bool:
    """Whether it is a level that is known only on the dates that have rows."""
    level = metric.timing.level
    return level is not None and not (level.active or level.carries)


def _group_count(run: Run) -> int:
    plan, _, evidence = run
    positions = plan.positions("group")
    return len({repr([row[i] for i in positions]) for row in evidence.rows}) or 1


def _day(cell: object) -> date:
    return date.fromisoformat(str(cell)[:10])
