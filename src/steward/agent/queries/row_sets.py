"""Which tables' row filters limit each set of rows in a query.

In `orders JOIN customers`, a filter on either table limits the rows: one set, of both tables. In
`orders LEFT JOIN customers`, only one on `orders` does. A query that divides one count by another
has two sets, and a filter may limit just one.
"""

from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, build_scope

from steward.catalog.snapshot import Snapshot
from steward.policy.request import Result

RowSet = frozenset[str]  # the tables of which each row of the set needs a visible row


@dataclass
class _Rows:
    passing: set[RowSet] = field(default_factory=set)  # a later join can still narrow these
    counted: set[RowSet] = field(default_factory=set)  # a figure was already taken over these


def row_sets(result: Result, catalog: Snapshot) -> set[RowSet]:
    """Returns the sets of rows behind a result. When in doubt, each table is a set of its own."""
    tables = {name: table.path for name in result.reads if (table := catalog.table(name))}
    apart = {frozenset([name]) for name in tables}
    if len(tables) < 2:
        return apart
    try:
        root = build_scope(sqlglot.parse_one(result.sql, dialect=catalog.dialect))
        rows = _Reader(tables).query(root) if root else _Rows()
    except (SqlglotError, RecursionError):
        return apart
    return rows.passing | rows.counted or apart


class _Reader:
    def __init__(self, paths: dict[str, tuple[str, ...]]) -> None:
        self._paths = paths
        self._read: dict[Scope, _Rows] = {}

    def query(self, scope: Scope) -> _Rows:
        if scope not in self._read:
            self._read[scope] = _Rows()  # what a recursive CTE finds of itself
            is_select = isinstance(scope.expression, exp.Select)
            self._read[scope] = self._select(scope) if is_select else self._together(scope)
        return self._read[scope]

    def _together(self, scope: Scope) -> _Rows:
        """Reads a set operation, or whatever else holds queries without joining them."""
        parts = (*scope.set_operation_scopes, *scope.table_scopes, *scope.subquery_scopes)
        found = list(map(self.query, parts))
        return _Rows(
            {tables for rows in found for tables in rows.passing},
            {tables for rows in found for tables in rows.counted},
        )

    def _select(self, scope: Scope) -> _Rows:
        select = scope.expression
        start = select.args.get("from_")
        first = self._source(start.this, scope) if start else _Rows()
        rows = _Rows(set(first.passing), set(first.counted))
        for join in select.args.get("joins") or ():
            right = self._source(join.this, scope)
            rows = _Rows(_joined(rows.passing, join, right.passing), rows.counted | right.counted)
        for inner in scope.subquery_scopes:
            found = self.query(inner)
            rows.counted |= found.counted
            # One under WHERE only chooses among the rows, unless it takes a figure of its own.
            if not isinstance(inner.expression.find_ancestor(exp.Where, exp.Select), exp.Where):
                rows.counted |= found.passing
        if any(isinstance(node, exp.AggFunc | exp.Window | exp.Group) for node in scope.walk()):
            rows.counted |= rows.passing
        return rows

    def _source(self, node: exp.Expr, scope: Scope) -> _Rows:
        sources = {name.lower(): source for name, source in scope.sources.items()}
        source = sources.get(node.alias_or_name.lower())
        if isinstance(source, Scope):
            return self.query(source)
        # A table, or tables joined inside brackets, which are then each taken by themselves.
        rows = _Rows()
        for table in node.find_all(exp.Table):
            cte = None if table.db else _cte(table.name, scope)
            found = self.query(cte) if cte else _Rows(self._named(table))
            rows = _Rows(rows.passing | found.passing, rows.counted | found.counted)
        return rows

    def _named(self, table: exp.Table) -> set[RowSet]:
        parts = [part.name.lower() for part in table.parts]
        return {
            frozenset([name])
            for name, path in self._paths.items()
            if [part.lower() for part in path[-len(parts) :]] == parts[-len(path) :]
        }


def _cte(name: str, scope: Scope) -> Scope | None:
    found = (cte for alias, cte in scope.cte_sources.items() if alias.lower() == name.lower())
    return next((cte for cte in found if isinstance(cte, Scope)), None)


def _joined(left: set[RowSet], join: exp.Join, right: set[RowSet]) -> set[RowSet]:
    if not (left and right and _is_on_keys(join)) or join.side == "FULL":
        return left | right
    if join.side == "LEFT" or join.kind == "ANTI":
        return left
    if join.side == "RIGHT":
        return right
    return {one | other for one in left for other in right}


def _is_on_keys(join: exp.Join) -> bool:
    """Whether it matches rows by equal columns, and so ties one side's rows to the other's."""
    on = join.args.get("on")
    if on is None:
        return bool(join.args.get("using")) or join.method == "NATURAL"
    tests = on.unnest().flatten() if isinstance(on.unnest(), exp.And) else [on.unnest()]
    return any(
        isinstance(test, exp.EQ | exp.NullSafeEQ)
        and test.left.find(exp.Column)
        and test.right.find(exp.Column)
        for test in tests
    )
