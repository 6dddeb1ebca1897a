"""Makes the catalog's arithmetic mean the same in every dialect."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from steward.catalog.view import CatalogView

_NO_NUMBERS = ("timestamp", "instant", "other")
IsAmount = Callable[[exp.Expr], bool]


def with_safe_arithmetic(tree: exp.Expr, view: CatalogView) -> exp.Expr:
    """Returns a fragment that has no value where it divides by zero, and whose sums add up.

    It changes the tree in place.
    """
    for division in reversed(list(tree.find_all(exp.Div, exp.IntDiv, exp.Mod))):
        if view.dialect == "postgres" and _would_truncate(division):
            # A cast would do for numbers, but not for an interval.
            exact = exp.Mul(this=division.left, expression=exp.Literal.number("1.0"))
            division.set("this", exact)
        if _may_be_zero(bottom := division.right.unnest()):
            division.set("expression", exp.Nullif(this=bottom, expression=exp.convert(0)))
    return _with_empty_parts_as_zero(tree, lambda node: _is_sum(node, view))


def _with_empty_parts_as_zero(tree: exp.Expr, is_amount: IsAmount) -> exp.Expr:
    """Returns the tree with each sum of amounts empty only where all of its parts are.

    It changes the tree in place.
    """
    if isinstance(tree, exp.Query | exp.AggFunc):
        return tree
    parts = list(_summands(tree))
    amounts = [part for part in parts if is_amount(part) and not part.find(exp.Coalesce)]
    if len(parts) < 2 or not amounts or not all(map(is_amount, parts)):
        for child in list(tree.iter_expressions()):
            if (changed := _with_empty_parts_as_zero(child, is_amount)) is not child:
                child.replace(changed)
        return tree
    first, *others = (part.copy() for part in parts)
    has_any = exp.not_(exp.Coalesce(this=first, expressions=others).is_(exp.null()))
    for part in amounts:
        part.replace(exp.Coalesce(this=part.copy(), expressions=[exp.convert(0)]))
    return exp.case().when(has_any, tree.copy())


def _summands(node: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(inner := node.unnest(), exp.Add | exp.Sub):
        yield from _summands(inner.left)
        yield from _summands(inner.right)
    else:
        yield node


def _without_constants(node: exp.Expr) -> exp.Expr:
    """Returns the `x` of `2 * x / 100`."""
    node = node.unnest()
    if isinstance(node, exp.Mul | exp.Div) and node.right.is_number:
        return _without_constants(node.left)
    if isinstance(node, exp.Mul) and node.left.is_number:
        return _without_constants(node.right)
    return node


def _is_sum(node: exp.Expr, view: CatalogView) -> bool:
    node = _without_constants(node)
    if isinstance(node, exp.Filter | exp.Cast | exp.Round | exp.Coalesce):
        return _is_sum(node.this, view)
    if isinstance(node, exp.Sum):  # a sum of intervals has no zero to take
        return not any(_is_interval(each, view) for each in node.walk())
    return isinstance(node, exp.Count | exp.CountIf)


def _is_interval(node: exp.Expr, view: CatalogView) -> bool:
    if isinstance(node, exp.Column) and isinstance(node.parent, exp.Sum | exp.Sub):
        column = view.column(node.table, node.name)
        is_taken_apart = node.find_ancestor(exp.Extract, exp.Predicate)
        return not is_taken_apart and bool(column and column.kind in _NO_NUMBERS)
    return False


def _may_be_zero(node: exp.Expr) -> bool:
    if node.is_number:
        return not node.to_py()
    return not (isinstance(node, exp.Nullif) and node.expression.sql() in ("0", "0.0"))


def _would_truncate(division: exp.Binary) -> bool:
    """`age / 10 * 10` makes bands, and is meant to. A ratio or a metric never is."""
    if not isinstance(division, exp.Div) or _is_real(division.left) or _is_real(division.right):
        return False
    if division.find_ancestor(exp.Predicate, exp.Floor) and division.right.is_number:
        return False
    is_in_metric = division.find(exp.AggFunc) or division.find_ancestor(exp.AggFunc)
    return bool(is_in_metric) or not division.right.is_number


def _is_real(node: exp.Expr) -> bool:
    node = node.unnest()
    if isinstance(node, exp.Mul | exp.Div | exp.Add | exp.Sub):
        return _is_real(node.left) or _is_real(node.right)
    if isinstance(node, exp.Cast):
        return node.to.this in exp.DataType.REAL_TYPES
    return isinstance(node, exp.Avg) or (node.is_number and not node.is_int)
