"""A metric's figure at an earlier time, under the name of the period that looks back to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.days import (
    MOST_DAYS_IN,
    ONE_DAY,
    Days,
    sql_earlier,
    sql_later,
    times_in,
    whole_unit,
)
from steward.agent.compile.windows.spread import Ranges, Spread
from steward.agent.compile.windows.steps import (
    GroupedQuery,
    Steps,
    column_names,
    date_literal,
    field_groups,
    time_alias,
)
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Span, Unit
from steward.catalog.model import Metric

MAX_SEPARATE_PERIODS = 60  # that each take a query of their own
_MONTHLY = ("month", "quarter", "year")


class Offsetting:
    """Applies the outermost offset. `inner` compiles the metric without it."""

    def __init__(
        self,
        compilation: Compilation,
        intent: Intent,
        rows: Rows,
        groups: Sequence[Group],
        aggregates: Mapping[str, Metric],
        inner: GroupedQuery,
    ) -> None:
        self._compilation, self._intent, self._inner = compilation, intent, inner
        self._groups, self._aggregates = groups, aggregates
        *others, self._offset = rows.timing.offsets
        timing = rows.timing.model_copy(update={"offsets": tuple(others)})
        self._rows = replace(rows, timing=timing)
        self._is_level = bool(timing.level or timing.window)
        self._time = time_alias(groups)
        self._grain = intent.grain if self._time else None
        self._row_grain = next(iter(aggregates.values())).grain
        self._days = Days(compilation, intent, rows)
        self._steps = Steps(compilation, column_names(groups, aggregates))
        period = rows.period or Period()
        self._start, self._length = period.start, period.length
        self._end = period.end or self._days.today
        if self._is_level:
            self._end = self._days.until_today(period)
        if timing.level and not timing.level.active and not (rows.period or self._grain):
            # "Now" is the latest snapshot, and so is what the offset counts back from.
            self._end = min(self._end, self._days.of_data()[1])

    def query(self) -> exp.Select:
        if self._offset.to_start_of:
            return self._at_start_of(self._offset.to_start_of)
        by, grain = self._span(), self._grain
        source = self._earlier(self._start, self._end, by)
        if self._is_level and self._offset.length and self._offset.length.unit == "period":
            source = self._whole(source, by)
        if grain is None:
            return self._figures(source, None)
        if times_in(by, grain):
            step = self._steps.add("earlier", self._figures(source, grain))
            return self._relabelled(step, sql_later(self._column(step), by))
        first = self._start or self._days.of_data()[0] + periods.step(by.unit, by.count)
        if grain == "day":  # the last few days of a month may all look back to one
            source = self._moved(self._start, self._end, by)
            days = self._days.listed(self._steps, first, self._end, grain)
            step = self._steps.add("earlier", self._figures(source, grain))
            return self._looked_up(step, days.step, days.start, sql_earlier(days.start, by))
        if self._rows.timing.spans_periods or self._rows.timing.offsets or self._rows.among:
            return self._each_apart(first, grain, by)
        return self._spread(first, grain, by, source)

    def _span(self) -> Span:
        length = self._offset.length
        assert length
        if length.unit != "period":
            return Span(**dict(length))
        if self._grain:
            return Span(unit=self._grain, count=length.count)
        if self._start is None:
            raise AskBack(self._compilation.wording.say("offset_needs_period"))
        one = self._length or periods.between(self._start, max(self._start, self._end)).length
        assert one
        return Span(unit=one.unit, count=one.count * length.count)

    def _moved(self, start: date | None, end: date, by: Span) -> Period:
        earlier = self._days.earlier
        return Period(start=start and earlier(start, by), end=earlier(end, by), length=self._length)

    def _earlier(self, start: date | None, end: date, by: Span) -> Period:
        """Days that end with their month look back to days that do too. A single day does not."""
        moved = self._moved(start, end, by)
        if by.unit in _MONTHLY and start != end and (end + DAY).day == 1:
            return moved.model_copy(update={"end": self._days.earlier(end + DAY, by) - DAY})
        return moved

    def _whole(self, source: Period, by: Span) -> Period:
        """A level opens at the close of the period before, however little of this one is over."""
        assert source.end and self._offset.length
        if self._grain:
            start = source.start and self._days.start_of(source.start, self._grain)
            return Period(start=start, end=self._days.end_of(source.end, self._grain))
        assert self._start
        rest = Span(unit=by.unit, count=by.count - by.count // self._offset.length.count)
        # A month's row holds its close, which is no opening for a period that starts inside it.
        start = self._days.start_of(self._start, self._row_grain or "day")
        end = self._days.earlier(start, rest) - DAY
        return source.model_copy(update={"start": min(source.start or end, end), "end": end})

    def _at_start_of(self, unit: Unit) -> exp.Select:
        """Reads the month or quarter with which the unit starts, or else its first day.

        What stands at a value on each day is read on the first day of the unit that holds the day
        that the period takes.
        """
        days, grain, level = self._days, self._grain, self._rows.timing.level
        lasts = level and (level.active or level.carries)
        daily = self._rows.timing.window or (level if lasts else None)
        size = grain or whole_unit(self._length)
        if daily or size not in _MONTHLY or MOST_DAYS_IN[size] > MOST_DAYS_IN[unit]:
            size = self._row_grain or "day"
        takes_last = daily is not None and daily.take != "first"
        if daily and daily.take == "average" and not (grain and times_in(Span(unit=unit), grain)):
            self._check_one_start(unit)
        if grain is None:
            start = days.start_of(self._end if takes_last else self._start or self._end, unit)
            return self._figures(Period(start=start, end=days.end_of(start, size)), None)
        first = self._start or days.of_data()[0]
        opening = days.start_of(days.start_of(first, grain), unit)
        source = Period(start=opening, end=days.end_of(days.start_of(self._end, unit), size))
        listed = days.listed(self._steps, first, self._end, grain)
        step = self._steps.add("earlier", self._figures(source, size))
        day = listed.last_day if takes_last else listed.first_day if daily else listed.start
        return self._looked_up(step, listed.step, listed.start, days.sql_start_of(day, unit))

    def _check_one_start(self, unit: Unit) -> None:
        """The days of an average must all look back to the same day."""
        wording, start = self._compilation.wording, self._start or self._end
        is_one = self._days.start_of(start, unit) == self._days.start_of(self._end, unit)
        if self._grain != "day" and (self._grain or not is_one):
            raise NotUnderstood(wording.say("offset_several_starts", unit=wording.say(unit)))

    def _spread(self, first: date, grain: Unit, by: Span, source: Period) -> exp.Select:
        """For a flow whose earlier periods are not those of the grain, as weeks a year back."""
        self._check_uncut(source, None)
        listed = self._days.listed(self._steps, first, self._end, grain)
        after = sql_earlier(listed.next_start, by)
        ranges = Ranges(listed, sql_earlier(listed.start, by), sql_earlier(after, ONE_DAY))
        rows = self._read(source)
        return Spread(self._steps, self._intent, rows, self._groups, self._aggregates).query(ranges)

    def _each_apart(self, first: date, grain: Unit, by: Span) -> exp.Select:
        """For the same case in a metric whose periods cannot be put together from days."""
        assert self._time
        steps, start = self._steps, self._days.start_of(first, grain)
        selects: list[exp.Select] = []
        while start <= self._end or not selects:
            if len(selects) == MAX_SEPARATE_PERIODS:
                limit = MAX_SEPARATE_PERIODS
                raise AskBack(self._compilation.wording.say("offset_too_many_periods", limit=limit))
            end = self._days.end_of(start, grain)
            source = self._earlier(max(start, first), min(end, self._end), by)
            step = steps.add("earlier", self._figures(source, None))
            selects.append(self._select(step, date_literal(start)))
            start = end + DAY
        step = steps.add(
            "looking_back", exp.union(*selects, distinct=False) if selects[1:] else selects[0]
        )
        return self._relabelled(step, self._column(step))

    def _read(self, period: Period) -> Rows:
        if self._row_grain and period.end:
            period = period.model_copy(
                update={"end": self._days.end_of(period.end, self._row_grain)}
            )
        self._compilation.days_read.append((self._rows.table, self._rows.time or "", period))
        return replace(self._rows, period=period)

    def _check_uncut(self, period: Period, grain: Unit | None) -> None:
        """A row that stands for a whole month cannot be given to some of its days."""
        unit, start = self._row_grain, period.start
        if not unit or self._is_level:
            return
        is_finer = grain and MOST_DAYS_IN[grain] < MOST_DAYS_IN[unit]
        if is_finer or (start and start != self._days.start_of(start, unit)):
            wording = self._compilation.wording
            raise NotUnderstood(wording.say("offset_needs_whole_rows", unit=wording.say(unit)))

    def _figures(self, period: Period, grain: Unit | None) -> exp.Select:
        self._check_uncut(period, grain)
        rows = self._read(period)
        intent = self._intent.model_copy(update={"period": rows.period, "grain": grain})
        groups = self._groups if grain else field_groups(self._groups)
        return self._inner(self._compilation, intent, rows, groups, self._aggregates)

    def _column(self, step: str) -> exp.Column:
        return self._steps.column(self._time or "", step)

    def _select(self, step: str, label: exp.Expr) -> exp.Select:
        columns = self._steps.columns(column_names(self._groups, self._aggregates), step)
        return self._steps.select(columns | {self._time or "": label}, step)

    def _relabelled(self, step: str, label: exp.Expr) -> exp.Select:
        return self._steps.before(self._select(step, label))

    def _looked_up(self, step: str, listed: str, label: exp.Expr, source: exp.Expr) -> exp.Select:
        on = self._column(step).eq(source)
        query = self._select(step, label).join(self._steps.table(listed), on=on, copy=False)
        return self._steps.before(query)
