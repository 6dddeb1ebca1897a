"""Whether every row that one condition admits is also admitted by others.

It compares the structure of bound SQL, and reads no data. What it cannot prove is False.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

import sqlglot
from sqlglot import exp

from steward.policy.conditions.bind import NO_ROWS

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# For each comparison, how the narrower bound relates to the wider one.
_BOUNDS: dict[type, Callable[[Any, Any], Any]] = {
    exp.LT: operator.le,
    exp.LTE: operator.le,
    exp.GT: operator.ge,
    exp.GTE: operator.ge,
}
_PLAIN_CLAUSES = {"expressions", "from", "from_", "joins", "where", "distinct"}


def implies(narrow: str | None, wider: Iterable[str | None], dialect: str) -> bool:
    """Whether each row that meets `narrow` meets one of `wider`. None stands for all rows.

    >>> implies("region = 'N'", ["region IN ('N', 'S')"], "duckdb")
    True
    """
    conditions = set(wider)
    if narrow == NO_ROWS or None in conditions or narrow in conditions:
        return True
    if narrow is None:
        return False
    try:
        trees = [sqlglot.parse_one(sql, dialect=dialect) for sql in conditions if sql]
        return _implies(sqlglot.parse_one(narrow, dialect=dialect), trees)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return False


def _implies(narrow: exp.Expr, wider: list[exp.Expr]) -> bool:
    options = {option.sql(): option for tree in wider for option in _alternatives(tree)}
    for case in _alternatives(narrow):
        if case.sql() in options or any(_is_within(case, option) for option in options.values()):
            continue
        parts = case.flatten() if isinstance(case, exp.And) else ()
        if not any(_implies(part, wider) for part in parts):
            return False
    return True


def _alternatives(condition: exp.Expr) -> Iterator[exp.Expr]:
    """Splits a condition at each OR, and `x IN (1, 2)` into `x = 1` and `x = 2`."""
    while isinstance(condition, exp.Paren):
        condition = condition.this
    if isinstance(condition, exp.Or):
        for part in condition.flatten():
            yield from _alternatives(part)
    elif isinstance(condition, exp.In) and condition.expressions:
        for value in condition.expressions:
            yield exp.EQ(this=condition.this.copy(), expression=value.copy())
    else:
        yield condition


def _is_within(narrow: exp.Expr, wide: exp.Expr) -> bool:
    """Compares two conditions, neither of which is an OR."""
    if isinstance(wide, exp.And):
        return all(_implies(narrow, [part]) for part in wide.flatten())
    if type(narrow) is not type(wide):
        return False
    if isinstance(narrow, exp.Exists):
        return _is_subset(narrow.this, wide.this)
    if isinstance(narrow, exp.Not):
        return _excludes_no_less(narrow.this, wide.this)
    if isinstance(narrow, exp.In) and narrow.this.sql() == wide.this.sql():
        return _is_subset(narrow.args.get("query"), wide.args.get("query"))
    if type(narrow) in _BOUNDS and narrow.this.sql() == wide.this.sql():
        own, other = _bound(narrow.expression), _bound(wide.expression)
        is_comparable = own is not None and type(own) is type(other)
        return is_comparable and bool(_BOUNDS[type(narrow)](own, other))
    return False


def _excludes_no_less(narrow: exp.Expr, wide: exp.Expr) -> bool:
    """For two conditions under NOT: whether `narrow` has each of the alternatives of `wide`."""
    excluded = {option.sql() for option in _alternatives(narrow)}
    return all(option.sql() in excluded for option in _alternatives(wide))


def _bound(value: exp.Expr) -> Any:
    """Returns a number, or an ISO date as text. None for anything else."""
    if not isinstance(value, exp.Literal):
        return None
    if value.is_string:
        return value.name if _ISO_DATE.fullmatch(value.name) else None
    return Decimal(value.name)


def _is_subset(narrow: exp.Expr | None, wide: exp.Expr | None) -> bool:
    """Whether two subqueries differ only in a WHERE, which is no stricter in `wide`."""
    own, other = _plain_select(narrow), _plain_select(wide)
    if own is None or other is None:
        return False
    own_where, other_where = own.args.pop("where", None), other.args.pop("where", None)
    if own.sql() != other.sql():
        return False
    if other_where is None:
        return True
    return own_where is not None and _implies(own_where.this, [other_where.this])


def _plain_select(query: exp.Expr | None) -> exp.Select | None:
    """Returns a copy, if more input rows can only add to its output: no aggregate or limit."""
    if isinstance(query, exp.Subquery) and not query.args.get("limit"):
        query = query.this
    if not isinstance(query, exp.Select):
        return None
    clauses = {name for name, value in query.args.items() if value}
    distinct = query.args.get("distinct")
    if not clauses <= _PLAIN_CLAUSES or (distinct and distinct.args.get("on")):
        return None
    for item in query.expressions:
        value = item.this if isinstance(item, exp.Cast) else item
        if not isinstance(value, exp.Column | exp.Literal | exp.Star):
            return None
    return query.copy()
