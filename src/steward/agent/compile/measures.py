"""The expression for each measure: now, in the period compared with, and as a share."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.layout import Layout
from steward.agent.compile.spelling import grouped
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Filter, Intent, Measure, Period, Span
from steward.agent.tasks.periods import earlier
from steward.catalog.model import Metric

WEEKS_IN = {"year": 52, "quarter": 13, "month": 4}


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
        def aggregate(metric: Metric, rows: Rows) -> exp.Expr:
            return self._layout.aggregate(metric, rows, self._groups, "values")

        return self._formula(measure, aggregate, self._intent.filters)

    def previous(self, measure: Measure) -> exp.Expr:
        lag = lag_of(self._intent) if self._intent.grain else None

        def aggregate(metric: Metric, rows: Rows) -> exp.Expr:
            before = replace(rows, period=compared_period(self._intent))
            return self._layout.aggregate(metric, before, self._groups, "before", lag)

        return self._formula(measure, aggregate, self._intent.filters)

    def total(self, measure: Measure) -> exp.Expr:
        """Counted afresh, since distinct counts do not add up."""
        intent = self._intent
        of_periods = not intent.groups and not intent.filters
        groups = [] if of_periods else [group for group in self._groups if group.field is None]

        def aggregate(metric: Metric, rows: Rows) -> exp.Expr:
            return self._layout.aggregate(metric, rows, groups, "total")

        return self._formula(
            measure, aggregate, total_filters(self._compilation.definitions, intent)
        )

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

    def _formula(
        self,
        measure: Measure,
        aggregate: Callable[[Metric, Rows], exp.Expr],
        filters: Sequence[Filter],
    ) -> exp.Expr:
        definitions = self._compilation.definitions
        rows = self.rows(measure, filters)
        is_apart = len(set(rows.values())) > 1
        amounts: list[exp.Expr] = []

        def expand(metric: Metric) -> exp.Expr:
            if not metric.formula:
                node = aggregate(metric, rows[metric.name])
                if self._compilation.is_suppressed or not (
                    is_apart and definitions.is_amount(metric)
                ):
                    return node
                # A group that one block lacks has none of that amount, not an unknown amount.
                amounts.append(node.copy())
                return or_zero(node)
            tree = exp.paren(definitions.tree(metric.formula), copy=False)
            for division in reversed(list(tree.find_all(exp.Div))):
                division.replace(divided(division.left, division.right))
            for name in list(tree.find_all(exp.Column)):
                name.replace(grouped(expand(definitions.metric(Measure(metric=name.name)))))
            return tree.unnest()

        formula = expand(definitions.metric(measure))
        if len(amounts) < len(rows):
            return formula
        any_rows = exp.or_(*(exp.not_(amount.is_(exp.null())) for amount in amounts))
        return exp.case().when(any_rows, formula)
