"""Takes a metric apart into sums and counts, so that each row's part in it can be written."""

from typing import Literal, NamedTuple

from sqlglot import exp

from steward.agent.compile.source import Source
from steward.agent.compile.spelling import grouped
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Filter, Measure
from steward.catalog.model import Metric

_WRAPPERS = exp.Paren | exp.Nullif | exp.Coalesce | exp.Cast | exp.Round


class Term(NamedTuple):
    metric: Metric  # which gives the table, the filter and the date
    function: Literal["sum", "count", "distinct"]
    argument: exp.Expr | None = None
    condition: exp.Expr | None = None
    factor: float = 1


class Fraction(NamedTuple):
    """The sum of some terms, over the sum of others. An amount has no bottom."""

    top: tuple[Term, ...]
    bottom: tuple[Term, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.top, *self.bottom)


def fraction_of(definitions: Definitions, metric: Metric) -> Fraction | None:
    """None for what cannot be built up from parts, such as a median."""
    return _fraction(definitions, metric, definitions.tree(metric.formula or metric.sql))


def _fraction(definitions: Definitions, metric: Metric, node: exp.Expr) -> Fraction | None:
    while isinstance(node, _WRAPPERS):
        node = node.this
    if metric.formula and isinstance(node, exp.Column):
        return fraction_of(definitions, definitions.metric(Measure(metric=node.name)))
    if not isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return _aggregate(definitions, metric, node)
    left, right = (_fraction(definitions, metric, side) for side in (node.left, node.right))
    number = next((float(n.to_py()) for n in (node.left, node.right) if n.is_number), None)
    sign = -1 if isinstance(node, exp.Sub) else 1
    if left and right and not (left.bottom or right.bottom) and not isinstance(node, exp.Mul):
        is_ratio = isinstance(node, exp.Div)
        return (
            Fraction(left.top, right.top)
            if is_ratio
            else Fraction(left.top + _times(right.top, sign))
        )
    other = left or right
    if not (other and number):
        return None
    if isinstance(node, exp.Mul) or (isinstance(node, exp.Div) and left):
        factor = number if isinstance(node, exp.Mul) else 1 / number
        return Fraction(_times(other.top, factor), other.bottom)
    if isinstance(node, exp.Add | exp.Sub) and right and right.bottom:  # such as 1 - a / b
        return Fraction(_times(right.bottom, number) + _times(right.top, sign), right.bottom)
    return None


def _aggregate(definitions: Definitions, metric: Metric, node: exp.Expr) -> Fraction | None:
    condition = None
    if isinstance(node, exp.Filter):
        node, condition = node.this, node.expression.this
    if isinstance(node, exp.CountIf) and condition is None:
        return Fraction((Term(metric, "count", None, node.this),))
    if not isinstance(node, exp.Sum | exp.Avg | exp.Count):
        return None
    argument, function = node.this, "count"
    if isinstance(argument, exp.Distinct):
        if not isinstance(node, exp.Count) or argument.expressions[1:]:
            return None
        argument, table = argument.expressions[0], definitions.table(metric.table or "")
        is_own = isinstance(argument, exp.Column) and argument.table == table.name
        function = "count" if is_own and table.key == (argument.name,) else "distinct"
    argument = None if isinstance(argument, exp.Star) else argument
    count = Term(metric, "distinct" if function == "distinct" else "count", argument, condition)
    if isinstance(node, exp.Count):
        return Fraction((count,))
    bottom = (count,) if isinstance(node, exp.Avg) else ()
    return Fraction((count._replace(function="sum"),), bottom)


def _times(terms: tuple[Term, ...], factor: float) -> tuple[Term, ...]:
    return tuple(term._replace(factor=term.factor * factor) for term in terms)


def row_part(source: Source, term: Term, filters: tuple[Filter, ...] = ()) -> exp.Expr:
    """What a row adds to the term. For a distinct count, the thing counted or NULL."""
    conditions = [source.fragment(term.metric.filter)] if term.metric.filter else []
    conditions += [source.bound(term.condition.copy())] if term.condition else []
    conditions += map(source.condition, filters)
    is_sum = term.function == "sum"
    value: exp.Expr = exp.convert(1)
    if term.argument:
        # A count needs no more of a bare column than a hash leaves of it.
        is_counted = not is_sum and isinstance(term.argument, exp.Column)
        argument = source.bound(term.argument.copy(), "identity" if is_counted else "value")
        conditions.append(exp.not_(grouped(argument.copy()).is_(exp.null())))
        value = value if term.function == "count" else argument
    if not conditions:
        return value
    case = exp.case().when(exp.and_(*conditions), exp.cast(value, "double") if is_sum else value)
    return case if term.function == "distinct" else case.else_(exp.convert(0))


def total(terms: tuple[Term, ...], parts: list[exp.Expr]) -> exp.Expr:
    """The parts, one for each term, times their factors and added up."""
    scaled = [
        p if t.factor == 1 else grouped(p) * t.factor for t, p in zip(terms, parts, strict=True)
    ]
    return exp.cast(sum(scaled[1:], scaled[0]), "double")
