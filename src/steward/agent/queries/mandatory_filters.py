"""Puts each table's mandatory filter into a query, wherever the query reads that table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from steward.agent.language import say
from steward.agent.queries.carried_filters import Parent, Rewrite, joins_into, own_condition
from steward.catalog.carried import carrying_routes
from steward.catalog.disclosure import Disclosure
from steward.catalog.model import Table
from steward.catalog.routes import Route
from steward.catalog.snapshot import Snapshot
from steward.catalog.table_nodes import table_at
from steward.catalog.view import CatalogView
from steward.policy.access import Access


class Limited(NamedTuple):
    sql: str
    tables: Sequence[Table] = ()  # those that it reads and that a filter limits
    carried: Sequence[Route] = ()  # from one that it reads to one whose filter carries


def with_mandatory_filters(
    sql: str,
    catalog: Snapshot,
    sees: Callable[[str], bool],
    is_totals_only: Callable[[str], bool] = lambda table: False,
    spelt: Rewrite = lambda condition: condition,
) -> Limited:
    """SQL that cannot be read is left for the gateway. `spelt` adds a value's other spellings."""
    routes = cache(lambda name: carrying_routes(name, catalog.table))
    try:
        [tree] = sqlglot.parse(sql, dialect=catalog.dialect)
        found = [
            (node, table)
            for node in (tree.find_all(exp.Table) if tree else ())
            if (table := table_at(node, catalog)) and sees(table.name)
            if table.mandatory_filter or routes(table.name)
        ]
        if not (tree and found):
            return Limited(sql)
        folded = tree.copy()  # a name in another letter case still means the CTE
        for name in folded.find_all(exp.Identifier):
            name.set("this", name.name if name.quoted else name.name.lower())
        real = {
            id(s) for scope in traverse_scope(folded) for _, s in scope.selected_sources.values()
        }
        pairs = zip(tree.find_all(exp.Table), folded.find_all(exp.Table), strict=True)
        stored = {id(node) for node, twin in pairs if id(twin) in real}
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return Limited(sql)
    found = [(node, table) for node, table in found if id(node) in stored]
    tables = {id(node): table for node, table in found}
    # A table that is joined in by its key has met the filters that came along that join.
    needed = {
        id(node): [
            route
            for route in routes(table.name)
            if not any((join, *route) in routes(join.many) for join in joins_into(node, tables))
        ]
        for node, table in found
    }
    limiter = _Limiter(tree, catalog, is_totals_only, spelt)
    changed = [limiter.limit(node, table, needed[id(node)]) for node, table in found]
    return Limited(
        tree.sql(catalog.dialect, pretty="\n" in sql) if any(changed) else sql,
        [table for _, table in found],
        list(dict.fromkeys(route for each in needed.values() for route in each)),
    )


def skipped_filters(read: Iterable[str], access: Access) -> Iterator[str]:
    """Warnings for SQL that ran as written, outside a conversation."""
    catalog, names = access.catalog, list(read)
    names += [route[-1].one for name in names for route in carrying_routes(name, catalog.table)]
    for table in filter(None, map(catalog.table, dict.fromkeys(names))):
        if table.mandatory_filter and access.sees_table(table.name):
            shown = Disclosure(catalog, CatalogView(catalog, access)).mandatory_filter(table)
            condition = bare_condition(shown, catalog.dialect) if shown else "…"
            yield say("mandatory_left_out", "en", table=table.name, condition=condition)


def bare_condition(sql: str, dialect: str) -> str:
    tree = sqlglot.parse_one(sql, dialect=dialect)
    bare = tree.transform(lambda n: exp.column(n.name) if isinstance(n, exp.Column) else n)
    return bare.sql(dialect)


class _Limiter:
    def __init__(
        self,
        tree: exp.Expr,
        catalog: Snapshot,
        is_totals_only: Callable[[str], bool],
        spelt: Rewrite,
    ) -> None:
        self._catalog, self._is_totals_only, self._spelt = catalog, is_totals_only, spelt
        self._names = {node.name.lower() for node in tree.find_all(exp.Table, exp.TableAlias)}

    def limit(self, node: exp.Table, table: Table, routes: list[Route]) -> bool:
        """As if the other rows were not there. False if the query says so already."""
        if not (table.mandatory_filter or routes):
            return False
        alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())
        holder, select = node.parent, node.parent and node.parent.parent
        joins = (select.args.get("joins") or ()) if isinstance(select, exp.Select) else None
        is_plain = not (alias.columns or node.args.get("pivots"))
        if is_plain and joins is not None and all(join.side in ("", "LEFT") for join in joins):
            # Few engines take a subquery in ON.
            is_on = isinstance(holder, exp.Join) and holder.args.get("on") and not holder.method
            if holder and is_on and not routes:
                return _added(holder, "on", self._condition(table, [], alias.this))
            if isinstance(select, exp.Select) and isinstance(holder, exp.From):
                return self._limit_select(select, table, routes, alias.this)
        rows = exp.select("*").from_(
            exp.Table(**{k: node.args.get(k) for k in ("this", "db", "catalog")}).copy()
        )
        others = {key: node.args.get(key) for key in ("pivots", "joins", "sample")}
        rows.where(self._condition(table, routes, node.this), copy=False)
        node.replace(exp.Subquery(this=rows, alias=alias, **others))
        return True

    def _limit_select(
        self, select: exp.Select, table: Table, routes: list[Route], owner: exp.Expr
    ) -> bool:
        joined = [r for r in routes if any(self._is_totals_only(join.one) for join in r)]
        for route in joined:
            Parent(self._catalog, route, owner, self._names, self._spelt).join_to(select)
        routes = [route for route in routes if route not in joined]
        if not (table.mandatory_filter or routes):
            return True
        test = self._condition(table, routes, owner)
        if where := select.args.get("where"):
            return _added(where, "this", test) or bool(joined)
        select.where(test, copy=False)
        return True

    def _condition(self, table: Table, routes: list[Route], owner: exp.Expr) -> exp.Expr:
        catalog, spelt = self._catalog, self._spelt
        own = (
            [own_condition(table, owner, catalog.dialect, spelt)] if table.mandatory_filter else []
        )
        parents = (Parent(catalog, route, owner, set(self._names), spelt) for route in routes)
        return exp.and_(*own, *(parent.does_not_fail() for parent in parents), copy=False)


def _added(holder: exp.Expr, key: str, test: exp.Expr) -> bool:
    def terms(node: exp.Expr) -> set[exp.Expr]:
        return set(node.flatten()) if isinstance(node := node.unnest(), exp.And) else {node}

    is_new = not terms(test) <= terms(holder.args[key])
    if is_new:
        holder.set(key, exp.and_(holder.args[key], test, copy=False))
    return is_new
