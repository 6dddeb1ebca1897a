"""Leaves out the rows whose parent fails a mandatory filter that carries."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from steward.agent.compile.compilation import Selection
from steward.agent.compile.spelling import column, identifier, table_node
from steward.agent.queries.row_limits import row_conditions, tables_hiding
from steward.agent.scope.scope import Scope
from steward.catalog.model import Join, Table
from steward.catalog.routes import Route, plain_joins
from steward.catalog.snapshot import Snapshot
from steward.policy.access import Treatment

Rewrite = Callable[[exp.Expr], exp.Expr]


class _Hop(NamedTuple):
    table: exp.Table
    on: exp.Expr


def own_condition(table: Table, owner: exp.Expr, dialect: str, spelt: Rewrite) -> exp.Expr:
    """Returns the table's mandatory filter, for the source that goes by `owner`."""
    return spelt(sqlglot.parse_one(table.mandatory_filter or "", dialect=dialect)).transform(
        lambda part: (
            exp.Column(this=identifier(part.name, dialect), table=owner.copy())
            if isinstance(part, exp.Column)
            else part
        )
    )


class Parent:
    """The row that a route leads to, from the source that goes by `owner`."""

    def __init__(
        self, catalog: Snapshot, route: Route, owner: exp.Expr, taken: set[str], spelt: Rewrite
    ) -> None:
        """`taken` has the query's names in lower case, and gains those that are given out."""
        dialect = self._dialect = catalog.dialect
        self._hops: list[_Hop] = []
        for join in route:
            table = catalog.table(join.one)
            assert table
            alias = table.path[-1]
            while alias.lower() in taken:
                alias = f"its_{alias}"
            taken.add(alias.lower())
            pairs = [
                column(one, alias, dialect).eq(
                    exp.Column(this=identifier(many, dialect), table=owner.copy())
                )
                for many, one in zip(join.many_columns, join.one_columns, strict=True)
            ]
            self._hops.append(_Hop(table_node(table, alias, dialect), exp.and_(*pairs)))
            owner = identifier(alias, dialect)
        assert table
        self._key = column(route[-1].one_columns[0], alias, dialect)
        self._passes = own_condition(table, owner, dialect, spelt)

    def does_not_fail(self) -> exp.Expr:
        """Returns a condition that only a row whose parent fails the filter does not meet."""
        first, *others = self._hops
        query = exp.select("1").from_(first.table)
        for hop in others:
            query.join(hop.table, on=hop.on, copy=False)
        fails = exp.not_(exp.Coalesce(this=self._passes, expressions=[exp.false()]))
        if self._dialect == "duckdb" and isinstance(first.on, exp.EQ):
            # DuckDB takes twice as long for NOT EXISTS, which suits the others better.
            key, reference = first.on.left.copy(), first.on.right.copy()
            has_key = exp.not_(key.is_(exp.null()))
            failing = query.select(key, append=False).where(has_key, fails, copy=False)
            has_none = reference.is_(exp.null())
            return exp.paren(exp.or_(has_none, exp.not_(reference.isin(query=failing))))
        return exp.not_(exp.Exists(this=query.where(first.on, fails, copy=False)))

    def join_to(self, select: exp.Select) -> None:
        """Does the same with joins, since a table that is for totals only takes no subquery."""
        for hop in self._hops:
            select.join(hop.table, on=hop.on, join_type="left", copy=False)
        select.where(exp.or_(self._key.is_(exp.null()), self._passes), copy=False)


def joins_into(node: exp.Table, tables: dict[int, Table]) -> Iterator[Join]:
    """Yields the catalog's joins by which earlier tables of its query bring this one in.

    `tables` has the table for each node's `id`.
    """
    holder, select = node.parent, node.parent_select
    if not (isinstance(holder, exp.Join) and select and holder.parent is select):
        return
    joins, on = select.args["joins"], holder.args.get("on")
    if not on or any(join.side not in ("", "LEFT") or join.kind == "ANTI" for join in joins):
        return
    tests = on.unnest().flatten() if isinstance(on.unnest(), exp.And) else [on.unnest()]
    equal = {
        frozenset((side.table.lower(), side.name.lower()) for side in (test.left, test.right))
        for test in tests
        if isinstance(test, exp.EQ)
        if isinstance(test.left, exp.Column) and isinstance(test.right, exp.Column)
    }
    name = node.alias_or_name.lower()
    for source in (select.args["from_"].this, *(join.this for join in joins[: holder.index])):
        table, other = tables.get(id(source)), source.alias_or_name.lower()
        for join in table.joins if table and not source.alias_column_names else ():
            pairs = zip(join.many_columns, join.one_columns, strict=True)
            wanted = {frozenset({(other, a.lower()), (name, b.lower())}) for a, b in pairs}
            if join.one == tables[id(node)].name and wanted <= equal:
                yield join


def can_apply(scope: Scope, route: Route) -> bool:
    """Whether the asker can tell, for each row that they see, what its parent is."""
    if not (scope.view.sees_route(route) and all(_keys_match(scope, join) for join in route)):
        return False
    for join in route:
        if not row_conditions(scope, join.one):
            continue
        # Rows that follow one of two ways to a table say nothing of the other.
        ways = scope.view.routes(route[0].many, join.one)
        if sum(way == plain_joins(way) for way in ways) > 1:
            return False
        if tables_hiding(scope, Selection(route[0].many), Selection(join.one)):
            return False
    return True


def _keys_match(scope: Scope, join: Join) -> bool:
    def is_hashed(table: str, name: str) -> bool:
        access = scope.access.table(table)
        shown = {grant.treatments[name] for grant in access.grants} if access else set()
        return shown == {Treatment.HASH}

    sees_clear = scope.access.sees_clear
    return all(
        (sees_clear(join.many, many) and sees_clear(join.one, one))
        or (is_hashed(join.many, many) and is_hashed(join.one, one))
        for many, one in zip(join.many_columns, join.one_columns, strict=True)
    )
