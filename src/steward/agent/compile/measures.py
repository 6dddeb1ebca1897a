"""The expression for each measure: now, in the period compared with, and as a share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows, follows_period, rows_of, taken_in
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.formula_times.cohorts import with_one_cohort
from steward.agent.compile.formula_times.moments import (
    Reading,
    note_reading,
    reading_before,
    reading_of,
)
from steward.agent.compile.formulas import Formula
from steward.agent.compile.layout import Layout
from steward.agent.compile.populations.snapshots import (
    check_every_period,
    has_no_snapshot,
    in_known_periods,
    unknown_set,
    where_known,
)
from steward.agent.compile.roster import measures_met_by_zero
from steward.agent.compile.spelling import grouped
from steward.agent.compile.windows.averages import Mean, Series, blank_of
from steward.agent.compile.windows.days import sql_earlier
from steward.agent.compile.windows.known import known_periods
from steward.agent.compile.windows.steps import date_literal
from steward.agent.scope.definitions import Definitions
from steward.agent.scope.over_time import is_snapshot
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Filter, Intent, Measure
from steward.agent.tasks.periods import Period, Span, earlier
from steward.catalog.model import Metric

WEEKS_IN = {"year": 52, "quarter": 13, "month": 4}
_ASKED_TIMING = ("trailing", "moving_average", "average_per")


def lag_of(intent: Intent) -> Span | None:
    """How far back the compared period lies. Weeks are compared with whole weeks."""
    shift = intent.compare
    if not isinstance(shift, Span):
        return None
    if intent.grain == "week" and shift.unit in WEEKS_IN:
        return Span(unit="week", count=WEEKS_IN[shift.unit] * shift.count)
    return shift


def compared_period(intent: Intent) -> Period | None:
    if isinstance(intent.compare, Period):
        return intent.compare
    lag = lag_of(intent)
    return earlier(intent.period, lag) if lag and intent.period else None


def total_filters(definitions: Definitions, intent: Intent) -> list[Filter]:
    """Those that also limit the total of a share: all but the one whose share is asked for."""
    if not intent.groups:
        return list(intent.filters[1:])
    return [
        condition
        for condition in intent.filters
        if condition.negated or not any(definitions.same(condition.field, g) for g in intent.groups)
    ]


class _Place(NamedTuple):
    """Which of a measure's figures is wanted."""

    wish: str  # for the name of its block
    groups: Sequence[Group]
    filters: Sequence[Filter]
    period: Period | None = None  # instead of the question's
    lag: Span | None = None


