"""Follows a query's columns back to the warehouse's."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import OptimizeError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from steward.catalog.model import ColumnRef
from steward.knowledge_ingest.sql.found import Derivation, Flow
from steward.knowledge_ingest.sql.known import Called, find_table

MAX_INLINED_COLUMNS = 60

_COUNTS = (exp.Count, exp.CountIf, exp.ApproxDistinct, exp.Exists)
_UNSTEADY = (
    *(exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.CurrentDatetime),
    *(exp.Localtime, exp.Localtimestamp, exp.Rand, exp.Uuid, exp.Anonymous),
)
# These give one of their arguments' values, or nearly.
_PASSES_ALL = (exp.Alias, exp.Paren, exp.Coalesce, exp.Distinct, exp.IgnoreNulls, exp.RespectNulls)
_PASSES_FIRST = (
    *(exp.Cast, exp.Lower, exp.Upper, exp.Trim, exp.Nullif, exp.Collate, exp.Min, exp.Max),
    *(exp.AnyValue, exp.First, exp.Last, exp.FirstValue, exp.LastValue, exp.ArgMax, exp.ArgMin),
    *(exp.Window, exp.Filter, exp.Order, exp.WithinGroup),
)


class Output(NamedTuple):
    scope: Scope
    place: int


class Source(NamedTuple):
    name: str
    columns: dict[str, str]  # by their names in lower case


Step = tuple[ColumnRef | Output, Flow]


class Tracer:
    """When in doubt it finds too many sources, since PII tags follow them."""

    def __init__(
        self,
        query: exp.Query,
        dialect: str,
        called: Called,
        home: str = "",
        passing: Mapping[str, Derivation] = {},  # tables that code makes and the warehouse lacks
    ) -> None:
        self.sources: dict[str, Source] = {}
        self.is_closed = not query.find(*_UNSTEADY)
        for identifier in query.find_all(exp.Identifier):
            identifier.set("this", identifier.name.lower())
            identifier.set("quoted", True)
        for scope in traverse_scope(query):
            for node in scope.tables:
                if node.db or node.name not in scope.cte_sources:
                    self._adopt(node, query, called, home, passing)
        columns = {key: dict.fromkeys(s.columns, "unknown") for key, s in self.sources.items()}
        try:
            self.query = _qualified(query.copy(), dialect, columns)
        except OptimizeError:  # the tables have changed since it was written: go by names alone
            self.query = _qualified(query, dialect, {})
        self.scopes = traverse_scope(self.query)
        self._scope_of = {id(scope.expression): scope for scope in self.scopes}
        self.top = self.scopes[-1]

    def _adopt(
        self,
        node: exp.Table,
        query: exp.Expr,
        called: Called,
        home: str,
        passing: Mapping[str, Derivation],
    ) -> None:
        """Gives the table a plain name of its own, whatever schema it is in."""
        if (written := exp.table_name(node).replace('"', "")) in passing:
            name, columns = written, list(passing[written].columns)
        elif table := find_table(node, called, home):
            name, columns = table.name, [column.name for column in table.columns]
        else:
            self.is_closed = False
            _own_columns(node)
            return
        for column in query.find_all(exp.Column) if node.db else ():
            if (column.db, column.table) == (node.db, node.name):
                column.set("db", None)
                column.set("catalog", None)
        key = f"source {len(self.sources)}"
        self.sources[key] = Source(name, {column.lower(): column for column in columns})
        if not node.alias:
            node.set("alias", exp.TableAlias(this=node.this.copy()))
        node.set("this", exp.to_identifier(key, quoted=True))
        node.set("db", None)
        node.set("catalog", None)

    def origins(self, steps: list[Step]) -> dict[ColumnRef, Flow]:
        found: dict[ColumnRef, Flow] = {}
        seen = set(steps)
        while steps:
            node, flow = steps.pop()
            if isinstance(node, ColumnRef):
                found[node] = max(flow, found.get(node, flow))
                continue
            for step in set(self._behind(node, flow)) - seen:
                seen.add(step)
                steps.append(step)
        return found

    def named(self, scope: Scope, name: str, flow: Flow) -> Iterator[Step]:
        """A scope's output of that name. Behind a `*`, it may be any source's."""
        names = [select.alias_or_name for select in _selects(scope)]
        yield from ((Output(scope, at), flow) for at, each in enumerate(names) if each == name)
        if name not in names:
            yield from self._anywhere(name, flow)

    def inlined(self, expression: exp.Expr, scope: Scope) -> exp.Expr | None:
        """In terms of the warehouse's columns alone, where it can be put so."""
        root = exp.Paren(this=expression.unalias().copy())
        waiting = [(column, scope) for column in root.find_all(exp.Column)]
        for _ in range(MAX_INLINED_COLUMNS):
            if root.find(exp.Query, exp.TableColumn, exp.Lambda):
                return None
            if not waiting:
                return root.unnest()
            column, inside = waiting.pop()
            source = self.source_of(column, inside)
            if isinstance(source, Source) and column.name in source.columns:
                column.replace(exp.column(source.columns[column.name], source.name))
                continue
            if not (isinstance(source, Scope) and isinstance(source.expression, exp.Select)):
                return None
            same = [s for s in source.expression.selects if s.alias_or_name == column.name]
            if not same:
                return None
            inner = same[0].unalias().copy()
            is_exposed = isinstance(inner, exp.Binary) and isinstance(column.parent, exp.Binary)
            column.replace(exp.Paren(this=inner) if is_exposed else inner)
            waiting += [(each, source) for each in inner.find_all(exp.Column)]
        return None

    def source_of(self, column: exp.Expr, scope: Scope) -> Source | Scope | exp.Expr | None:
        alias = column.table if isinstance(column, exp.Column) else column.name
        around: Scope | None = scope
        while around and alias not in around.sources:
            around = around.parent
        source = around.sources[alias] if around else None
        if isinstance(source, Scope):
            if source in self.scopes:
                return source
            # A recursive CTE's name stands for its first branch, but holds every branch's rows.
            whole = source.expression.find_ancestor(exp.CTE)
            return self._scope_of.get(id(whole.this.unnest())) if whole else None
        if source is None or source.args.get("pivots"):
            return None
        return self.sources.get(source.name) or source

    def _behind(self, output: Output, flow: Flow) -> Iterator[Step]:
        scope, place = output
        if scope.set_operation_scopes:
            name = _selects(scope)[place].alias_or_name
            for branch in scope.set_operation_scopes:
                if scope.expression.args.get("by_name") or branch.expression.is_star:
                    yield from self.named(branch, name, flow)
                elif place < len(_selects(branch)):
                    yield Output(branch, place), flow
        else:
            yield from self._walk(_selects(scope)[place], scope, flow)

    def _walk(self, node: exp.Expr, scope: Scope, flow: Flow) -> Iterator[Step]:
        if isinstance(node, exp.Column | exp.TableColumn):
            yield from self._column(node, scope, flow)
        elif isinstance(node, exp.Star):
            yield from self._anywhere(None, flow) if flow else ()
        elif isinstance(node, exp.Query) and (inner := self._scope_of.get(id(node.unnest()))):
            yield from ((Output(inner, place), flow) for place in range(len(_selects(inner))))
        else:
            for child in node.iter_expressions():
                yield from self._walk(child, scope, flow.then(_flow_into(node, child)))

    def _column(self, column: exp.Expr, scope: Scope, flow: Flow) -> Iterator[Step]:
        source = self.source_of(column, scope)
        is_row = isinstance(column, exp.TableColumn) or column.is_star
        shown = flow.then(Flow.REVEALED)
        if isinstance(source, Source) and is_row:
            yield from ((ColumnRef(source.name, name), shown) for name in source.columns.values())
        elif isinstance(source, Source) and column.name in source.columns:
            yield ColumnRef(source.name, source.columns[column.name]), flow
        elif isinstance(source, Scope) and isinstance(source.expression, exp.Query):
            if is_row:
                yield from ((Output(source, at), shown) for at in range(len(_selects(source))))
            else:
                yield from self.named(source, column.name, flow)
        elif not (isinstance(source, exp.Table) and source.name):  # else one that is not known
            yield from self._anywhere(column.name, flow)

    def _anywhere(self, name: str | None, flow: Flow) -> Iterator[Step]:
        """For a column of unclear source: its namesakes, and all that is unnested or pivoted."""
        shown = flow.then(Flow.REVEALED)
        spread = self.query.find_all(exp.UDTF, exp.Pivot, exp.From, exp.Join)
        names = {
            column.name
            for node in spread
            for part in (_table_function(node),)
            for column in (part.find_all(exp.Column) if part else ())
        }
        for source in self.sources.values():
            for lower, stored in source.columns.items():
                if name in (None, lower) or lower in names:
                    yield ColumnRef(source.name, stored), flow if name == lower else shown
        for scope in self.scopes:
            for place, select in enumerate(_selects(scope)):
                if select.alias_or_name in (name, *names):
                    yield Output(scope, place), flow if select.alias_or_name == name else shown


