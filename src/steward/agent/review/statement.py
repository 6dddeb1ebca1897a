"""A parsed statement whose columns can be followed to the catalog."""

from collections.abc import Iterator
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from steward.catalog.model import Column, ColumnRef, Table
from steward.catalog.view import CatalogView

Source = Table | Scope | None  # None: an unknown table, or a function


class Origin(NamedTuple):
    table: Table
    column: Column

    @property
    def reference(self) -> ColumnRef:
        return ColumnRef(self.table.name, self.column.name)

    def __str__(self) -> str:
        return str(self.reference)


class Statement:
    def __init__(self, tree: exp.Expr, view: CatalogView) -> None:
        self.tree, self.view = tree, view
        self.scopes = [s for s in traverse_scope(tree) if isinstance(s.expression, exp.Select)]
        self._scope_of = {id(scope.expression): scope for scope in self.scopes}
        self._sources: dict[int, dict[str, Source]] = {}

    @classmethod
    def parsed(cls, sql: str, view: CatalogView) -> "Statement | None":
        try:
            return cls(sqlglot.parse_one(sql, dialect=view.dialect), view)
        except (sqlglot.errors.SqlglotError, RecursionError):
            return None

    def sources(self, scope: Scope) -> dict[str, Source]:
        """By alias, in lower case and in the order of the FROM clause."""
        if id(scope) in self._sources:
            return self._sources[id(scope)]
        named = {alias.lower(): source for alias, source in scope.sources.items()}
        found = self._sources[id(scope)] = {}
        for alias, node in scope.references:
            source = named.get(node.name.lower()) if isinstance(node, exp.Table) else None
            source = source if isinstance(source, Scope) else named.get(alias.lower())
            found[alias.lower()] = self.table(source) if isinstance(source, exp.Table) else source
        return found

    def table(self, node: exp.Table) -> Table | None:
        return self.view.table(".".join(part.name for part in node.parts))

    def scope_of(self, node: exp.Expr) -> Scope | None:
        return self._scope_of.get(id(node.find_ancestor(exp.Select)))

    def scope_for(self, query: exp.Expr) -> Scope | None:
        return self._scope_of.get(id(query))

    def holders(self, node: exp.Column) -> list[tuple[str, Source]]:
        """The sources that the column may come from, in the nearest query that has any."""
        scope = self.scope_of(node)
        while scope:
            found = [
                (alias, source)
                for alias, source in self.sources(scope).items()
                if node.table.lower() in ("", alias) and _may_hold(source, node.name)
            ]
            if found or node.arg_key is None:  # a star's column is never an outer query's
                return found
            scope = self.scope_of(scope.expression)
        return []

    def origin(self, node: exp.Expr | None) -> Origin | None:
        """The table's column that the node is, perhaps renamed by subqueries on the way."""
        return next(self._followed(node, set(), is_deep=False), None)

    def origins_behind(self, node: exp.Expr) -> Iterator[Origin]:
        """The tables' columns that enter the node, also through what subqueries calculate."""
        return self._followed(node, set(), is_deep=True)

    def _followed(
        self, node: exp.Expr | None, seen: set[tuple[int, str]], is_deep: bool
    ) -> Iterator[Origin]:
        while isinstance(node, exp.IgnoreNulls | exp.AnyValue):
            node = node.this
        for part in node.find_all(exp.Column) if node and is_deep else [node]:
            if not isinstance(part, exp.Column):
                continue
            # A column of USING has two holders, and a subquery with a star may hold any name.
            for _, source in self.holders(part):
                if isinstance(source, Table) and (column := source.column(part.name)):
                    yield Origin(source, column)
                elif isinstance(source, Scope) and (id(source), part.name) not in seen:
                    seen.add((id(source), part.name))  # a recursive CTE would lead on for ever
                    yield from self._followed(output(source, part.name), seen, is_deep)

    def in_catalog_names(self, node: exp.Expr) -> exp.Expr:
        """A copy with each column as `table.column`, as the catalog's own SQL has them."""
        copy = exp.paren(node)
        pairs = list(zip(node.find_all(exp.Column), copy.find_all(exp.Column), strict=True))
        for column, twin in pairs:
            if origin := self.origin(column):
                twin.replace(exp.column(origin.column.name, origin.table.name))
        renamed: exp.Expr = copy.this.pop()
        return renamed

    def selects_under(self, node: exp.Expr) -> list[exp.Select]:
        """The queries inside the node, and those of the CTEs that it reads."""
        found: dict[int, exp.Select] = {}
        waiting = [node]
        while waiting:
            for inner in waiting.pop().find_all(exp.Select, exp.Table):
                if isinstance(inner, exp.Select):
                    found[id(inner)] = inner
                elif (cte := self._cte(inner)) and not any(
                    id(select) in found for select in cte.expression.find_all(exp.Select)
                ):
                    waiting.append(cte.expression)
        return list(found.values())

    def tables_under(self, node: exp.Expr) -> set[str]:
        """The catalog's tables that the node reads, directly or through CTEs."""
        parts = (node, *self.selects_under(node))
        nodes = (n for part in parts for n in part.find_all(exp.Table) if not self._cte(n))
        return {table.name for table in map(self.table, nodes) if table}

    def _cte(self, node: exp.Expr) -> Scope | None:
        scope = self.scope_of(node)
        source = self.sources(scope).get(node.alias_or_name.lower()) if scope else None
        return source if isinstance(source, Scope) else None

    def origins(self, node: exp.Expr) -> Iterator[Origin]:
        return filter(None, map(self.origin, node.find_all(exp.Column)))

    def shows_personal(self) -> bool:
        """Whether a column that is tagged as PII may reach the result."""
        for scope in self.scopes:
            select = scope.expression
            tables = [s for s in self.sources(scope).values() if isinstance(s, Table)]
            shown = [o.column for part in select.expressions for o in self.origins(part)]
            is_whole = any(_is_whole_row(part, scope) for part in select.expressions)
            shown += [column for table in tables for column in table.columns] if is_whole else []
            if any(column.pii for column in shown):
                return True
        return False

    def conditions(self) -> Iterator[exp.Expr]:
        """Every comparison, wherever it stands."""
        return self.tree.find_all(exp.Predicate)


