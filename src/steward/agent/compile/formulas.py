"""Writes a metric out over its aggregates, and settles what a part without rows counts as."""

from collections.abc import Callable, Mapping

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.spelling import grouped
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Metric


def divided(top: exp.Expr, bottom: exp.Expr) -> exp.Expr:
    """Never a whole-number division, and NULL instead of an error for zero."""
    if not bottom.is_number:
        bottom = exp.Nullif(this=bottom.unnest(), expression=exp.convert(0))
    return exp.Div(this=grouped(top), expression=bottom, typed=False)


def or_zero(node: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=node, expressions=[exp.convert(0)])


class Formula:
    """`parts` has each aggregate's expression by its name. They are `apart` in several blocks."""

    def __init__(
        self,
        compilation: Compilation,
        parts: Mapping[str, exp.Expr],
        *,
        zero_for: Callable[[Metric], exp.Expr | None],
        is_apart: bool,
        fills: bool,
    ) -> None:
        self._definitions, self._parts = compilation.definitions, parts
        self._zero_for, self._is_apart, self._fills = zero_for, is_apart, fills
        self._zeroed: set[str] = set()

    def of(self, metric: Metric) -> exp.Expr:
        formula = self._expanded(metric, is_term=False)
        if self._zeroed == self._parts.keys():  # with no rows at all, there is no figure
            has_rows = (exp.not_(part.is_(exp.null())) for part in self._parts.values())
            formula = exp.case().when(exp.or_(*has_rows), formula)
        return self._filled(metric, formula)

    def _expanded(self, metric: Metric, *, is_term: bool) -> exp.Expr:
        """`is_term` says that the metric is added to another, or taken from one."""
        if not metric.formula:
            node = self._parts[metric.name].copy()
            may_lack = (self._is_apart or is_term) and metric.fill is None
            zero = self._zero_for(metric) if may_lack else None
            if zero is None:
                return node
            self._zeroed.add(metric.name)
            return exp.Coalesce(this=node, expressions=[zero])
        tree = exp.paren(self._definitions.tree(metric.formula), copy=False)
        for division in reversed(list(tree.find_all(exp.Div))):
            division.replace(divided(division.left, division.right))
        for name in list(tree.find_all(exp.Column)):
            part = self._definitions.metric(Measure(metric=name.name))
            node = self._expanded(part, is_term=is_term or _is_term(name))
            name.replace(grouped(self._filled(part, node)))
        return tree.unnest()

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