def _own_columns(unknown: exp.Table) -> None:
    """A subquery's bare names may be its unknown table's or the outer query's, which `qualify`
    will not choose between. In a WHERE, no value comes out of either."""
    select = unknown.parent_select
    if select and unknown.name and select.find_ancestor(exp.Where):
        for column in select.find_all(exp.Column):
            if not column.table and column.parent_select is select:
                column.set("table", exp.to_identifier(unknown.alias_or_name, quoted=True))


def _qualified(query: exp.Query, dialect: str, columns: Mapping[str, object]) -> exp.Query:
    return qualify(
        query,
        dialect=dialect,
        schema=MappingSchema(dict(columns), dialect=dialect, normalize=False),
        allow_partial_qualification=True,
        validate_qualify_columns=False,
    )


def _selects(scope: Scope) -> list[exp.Expr]:
    return scope.expression.selects if isinstance(scope.expression, exp.Query) else []


def _table_function(node: exp.Expr) -> exp.Expr | None:
    if not isinstance(node, exp.From | exp.Join):
        return node
    return node.this if isinstance(node.this, exp.Table) and not node.this.name else None


def _flow_into(parent: exp.Expr, child: exp.Expr) -> Flow:
    if isinstance(parent, _COUNTS) or (
        isinstance(parent, exp.Is) and isinstance(parent.expression, exp.Null)
    ):
        return Flow.USED
    if isinstance(parent, exp.Case | exp.If):
        if child.arg_key != "this":
            return Flow.COPIED
        return Flow.USED if parent.find_ancestor(exp.Sum, exp.Avg) else Flow.REVEALED
    if isinstance(parent, exp.WithinGroup) and not isinstance(parent.this, exp.GroupConcat):
        return Flow.REVEALED  # a percentile or mode of what it sorts
    if isinstance(parent, exp.Order) and not parent.this:
        return Flow.COPIED  # the window or aggregate around it decides
    if isinstance(parent, _PASSES_FIRST):
        return Flow.COPIED if child.arg_key == "this" else Flow.USED
    return Flow.COPIED if isinstance(parent, (*_PASSES_ALL, exp.Lag, exp.Lead)) else Flow.REVEALED
