"""Whether a query could fail on some value.

An engine may evaluate the query's expressions before a row filter. If one can fail, the failure
would tell of a hidden row, so filtered tables are then sealed behind an optimisation barrier.
"""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp

from steward.policy.guard.copy import Cell
from steward.policy.guard.names import quote
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Reference
from steward.policy.guard.syntax.functions import called
from steward.policy.guard.syntax.printing import printer

_STRUCTURE = (
    *(exp.From, exp.Where, exp.Group, exp.Having, exp.Order, exp.Ordered, exp.Limit, exp.Offset),
    *(exp.Distinct, exp.TableAlias, exp.Alias, exp.Star, exp.Identifier, exp.Paren),
    *(exp.And, exp.Or, exp.Not, exp.Literal, exp.Null, exp.Boolean, exp.DataType),
)
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In)
_TESTS = (exp.Where, exp.Having, exp.Qualify, exp.Pivot)
_PLAIN_AGGREGATES = ("count", "min", "max", "sum", "avg")
_WIDENING = ("tinyint", "smallint", "int", "integer", "bigint")
_SUBQUERY = re.compile(r"\b(SELECT|VALUES|UNNEST)\b", re.IGNORECASE)
_TIMES = ("date", "timestamp", "instant")


def can_fail(nodes: Sequence[exp.Expr], found: Findings) -> bool:
    """A plain condition is applied as the table is read, and only other tests can come before it.

    One with a subquery becomes a join, below which an engine may move any expression.
    """
    conditions = [c.sql for reference in found.references for c in reference.copy.conditions]
    if not conditions:
        return False
    at_risk = nodes if any(map(_SUBQUERY.search, conditions)) else _in_tests(nodes)
    return not all(_is_harmless(node, found) for node in at_risk)


def hints(reference: Reference, found: Findings) -> tuple[str, ...]:
    """The WHERE's comparisons of this table's clear columns with constants.

    Repeated inside the barrier, they let the engine go on using indexes and partitions. Each is
    false for NULL, so it removes no row that an outer join would have kept.
    """
    select, node = reference.select, reference.node
    where = select.args.get("where")
    joins = select.args.get("joins") or ()
    is_direct = node.parent is not None and node.parent.parent is select
    if not (where and is_direct) or node.args.get("sample") or select.args.get("sample"):
        return ()
    if any(join.method not in ("", "NATURAL") or join.args.get("using") for join in joins):
        return ()
    condition = where.this.unnest()
    table = quote(reference.copy.table.path[-1], found.dialect)
    repeated = []
    for test in condition.flatten() if isinstance(condition, exp.And) else [condition]:
        bound = found.bound.get(id(test.this))
        if not (isinstance(test, _COMPARISONS) and bound and bound.reference is reference):
            continue
        cell = reference.copy.cells[bound.column]
        if cell.is_plain and all(_fits(other, cell) for other in _other_operands(test)):
            twin = test.copy()
            twin.set("this", exp.Var(this=f"{table}.{quote(bound.column, found.dialect)}"))
            repeated.append(printer(found.dialect)(twin))
    return tuple(repeated)


def _in_tests(nodes: Sequence[exp.Expr]) -> Iterator[exp.Expr]:
    for node in nodes:
        if isinstance(node, exp.Join):
            yield node
            if condition := node.args.get("on"):
                yield from condition.walk()
        elif isinstance(node, _TESTS) and not isinstance(node.parent, exp.Filter):
            yield from node.walk()


def _is_harmless(node: exp.Expr, found: Findings) -> bool:
    parent = node.parent
    if isinstance(node, _STRUCTURE):
        return True
    if isinstance(node, exp.Select):
        return parent is None
    if isinstance(node, exp.Table):
        return isinstance(node.this, exp.Identifier)
    if isinstance(node, exp.Join):
        return not (node.method or node.args.get("using"))
    if isinstance(node, exp.Column):  # as a test by itself, it is cast to a boolean
        while isinstance(parent, exp.Paren):
            parent = parent.parent
        return not isinstance(parent, exp.Connector | exp.Not | exp.Where | exp.Join | exp.Having)
    if isinstance(node, exp.Is):
        # The column of a subquery may be an expression, which the engine would move down.
        return isinstance(node.expression, exp.Null) and _cell(node.this, found) is not None
    if isinstance(node, exp.Cast | exp.Neg):
        return isinstance(node.this, exp.Literal)
    if isinstance(node, _COMPARISONS):
        cell = _cell(node.this, found)
        return cell is not None and all(
            _fits(other, cell) or _same_type(_cell(other, found), cell)
            for other in _other_operands(node)
        )
    if isinstance(node, exp.Like):  # Postgres finds a pattern broken only on reaching that part
        pattern, cell = node.expression, _cell(node.this, found)
        return bool(
            cell and pattern.is_string and "\\" not in pattern.name and _fits(pattern, cell)
        )
    is_total = isinstance(node, exp.Anonymous) and called(node) in _PLAIN_AGGREGATES
    return is_total and len(node.expressions) <= 1


def _other_operands(test: exp.Expr) -> list[exp.Expr]:
    return [operand for operand in test.iter_expressions() if operand is not test.this]


def _cell(node: exp.Expr, found: Findings) -> Cell | None:
    bound = found.bound.get(id(node))
    return bound.reference.copy.cells[bound.column] if bound and bound.reference else None


def _same_type(one: Cell | None, other: Cell) -> bool:
    if (
        one is None
        or one.as_text != other.as_text
        or "other" in (one.column.kind, other.column.kind)
    ):
        return False
    if one.as_text or one.column.type == other.column.type:
        return True
    return one.column.kind == other.column.kind == "text" or all(
        cell.column.type.lower() in _WIDENING for cell in (one, other)
    )


def _fits(constant: exp.Expr, cell: Cell) -> bool:
    """Whether comparing the cell with this constant needs no cast of the cell that can fail."""
    kind = "text" if cell.as_text else cell.column.kind
    if isinstance(constant, exp.Cast):
        target = constant.to.this
        return constant.this.is_string and (
            (kind in _TIMES and target == exp.DType.DATE)
            or (kind == "timestamp" and target in (exp.DType.TIMESTAMP, exp.DType.TIMESTAMPNTZ))
            or (kind == "instant" and target == exp.DType.TIMESTAMPTZ)
        )
    if isinstance(constant, exp.Boolean):
        return kind == "boolean"
    if constant.is_string:
        return kind == "text" or kind in _TIMES
    digits = constant.this if isinstance(constant, exp.Neg) else constant
    is_short = isinstance(digits, exp.Literal) and digits.is_int and len(digits.name) < 10
    return is_short and kind in ("integer", "decimal")
