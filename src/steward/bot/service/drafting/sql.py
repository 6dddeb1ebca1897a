"""Short SQL for a catalog file, built as trees."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.catalog.model import Table

Value = str | int | bool


def column(name: str, table: str = "") -> exp.Column:
    return exp.Column(this=_identifier(name), table=_identifier(table) if table else None)


def along(table: str, role: str, name: str) -> exp.Column:
    """Returns a column of the table that a role leads to."""
    return exp.Column(this=_identifier(name), table=_identifier(role), db=_identifier(table))


def among(field: exp.Expr, values: Iterable[Value]) -> exp.Expr:
    first, *others = map(exp.convert, values)
    return field.isin(first, *others) if others else field.eq(first)


def filled(name: str) -> exp.Expr:
    return exp.not_(column(name).is_(exp.null()))


def is_active(dates: Sequence[str], today: exp.Expr) -> exp.Expr:
    """Returns the condition for the rows that have started by that day, and not ended."""
    start, end = column(dates[0]), column(dates[1])
    return exp.and_(start <= today, exp.or_(end.is_(exp.null()), end > today))


def count() -> exp.Expr:
    return exp.Count(this=exp.Star())


def distinct(name: str) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[column(name)]))


def or_zero(value: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=value, expressions=[exp.convert(0)])


def share(condition: exp.Expr) -> exp.Expr:
    return exp.Avg(this=exp.case().when(condition, exp.Literal.number("1.0")).else_(exp.convert(0)))


def shortened(tree: exp.Expr, home: str) -> exp.Expr:
    """Returns a copy without needless quotes, in which the columns of `home` stand alone."""

    def plain(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        return column(node.name, "" if node.table == home else node.table)

    return tree.transform(plain).transform(_as_unequal)


def on_table(tests: Iterable[exp.Expr], table: str) -> list[exp.Expr]:
    """Returns the conditions whose columns all have that table's name before them, less it."""
    own = (test for test in tests if {c.table for c in test.find_all(exp.Column)} == {table})
    return [shortened(test, table) for test in own]


def _as_unequal(node: exp.Expr) -> exp.Expr:
    inner = node.this.unnest() if isinstance(node, exp.Not) else None
    if isinstance(inner, exp.In) and len(inner.expressions) == 1:
        return exp.NEQ(this=inner.this, expression=inner.expressions[0])
    return node


def exact(tree: exp.Expr) -> exp.Expr:
    """Returns a copy with every name in quotes, for a statement."""
    tree = tree.copy()
    for name in tree.find_all(exp.Identifier):
        name.set("quoted", True)
    return tree


def select(table: Table, *figures: exp.Expr) -> exp.Select:
    return exp.select(*map(exact, figures)).from_(source(table))


def source(table: Table, alias: str | None = None) -> exp.Table:
    *_, catalog, schema, name = (None, None, *table.path)
    return exp.table_(name or "", schema, catalog, quoted=True, alias=alias)


def _identifier(name: str) -> exp.Identifier:
    return exp.to_identifier(name, quoted=not _reads_as_name(name))


@lru_cache(maxsize=10_000)
def _reads_as_name(name: str) -> bool:
    if not (name.isascii() and name.isidentifier()):
        return False
    try:
        return isinstance(sqlglot.parse_one(f"1 + {name}").expression, exp.Column)
    except SqlglotError:
        return False
