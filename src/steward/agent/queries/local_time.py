"""Makes a whole statement read its instants in the catalog's time zone.

It runs before the gateway adds the policy's row conditions, so those keep their meaning in UTC.
"""

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from steward.agent.compile.calendar.instants import Localiser
from steward.catalog.model import Kind, Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.view import CatalogView


def in_catalog_zone(sql: str, catalog: Snapshot, view: CatalogView) -> str:
    """Returns the statement in the catalog's zone. One that cannot be read is left as it is."""
    if view.conventions.timezone == "UTC":
        return sql
    try:
        [tree] = sqlglot.parse(sql, dialect=view.dialect)
        if not isinstance(tree, exp.Query):
            return sql
        localiser = _Statement(tree, catalog, view).localiser
        localiser.visit(tree)
        return tree.sql(view.dialect, pretty="\n" in sql) if localiser.has_changed else sql
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return sql


class _Statement:
    """Traces each column to a table's, through the statement's subqueries."""

    def __init__(self, tree: exp.Query, catalog: Snapshot, view: CatalogView) -> None:
        self._catalog, self._view = catalog, view
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(tree)}
        self._selected: dict[int, Kind | None] = {}
        self.localiser = Localiser(view.conventions.timezone, view.dialect, self._kind_of)

    def _kind_of(self, column: exp.Column) -> Kind | None:
        scope = self._scopes.get(id(column.find_ancestor(exp.Select)))
        own = scope
        while scope:
            if kind := self._among_sources(scope, column.table, column.name):
                return kind
            scope = scope.parent if scope.can_be_correlated else None
        return self._output(own, column.name) if own and not column.table else None

    def _among_sources(self, scope: Scope, table: str, name: str) -> Kind | None:
        for alias, (_, source) in scope.selected_sources.items():
            if table and alias.lower() != table.lower():
                continue
            if isinstance(source, Scope):
                kind = self._output(source, name)
            else:
                stored = self._table(source)
                column = stored and stored.column(name)
                kind = column.kind if column else None
            if kind:
                return kind
        return None

    def _output(self, scope: Scope, name: str) -> Kind | None:
        """Returns the kind of one of a query's columns: an instant, or other."""
        query = scope.expression
        while isinstance(query, exp.SetOperation | exp.Subquery):
            query = query.this
        if not isinstance(query, exp.Select) or id(query) not in self._scopes:
            return None
        renamed = dict(zip(map(str.lower, scope.outer_columns), query.selects, strict=False))
        named = (each for each in query.selects if each.alias_or_name.lower() == name.lower())
        if selected := renamed.get(name.lower()) or next(named, None):
            if id(selected) not in self._selected:
                self._selected[id(selected)] = None  # it may name itself
                sort = self.localiser.visit(selected)
                self._selected[id(selected)] = None if sort == "unknown" else sort
            return self._selected[id(selected)]
        stars = (each.text("table") for each in query.selects if each.is_star)
        kinds = (self._among_sources(self._scopes[id(query)], table, name) for table in stars)
        return next(filter(None, kinds), None)

    def _table(self, node: exp.Expr) -> Table | None:
        """Only what the asker sees, so that the rewritten SQL tells of no hidden column."""
        if not (isinstance(node, exp.Table) and node.name):
            return None
        parts = [part.name.lower() for part in node.parts]
        for table in self._catalog.tables_called(node.name):
            if [part.lower() for part in table.path[-len(parts) :]] == parts[-len(table.path) :]:
                return self._view.table(table.name)
        return None