class Measures:
    def __init__(
        self, compilation: Compilation, intent: Intent, groups: Sequence[Group], layout: Layout
    ):
        self._compilation, self._intent, self._groups, self._layout = (
            compilation,
            intent,
            groups,
            layout,
        )
        self._readings: dict[tuple[Measure, Period | None], Reading | None] = {}

    def value(self, measure: Measure) -> exp.Expr:
        intent, wording = self._intent, self._compilation.wording
        parts = self._compilation.definitions.aggregates(measure)
        is_share_of_periods = intent.share and not (intent.groups or intent.filters)
        if is_share_of_periods and any(part.timing.spans_periods for part in parts):
            raise NotUnderstood(wording.say("periods_do_not_add_up", name=wording.measure(measure)))
        if intent.running:
            check_every_period(
                self._compilation, intent, self.rows(measure, intent.filters).values()
            )
        self._check_snapshot_is_tested(measure)
        value = self._figure(measure, _Place("values", self._groups, self._intent.filters))
        if not self._may_have_left(measure):
            return value
        return exp.Coalesce(this=value, expressions=[grouped(self.previous(measure)) * 0])

    def previous(self, measure: Measure) -> exp.Expr:
        intent = self._intent
        lag = lag_of(intent) if intent.grain else None
        place = _Place("before", self._groups, intent.filters, compared_period(intent), lag)
        return self._figure(measure, place)

    def total(self, measure: Measure) -> exp.Expr:
        """Counted afresh, since distinct counts do not add up."""
        intent = self._intent
        of_periods = not intent.groups and not intent.filters
        groups = [] if of_periods else [group for group in self._groups if group.field is None]
        filters = total_filters(self._compilation.definitions, intent)
        return self._figure(measure, _Place("total", groups, filters))

    def is_absent(self, measure: Measure) -> exp.Expr:
        """Whether the group has none of the measure's rows in the other period."""
        rows = next(iter(self.rows(measure, self._intent.filters).values()))
        other = replace(rows, period=self._intent.absent_in)
        count = Metric(name="rows", sql="COUNT(*)")
        # With a lag, even of nothing, its groups add no rows to the result.
        lag = Span(unit="day", count=0)
        return self._layout.aggregate(count, other, self._groups, "later", lag).is_(exp.null())

    def rows(self, measure: Measure, filters: Sequence[Filter]) -> dict[str, Rows]:
        return {
            metric.name: rows_of(self._compilation, self._intent, measure, metric, filters)
            for metric in self._compilation.definitions.aggregates(measure)
        }

    def lacks_snapshot(self, measure: Measure) -> bool:
        """Whether either of the compared periods has none of the measure, or of one of its sets."""
        compilation, intent = self._compilation, self._intent
        every = self.rows(measure, intent.filters).values()
        if self._is_pending(measure):
            return True
        for period in (intent.period, compared_period(intent)):
            when = Intent(period=period, zone=intent.zone)
            if not intent.dated_by and has_no_snapshot(compilation, measure, when):
                return True
            if any(unknown_set(compilation, when, replace(rows, period=period)) for rows in every):
                return True
        return False

    def _may_have_left(self, measure: Measure) -> bool:
        """Whether rows that only the earlier of two snapshots has mean a fall to zero."""
        compilation, intent = self._compilation, self._intent
        if not (intent.compare and (intent.filters or measure.filters)) or self._groups:
            return False
        definitions = compilation.definitions
        return (
            all(map(is_snapshot, definitions.aggregates(measure)))
            and definitions.is_amount(definitions.metric(measure))
            and self._may_fill(measure)
            and not self.lacks_snapshot(measure)
        )

    def _reading(self, measure: Measure, period: Period | None) -> Reading | None:
        if (measure, period) not in self._readings:
            rows = self.rows(measure, self._intent.filters)
            found = reading_of(self._compilation, self._intent, measure, rows, period)
            self._readings[measure, period] = found
        return self._readings[measure, period]

    def _is_pending(self, measure: Measure) -> bool:
        reading = self._reading(measure, self._intent.period)
        return bool(reading and reading.is_pending)

    def _reading_at(self, measure: Measure, place: _Place) -> Reading | None:
        """A period that is cut short is compared with one that is cut alike."""
        asked, back = place.period or self._intent.period, lag_of(self._intent)
        now = self._reading(measure, self._intent.period)
        if place.period and back and now and not now.is_pending:
            reading: Reading | None = reading_before(now, back)
        else:
            reading = self._reading(measure, asked)
        if reading:
            note_reading(self._compilation, measure, asked, reading, is_earlier=bool(place.period))
        return reading

    def _check_snapshot_is_tested(self, measure: Measure) -> None:
        """Without a snapshot every group would count as 0, and so pass "under 500"."""
        intent, wording = self._intent, self._compilation.wording
        is_met_by_zero = measure in measures_met_by_zero(self._compilation.definitions, intent)
        if not (is_met_by_zero and intent.groups) or intent.grain or intent.dated_by:
            return
        when = Intent(period=intent.period, zone=intent.zone)
        if has_no_snapshot(self._compilation, measure, when) or self._is_pending(measure):
            raise AskBack(wording.say("set_no_snapshot", name=wording.measure(measure)))

    def _figure(self, measure: Measure, place: _Place) -> exp.Expr:
        definitions, wording = self._compilation.definitions, self._compilation.wording
        plain = measure.model_copy(update=dict.fromkeys(_ASKED_TIMING))
        if measure.trailing and any(p.timing.spans_periods for p in definitions.aggregates(plain)):
            raise NotUnderstood(wording.say("window_of_level", name=wording.measure(plain)))
        if measure.moving_average or measure.average_per:
            return self._mean(measure, place)
        rows, reading = self.rows(measure, place.filters), self._reading_at(measure, place)
        rows = with_one_cohort(self._compilation, self._intent, measure, rows)
        if period := reading.period if reading else place.period:
            rows = {name: replace(each, period=period) for name, each in rows.items()}

        parts = {
            part.name: self._layout.aggregate(
                part, rows[part.name], place.groups, place.wish, place.lag
            )
            for part in definitions.aggregates(measure)
        }
        for part in () if place.groups else definitions.aggregates(measure):
            # With no groups, SQL counts 0 even at a time of which the data says nothing.
            is_count = definitions.function(part) in ("count", "distinct")
            may_be_unknown = is_count and (part.timing.level or part.timing.offsets)
            if may_be_unknown and self._zero(measure, part, rows[part.name], place) is None:
                parts[part.name] = exp.Nullif(this=parts[part.name], expression=exp.convert(0))
        formula = Formula(
            self._compilation,
            parts,
            zero_for=lambda metric: self._zero(measure, metric, rows[metric.name], place),
            is_apart=len(set(rows.values())) > 1,
            fills=self._may_fill(measure),
        )
        figure = formula.of(definitions.metric(measure))
        return exp.case().when(exp.false(), figure) if reading and reading.is_pending else figure

    def _zero(self, measure: Measure, metric: Metric, rows: Rows, place: _Place) -> exp.Expr | None:
        """Returns what a formula takes for an amount without rows, or None if that is unknown."""
        compilation, level = self._compilation, rows.timing.level
        if compilation.is_suppressed or not compilation.definitions.is_amount(metric):
            return None
        is_split = place.filters or rows.filter or any(group.field for group in place.groups)
        if level and not (level.active or is_split):
            return None  # no snapshot was taken then
        time = next((group for group in place.groups if group.field is None), None)
        intent, grain = self._intent, self._intent.grain if time else None
        # Within the table's dates too, a period may have no snapshot.
        may_lack = is_snapshot(metric) and compilation.fetch and not intent.dated_by
        when = Intent(period=rows.period, grain=grain, fiscal=intent.fiscal, zone=intent.zone)
        known = Period() if may_lack else known_periods(compilation, intent, rows, grain)
        if known is None:
            return None
        if time is None:
            if may_lack and has_no_snapshot(compilation, measure, when):
                return None
            whole = self._intent.model_copy(update={"grain": None})
            return None if unknown_set(compilation, whole, rows) else exp.convert(0)
        period = self._layout.key(time)
        period = sql_earlier(period, place.lag) if place.lag else period
        limits: list[exp.Expr] = [period >= date_literal(known.start)] if known.start else []
        limits += [period <= date_literal(known.end)] if known.end else []
        if may_lack:
            limits += in_known_periods(compilation, measure, when, period)
        limits += where_known(compilation, self._intent, rows, period)
        return exp.case().when(exp.and_(*limits), exp.convert(0)) if limits else exp.convert(0)

    def _may_fill(self, measure: Measure) -> bool:
        """Not where a group may lack the measure's rows only because they are hidden."""
        compilation, definitions = self._compilation, self._compilation.definitions
        if compilation.is_suppressed or compilation.hides_rows:
            return False
        tables = {t for each in (measure, *self._intent.measures) for t in definitions.tables(each)}
        sees_all_rows = definitions.view.visibility.sees_all_rows
        return len(tables) == 1 or all(map(sees_all_rows, definitions.tables(measure)))

    def _mean(self, measure: Measure, place: _Place) -> exp.Expr:
        """The mean is of the measure's own figures, so a ratio's is the mean of the ratios."""
        compilation, definitions = self._compilation, self._compilation.definitions
        outer = "average_per" if measure.average_per else "moving_average"
        base = measure.model_copy(update={outer: None})
        metric, parts = definitions.metric(base), definitions.aggregates(base)
        filters = tuple(place.filters)
        if measure.average_per == "day" and any(map(follows_period, filters)):
            # The set is that of the period asked about, and not of each day in the average.
            if self._intent.grain:
                raise NotUnderstood(compilation.wording.say("set_one_period"))
            filters = tuple(taken_in(f, place.period or self._intent.period) for f in filters)
        found = self.rows(measure, filters).values()
        rows, *others = (replace(each, period=place.period or each.period) for each in found)

        def query(aggregates: Mapping[str, Metric]) -> exp.Select:
            [alias] = aggregates

            def figures(intent: Intent, groups: Sequence[Group]) -> exp.Select:
                intent = intent.model_copy(update={"filters": filters, "measures": (base,)})
                layout = Layout(compilation, intent, groups, flat=False)
                measures = Measures(compilation, intent, groups, layout)
                check_every_period(compilation, intent, measures.rows(base, filters).values())
                value = measures.value(base)
                columns = {group.alias: layout.key(group) for group in groups} | {alias: value}
                return layout.select([layout.named(n, name) for name, n in columns.items()], [])

            series = Series(figures, {alias: blank_of(definitions, metric, parts)})
            mean = Mean(compilation, self._intent, rows, place.groups, series, others)
            mean.check_rows(filter(None, (part.grain for part in parts)), measure)
            if measure.average_per:
                return mean.per(measure.average_per)
            assert measure.moving_average
            return mean.moving(measure.moving_average)

        wish = f"average_{place.wish}"
        return self._layout.computed(metric, (measure, rows), query, place.groups, wish, place.lag)
