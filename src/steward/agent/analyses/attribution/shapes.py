"""How a metric's segments make up its total."""

from typing import Literal, NamedTuple

from sqlglot import exp

from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Metric

_WRAPPERS = exp.Paren | exp.Nullif | exp.Coalesce | exp.Cast | exp.Round


class Shape(NamedTuple):
    # sum: they add up. distinct: they add up unless they share things. ratio: the total is their
    # mean, weighted by the denominator. other: as for a median, no rule leads to the total.
    kind: Literal["sum", "distinct", "ratio", "other"]
    weight: Metric | None = None  # a ratio's denominator

    @property
    def is_amount(self) -> bool:
        return self.kind in ("sum", "distinct")


def shape_of(definitions: Definitions, metric: Metric) -> Shape:
    if definitions.is_additive(metric):
        return Shape("sum")
    if _is_amount(definitions, metric):
        return Shape("distinct")
    weight = _weight(definitions, metric, definitions.tree(metric.formula or metric.sql))
    return Shape("ratio", weight) if weight else Shape("other")


def _weight(definitions: Definitions, metric: Metric, tree: exp.Expr) -> Metric | None:
    node = _core(tree)
    if isinstance(node, exp.Div):
        top, bottom = (_part(definitions, metric, _core(side)) for side in (node.left, node.right))
        return bottom if _is_amount(definitions, top) and _is_amount(definitions, bottom) else None
    if metric.formula and isinstance(node, exp.Column):
        return shape_of(definitions, definitions.metric(Measure(metric=node.name))).weight
    mean = node.this if isinstance(node, exp.Filter) else node
    if isinstance(mean, exp.Avg) and not isinstance(mean.this, exp.Distinct):
        counted = node.transform(lambda n: exp.Count(this=n.this) if isinstance(n, exp.Avg) else n)
        return _part(definitions, metric, counted)
    return None


def _core(node: exp.Expr) -> exp.Expr:
    """Without casts, guards against zero, and constants: none of them changes the weights."""
    if isinstance(node, _WRAPPERS):
        return _core(node.this)
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        if node.right.is_number:
            return _core(node.left)
        if node.left.is_number and not isinstance(node, exp.Div):
            return _core(node.right)
    return node


def _part(definitions: Definitions, metric: Metric, node: exp.Expr) -> Metric:
    key = "formula" if metric.formula else "sql"
    return metric.model_copy(update={key: node.sql(definitions.view.dialect)})


def _is_amount(definitions: Definitions, metric: Metric) -> bool:
    tree = _core(definitions.tree(metric.formula or metric.sql))
    if metric.formula and isinstance(tree, exp.Column):
        return _is_amount(definitions, definitions.metric(Measure(metric=tree.name)))
    return not tree.is_number and definitions.is_amount(_part(definitions, metric, tree))
