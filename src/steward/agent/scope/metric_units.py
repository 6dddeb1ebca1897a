"""Works out a metric's unit from its columns, and gives its figure in whole units."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from math import prod

from sqlglot import exp

from steward.catalog.model import Metric
from steward.catalog.units import UnitOfMeasure, converted, name_words_for, unit_named
from steward.catalog.view import CatalogView
from steward.catalog.words import name_words

PLAIN = UnitOfMeasure("", "number")  # a number of which nothing is known
_COUNT = UnitOfMeasure("count", "number")
_KEEPS_UNIT = (
    *(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median, exp.Quantile, exp.AnyValue, exp.ArgMax),
    *(exp.ArgMin, exp.Stddev, exp.StddevPop, exp.StddevSamp, exp.Abs, exp.Neg, exp.Round),
    *(exp.Floor, exp.Ceil, exp.Cast, exp.Paren, exp.Filter, exp.Nullif, exp.Ordered),
)
UnitOf = Callable[[exp.Column], UnitOfMeasure | None]


class MetricUnits:
    """A metric that this returns names in `unit` the unit of its figure, if that is known."""

    def __init__(self, view: CatalogView, tree: Callable[[str | None], exp.Expr]) -> None:
        self._view, self._tree = view, tree
        self._done: dict[Metric, tuple[Metric, Decimal]] = {}

    def in_whole_units(self, metric: Metric) -> Metric:
        """Returns a metric in cents as one in whole currency, and likewise for other scales."""
        return self._scaled(metric)[0]

    def in_unit(self, metric: Metric, name: str) -> Metric | None:
        """Returns a metric that is in whole units in another unit. None if it has no such."""
        own, wanted = unit_named(metric.unit), unit_named(name)
        if not (own and wanted and own.is_physical and own.kind == wanted.kind):
            return None
        if own == wanted:
            return metric
        if metric.timing.conversion:  # its figure comes from another metric's SQL
            return None
        key = "formula" if metric.formula else "sql"
        tree = times(self._tree(getattr(metric, key)), own.size / wanted.size)
        update = {key: tree.sql(self._view.dialect), "unit": wanted.name, "is_rescaled": True}
        for bound in ("min", "max", "fill"):
            value = getattr(metric, bound)
            update[bound] = value and float(converted(value, own.size, wanted.size))
        return metric.model_copy(update=update)

    def _scaled(self, metric: Metric) -> tuple[Metric, Decimal]:
        """Also returns the factor between the metric as it is written and its figure."""
        if metric not in self._done:
            self._done[metric] = (self._formula if metric.formula else self._aggregate)(metric)
        return self._done[metric]

    def _aggregate(self, metric: Metric) -> tuple[Metric, Decimal]:
        tree, declared = self._tree(metric.sql), unit_named(metric.unit)
        has_one_column = len(set(tree.find_all(exp.Column))) == 1

        def unit_of(node: exp.Column) -> UnitOfMeasure | None:
            column = self._view.column(node.table, node.name)
            own = unit_named(column.unit) if column else None
            return own or (declared if has_one_column else None) or PLAIN

        found = _unit(tree, unit_of, metric.format == "currency")
        if not metric.unit:
            return self._with_unit(metric, tree, found)
        # `sum(cents) / 100` is in whole currency already, whatever its entry says.
        is_done = declared and found and found == declared.whole() and _has_constant_factor(tree)
        return self._with_unit(metric, tree, found if is_done else declared)

    def _formula(self, metric: Metric) -> tuple[Metric, Decimal]:
        tree, declared = self._tree(metric.formula), unit_named(metric.unit)
        written = (self._view.metric(name) for name in metric.parts)
        parts = {part.name: self._scaled(part) for part in written if part}

        def unit_of(node: exp.Column) -> UnitOfMeasure | None:
            part = parts[node.name][0]
            is_count = isinstance(self._tree(part.sql), exp.Count)
            return unit_named(part.unit) or (_COUNT if is_count else PLAIN)

        is_scaled = any(factor != 1 for _, factor in parts.values())
        factor = Decimal(1)
        if is_scaled:
            tree = exp.paren(tree, copy=False)
            factor = _undo_own_scaling(tree, {name: f for name, (_, f) in parts.items()}, unit_of)
            tree = tree.this.pop()
            metric = metric.model_copy(update={"formula": tree.sql(self._view.dialect)})
        if not metric.unit:
            unit = _unit(tree, unit_of, metric.format == "currency")
        else:
            unit = declared.whole() if declared and is_scaled else declared
        metric, own_factor = self._with_unit(metric, tree, unit)
        return metric, factor * own_factor

    def _with_unit(
        self, metric: Metric, tree: exp.Expr, unit: UnitOfMeasure | None
    ) -> tuple[Metric, Decimal]:
        is_percent = metric.format == "percent"
        if unit is None or unit.kind == "number" or (is_percent and unit.kind != "ratio"):
            return metric, Decimal(1)
        # A percentage that nobody has declared stays the number that its column holds.
        is_share = is_percent or bool(metric.unit)
        update: dict[str, object] = {}
        size = unit.size if unit.is_scaled or (unit.kind == "ratio" and is_share) else Decimal(1)
        if size != 1:
            key = "formula" if metric.formula else "sql"
            update[key] = times(tree, size).sql(self._view.dialect)
            update["is_rescaled"] = True
            for bound in ("min", "max") if not metric.unit and unit.is_scaled else ():
                value = getattr(metric, bound)
                update[bound] = value and converted(value, size, Decimal(1))
            unit = unit.whole()
        if metric.format == "number" and unit.kind == "money":
            update["format"] = "currency"
        if metric.format == "number" and unit.name == "fraction":
            update["format"] = "percent"
        return metric.model_copy(update={**update, "unit": unit.name}), size


def times(tree: exp.Expr, size: Decimal) -> exp.Expr:
    operand = exp.paren(tree) if isinstance(tree, exp.Binary) else tree.copy()
    if size > 1:
        return exp.Mul(this=operand, expression=exp.Literal.number(_digits(size)))
    divisor = _digits(1 / size)
    divisor = divisor if "." in divisor else f"{divisor}.0"
    return exp.Div(this=operand, expression=exp.Literal.number(divisor), typed=True)


def _digits(number: Decimal) -> str:
    return f"{round(number, 12).normalize():f}"


def _has_constant_factor(tree: exp.Expr) -> bool:
    return any(node.is_number for p in tree.find_all(exp.Mul, exp.Div) for node, _ in _factors(p))


def _factors(node: exp.Expr, power: int = 1) -> Iterator[tuple[exp.Expr, int]]:
    """Yields the factors of a product, each with 1 if it multiplies and -1 if it divides."""
    while isinstance(node, exp.Paren | exp.Cast | exp.Nullif):
        node = node.this
    if isinstance(node, exp.Mul | exp.Div):
        yield from _factors(node.left, power)
        yield from _factors(node.right, -power if isinstance(node, exp.Div) else power)
    else:
        yield node, power


def _converts(constant: Decimal, power: int, size: Decimal) -> bool:
    """Whether a constant takes a number in units of that size to whole ones, as / 100 does."""
    if size == 1 or not constant:
        return False
    if (power < 0) == (size < 1):  # / 1200 also makes a year's cents a month's dollars
        return constant % max(size, 1 / size) == 0
    return constant**power == size


def _unit(node: exp.Expr, unit_of: UnitOf, is_money: bool) -> UnitOfMeasure | None:
    """Returns the unit of an expression, or None if it cannot be told for certain."""
    if isinstance(node, exp.Column):
        return unit_of(node)
    if isinstance(node, exp.Count | exp.CountIf):
        return _COUNT
    if isinstance(node, exp.WithinGroup):
        return _unit(node.expression.expressions[0], unit_of, is_money)
    if isinstance(node, _KEEPS_UNIT):
        return _unit(node.this, unit_of, is_money)
    if isinstance(node, exp.Mul | exp.Div):
        return _unit_of_product(node, unit_of, is_money)
    terms = (term for term in _terms(node) if term.find(exp.Column, exp.Count))
    units = {_unit(term, unit_of, is_money) for term in terms}
    return units.pop() if len(units) == 1 else None


def _terms(node: exp.Expr) -> list[exp.Expr]:
    """Returns the operands that must share a unit, such as the branches of a CASE."""
    terms: list[exp.Expr | None] = []
    if isinstance(node, exp.Add | exp.Sub):
        terms = [node.left, node.right]
    elif isinstance(node, exp.Coalesce | exp.Greatest | exp.Least | exp.Distinct):
        terms = [node.this, *node.expressions]
    elif isinstance(node, exp.Case):
        terms = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    elif isinstance(node, exp.If):
        terms = [node.args["true"], node.args.get("false")]
    return [term for term in terms if term]


def _unit_of_product(node: exp.Expr, unit_of: UnitOf, is_money: bool) -> UnitOfMeasure | None:
    factors = list(_factors(node))
    constants = [(Decimal(str(f.to_py())), power) for f, power in factors if f.is_number]
    units, pieces = [], 0
    for factor, power in factors:
        if not factor.is_number:
            unit = _unit(factor, unit_of, is_money)
            if unit is None:
                return None
            units.append((unit, power))
            if (unit, power) == (PLAIN, 1) and _counts_pieces(factor):
                pieces += 1
    has_constants = bool(constants)

    def whole_if_converted(unit: UnitOfMeasure) -> UnitOfMeasure:
        used = next((each for each in constants if _converts(*each, unit.size)), None)
        if used:
            constants.remove(used)
        return unit.whole() if used else unit

    amounts = [each for each in units if each[0].kind in ("money", "scale")]
    if not amounts:
        # Hours times a rate, or seconds / 60, are in another unit. An average or a quantity
        # keeps it.
        others = [each for each in units if each != (_COUNT, -1)]
        if pieces == 1 and any(unit.is_physical for unit, _ in others):
            others.remove((PLAIN, 1))
        if len(others) != 1 or others[0][1] < 0:
            return None
        unit = others[0][0]
        if unit.kind == "ratio" and whole_if_converted(unit) != unit and not constants:
            return unit.whole()
        return None if has_constants and unit.kind != "number" else unit
    if any(u.kind == "ratio" and whole_if_converted(u).size != 1 for u, _ in units):
        return None
    # An unknown divisor may be an amount too, or each row's own number of cents to the unit.
    is_by_row = node.find_ancestor(exp.AggFunc)
    if (PLAIN, -1) in units and (is_by_row or not is_money):
        return None
    if len(amounts) > 1 or amounts[0][1] < 0:
        return None
    unit = whole_if_converted(amounts[0][0])
    # Times what may be a rate of exchange, it need not be in its own currency any more.
    is_open = unit.kind == "money" and ((PLAIN, 1) in units or (PLAIN, -1) in units)
    return replace(unit, name="money", currencies=()) if is_open else unit


def _counts_pieces(node: exp.Expr) -> bool:
    """Whether it is a column with a name such as `quantity` or `qty_ordered`."""
    words = set(name_words(node.name)) if isinstance(node, exp.Column) else set()
    return bool(words & name_words_for("pieces")) and not words & name_words_for("per")


def _undo_own_scaling(node: exp.Expr, factors: dict[str, Decimal], unit_of: UnitOf) -> Decimal:
    """Takes the / 100 out of `revenue_cents / 100`, since its part is in whole units by now.

    Returns the factor between the expression as it was written and its value now.
    """
    if isinstance(node, exp.Column):
        return factors[node.name]
    if not isinstance(node, exp.Mul | exp.Div):
        operands = (each for each in node.iter_expressions() if each.find(exp.Column))
        found = {_undo_own_scaling(each, factors, unit_of) for each in list(operands)}
        return found.pop() if len(found) == 1 else Decimal(1)
    parts = list(_factors(node))
    constants = [(part, power) for part, power in parts if isinstance(part, exp.Literal)]
    named = [(part, power) for part, power in parts if part.find(exp.Column)]
    sizes = [_undo_own_scaling(part, factors, unit_of) ** power for part, power in named]

    def take(size: Decimal) -> tuple[exp.Literal, int] | None:
        for place, (literal, power) in enumerate(constants):
            if literal.is_number and _converts(Decimal(literal.name), power, size):
                return constants.pop(place)
        return None

    for part, _ in named:  # a percentage that is not scaled needs its own / 100
        if (unit := _unit(part, unit_of, False)) and unit.kind == "ratio":
            take(unit.size)
    total = prod(sizes, start=Decimal(1))
    for size in (total, *sizes):
        if total != 1 and (taken := take(size)):
            _replace_constant(taken[0], Decimal(taken[0].name) / size ** taken[1])
            total /= size
    return total


def _replace_constant(literal: exp.Literal, value: Decimal) -> None:
    parent = literal.parent
    if value == 1 and isinstance(parent, exp.Mul | exp.Div) and literal is parent.right:
        parent.replace(parent.left)
    else:
        literal.replace(exp.Literal.number(f"{value.normalize():f}"))
