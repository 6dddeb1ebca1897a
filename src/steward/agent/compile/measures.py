"""The expression for each measure: now, in the period compared with, and as a share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.layout import Layout
from steward.agent.compile.spelling import grouped
from steward.agent.compile.windows.averages import Mean, Series, blank_of
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Filter, Intent, Measure, Period, Span
from steward.agent.tasks.periods import earlier
from steward.catalog.model import Metric

WEEKS_IN = {"year": 52, "quarter": 13, "month": 4}
_ASKED_TIMING = ("trailing", "moving_average", "average_per")


def divided(top: exp.Expr, bottom: exp.Expr) -> exp.Expr:
    """Never a whole-number division, and NULL instead of an error for zero."""
    if not bottom.is_number:
        bottom = exp.Nullif(this=bottom.unnest(), expression=exp.convert(0))
    return exp.Div(this=grouped(top), expression=bottom, typed=False)


def or_zero(node: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=node, expressions=[exp.convert(0)])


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

    def value(self, measure: Measure) -> exp.Expr:
        return self._figure(measure, _Place("values", self._groups, self._intent.filters))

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

    def _figure(self, measure: Measure, place: _Place) -> exp.Expr:
        definitions, wording = self._compilation.definitions, self._compilation.wording
        plain = measure.model_copy(update=dict.fromkeys(_ASKED_TIMING))
        if measure.trailing and any(p.timing.spans_periods for p in definitions.aggregates(plain)):
            raise NotUnderstood(wording.say("window_of_level", name=wording.measure(plain)))
        if measure.moving_average or measure.average_per:
            return self._mean(measure, place)
        rows = self.rows(measure, place.filters)
        if place.period:
            rows = {name: replace(each, period=place.period) for name, each in rows.items()}

        def aggregate(metric: Metric) -> exp.Expr:
            own = rows[metric.name]
            return self._layout.aggregate(metric, own, place.groups, place.wish, place.lag)

        is_split = any(group.field for group in place.groups) or bool(place.filters)
        fills = self._may_fill(measure)
        formula = _Formula(self._compilation, rows, aggregate, is_split=is_split, fills=fills)
        return formula.of(definitions.metric(measure))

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
        rows = next(iter(self.rows(measure, place.filters).values()))
        rows = replace(rows, period=place.period or rows.period)

        def query(aggregates: Mapping[str, Metric]) -> exp.Select:
            [alias] = aggregates

            def figures(intent: Intent, groups: Sequence[Group]) -> exp.Select:
                intent = intent.model_copy(update={"filters": tuple(place.filters)})
                layout = Layout(compilation, intent, groups, flat=False)
                value = Measures(compilation, intent, groups, layout).value(base)
                columns = {group.alias: layout.key(group) for group in groups} | {alias: value}
                return layout.select([layout.named(n, name) for name, n in columns.items()], [])

            series = Series(figures, {alias: blank_of(definitions, metric, parts)})
            mean = Mean(compilation, self._intent, rows, place.groups, series)
            mean.check_rows(filter(None, (part.grain for part in parts)), measure)
            if measure.average_per:
                return mean.per(measure.average_per)
            assert measure.moving_average
            return mean.moving(measure.moving_average)

        wish = f"average_{place.wish}"
        return self._layout.computed(metric, (measure, rows), query, place.groups, wish, place.lag)


class _Formula:
    """Writes a metric out over its aggregates, and settles what a part without rows counts as."""

    def __init__(
        self,
        compilation: Compilation,
        rows: Mapping[str, Rows],
        aggregate: Callable[[Metric], exp.Expr],
        *,
        is_split: bool,
        fills: bool,
    ) -> None:
        self._compilation, self._definitions = compilation, compilation.definitions
        self._rows, self._aggregate, self._is_split = rows, aggregate, is_split
        self._fills = fills
        self._is_apart = len(set(rows.values())) > 1
        self._zeroed: dict[str, exp.Expr] = {}

    def of(self, metric: Metric) -> exp.Expr:
        formula = self._expanded(metric, is_term=False)
        if len(self._zeroed) == len(self._rows):  # with no rows at all, there is no figure
            has_rows = (exp.not_(part.is_(exp.null())) for part in self._zeroed.values())
            formula = exp.case().when(exp.or_(*has_rows), formula)
        return self._filled(metric, formula)

    def _expanded(self, metric: Metric, *, is_term: bool) -> exp.Expr:
        """`is_term` says that the metric is added to another, or taken from one."""
        if not metric.formula:
            node = self._aggregate(metric)
            if not ((self._is_apart or is_term) and self._is_none_zero(metric)):
                return node
            self._zeroed[metric.name] = node.copy()
            return or_zero(node)
        tree = exp.paren(self._definitions.tree(metric.formula), copy=False)
        for division in reversed(list(tree.find_all(exp.Div))):
            division.replace(divided(division.left, division.right))
        for name in list(tree.find_all(exp.Column)):
            part = self._definitions.metric(Measure(metric=name.name))
            node = self._expanded(part, is_term=is_term or _is_term(name))
            name.replace(grouped(self._filled(part, node)))
        return tree.unnest()

    def _is_none_zero(self, metric: Metric) -> bool:
        """Whether a group that lacks the metric has none of it, and not an unknown amount."""
        if self._compilation.is_suppressed or metric.fill is not None:
            return False
        level = self._rows[metric.name].timing.level
        if level and not level.active and not self._is_split:
            return False  # no snapshot was taken then
        return self._definitions.is_amount(metric)

    def _filled(self, metric: Metric, node: exp.Expr) -> exp.Expr:
        if metric.fill is None or not self._fills:
            return node
        fill = int(metric.fill) if metric.fill.is_integer() else metric.fill
        return exp.Coalesce(this=node, expressions=[exp.convert(fill)])


def _is_term(name: exp.Expr) -> bool:
    """Whether it is added or subtracted, as it is or times a constant."""
    parent = name.parent
    is_scaled = isinstance(parent, exp.Mul | exp.Div) and (
        parent.right.is_number or (isinstance(parent, exp.Mul) and parent.left.is_number)
    )
    if parent and (is_scaled or isinstance(parent, exp.Paren | exp.Neg)):
        return _is_term(parent)
    return isinstance(parent, exp.Add | exp.Sub)