def output(scope: Scope, name: str) -> exp.Expr | None:
    """The expression behind one column of a subquery."""
    query = scope.expression
    if not isinstance(query, exp.Select):
        return None
    names = scope.outer_columns or [part.alias_or_name for part in query.selects]
    for own, part in zip(names, query.selects, strict=False):
        if own.lower() == name.lower():
            return None if part.is_star else part.unalias()
    stars = [part for part in query.selects if part.is_star]
    if not stars or any(any(star.args.values()) for s in stars for star in s.find_all(exp.Star)):
        return None  # REPLACE or RENAME may give the name to something else
    # It stands in the subquery without being part of it, so that it can be followed further.
    column = exp.column(name, stars[0].text("table") if len(stars) == 1 else None)
    column.parent = query
    return column


def own(select: exp.Expr, *kinds: type[exp.Expr]) -> list[exp.Expr]:
    """The nodes of these kinds in a query, but not those of its subqueries."""
    return [node for node in select.find_all(*kinds) if node.find_ancestor(exp.Select) is select]


def and_parts(condition: exp.Expr | None) -> list[exp.Expr]:
    """The conditions that must all hold. They stay in their tree, so they can be followed."""
    if condition is None:
        return []
    if isinstance(condition, exp.Where | exp.Paren):
        return and_parts(condition.this)
    if isinstance(condition, exp.And):
        return [*and_parts(condition.left), *and_parts(condition.right)]
    return [condition]


def _is_whole_row(node: exp.Expr, scope: Scope) -> bool:
    stars = [n for n in node.find_all(exp.Star, exp.Columns) if not isinstance(n.parent, exp.Count)]
    aliases = set(map(str.lower, scope.sources))
    return bool(stars) or any(c.name.lower() in aliases for c in node.find_all(exp.Column))


def _may_hold(source: Source, name: str) -> bool:
    if isinstance(source, Table):
        return source.column(name) is not None
    query = source.expression if source else None
    if source is None or not isinstance(query, exp.Query) or query.is_star:
        return True
    return name.lower() in map(str.lower, source.outer_columns or query.named_selects)
