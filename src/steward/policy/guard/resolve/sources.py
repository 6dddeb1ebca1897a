"""Resolves a FROM clause."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from steward.policy.guard.denial import Denial, quoted, too_complex, unsupported
from steward.policy.guard.resolve import columns
from steward.policy.guard.resolve.aliases import renamed
from steward.policy.guard.resolve.expressions import QUERIES, Expressions
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Field, Reference, Scope, Source, widest
from steward.policy.guard.resolve.table_functions import function_source
from steward.policy.guard.syntax.limits import MAX_JOINS

_CALLS = (exp.Anonymous, exp.Unnest)


class FromClause:
    """Adds each source of one SELECT to its scope, left to right."""

    def __init__(
        self,
        select: exp.Expr,
        scope: Scope,
        found: Findings,
        query: Callable[[exp.Expr, Scope], Source],
    ) -> None:
        self._select = select
        self._scope = scope
        self._found = found
        self._query = query
        self._expressions = Expressions(found, query)

    def add(self, first: exp.Expr, holder: exp.Expr | None = None) -> list[Field]:
        """Add a source and those that `holder` joins to it; return what `*` gives for them."""
        start = len(self._scope.sources)
        star = self._item(first)
        return self._extend(star, holder, start) if holder else star

    def pivot(self, pivot: exp.Expr, start: int) -> list[Field]:
        """Replace the sources from `start` on with their pivot, whose columns depend on data."""
        is_listed = all(isinstance(part, exp.In) for part in pivot.expressions)
        if pivot.this and not (is_listed or pivot.args.get("unpivot")):
            raise Denial("unsupported", "List the values of this PIVOT, as in ON x IN ('a', 'b').")
        inputs = self._scope.sources[start:]
        scan = widest(source.use_all() for source in inputs)
        for clause, value in pivot.args.items():
            if clause not in ("this", "alias", "with_", "columns", "into"):
                for part in value if isinstance(value, list) else [value]:
                    if isinstance(part, exp.Expr):
                        self._pivot_clause(part, pivot)
        result = Source([Field(None, scan)], inputs[0].key, is_open=True)
        self._scope.sources[start:] = []
        return self._register(result, pivot)

    def _pivot_clause(self, part: exp.Expr, pivot: exp.Expr) -> None:
        # Column names are made from this text, and a subquery's would show the policy.
        if part.find(exp.Table) or any(test.args.get("field") for test in part.find_all(exp.In)):
            raise unsupported("A subquery or an enum inside PIVOT")
        is_open = pivot.args.get("unpivot") or isinstance(part, exp.In)  # it has new names too
        scope = Scope(self._scope, sources=[Source([], is_open=True)]) if is_open else self._scope
        self._expressions.resolve(part, scope)

    def _extend(self, star: list[Field], holder: exp.Expr, start: int) -> list[Field]:
        for join in holder.args.get("joins") or ():
            star = self._join(star, join, start)
        for lateral in holder.args.get("laterals") or ():
            star = star + self._item(lateral)
        if holder is self._select:
            for pivot in holder.args.get("pivots") or ():
                star = self.pivot(pivot, start)
        return star

    def _join(self, left: list[Field], join: exp.Join, start: int) -> list[Field]:
        middle = len(self._scope.sources)
        right = self._item(join.this)
        sides = self._scope.sources[start:middle], self._scope.sources[middle:]
        shared = [self._using(name, sides) for name in join.args.get("using") or ()]
        if join.method == "NATURAL":
            shared = _natural(left, right, sides)
        for clause in ("on", "match_condition"):
            if condition := join.args.get(clause):
                self._expressions.resolve(condition, self._scope)
        star = left + [f for f in right if f.key not in shared]
        if join.kind in ("SEMI", "ANTI"):
            star = left
        elif self._found.dialect != "duckdb" and shared:
            star.sort(key=lambda f: shared.index(f.key) if f.key in shared else len(shared))
        for pivot in join.args.get("pivots") or ():
            star = self.pivot(pivot, start)
        return star

    def _using(self, name: exp.Expr, sides: Sequence[list[Source]]) -> str:
        name = name.this if isinstance(name, exp.Column) else name
        for side in sides:
            columns.resolve_name(name, Scope(sources=side), self._found)
        return self._found.key(name)

    def _item(self, node: exp.Expr) -> list[Field]:
        self._found.placed.add(id(node))
        start = len(self._scope.sources)
        if isinstance(node, exp.Subquery) and _holds_tables(node):
            star = self._item(node.this)
            if node.args.get("alias"):
                inner = self._scope.sources[start:]
                self._scope.sources[start:] = []
                for source in inner:
                    source.use_all()
                is_open = any(source.is_open for source in inner)
                star = self._register(Source(star, is_open=is_open), node)
        else:
            star = self._register(self._source(node), node)
        if sample := node.args.get("sample"):
            self._expressions.resolve(sample, self._scope)
        for pivot in node.args.get("pivots") or ():
            star = self.pivot(pivot, start)
        return self._extend(star, node, start)

    def _source(self, node: exp.Expr) -> Source:
        inner = node.this
        if isinstance(node, exp.Table) and isinstance(inner, exp.Identifier):
            return self._table(node)
        if isinstance(node, exp.Unnest):
            return self._function(node, node)
        if isinstance(node, exp.Table | exp.Lateral | exp.TableFromRows):
            call = inner.expression if isinstance(inner, exp.Dot) else inner
            if isinstance(call, _CALLS):
                return self._function(call, node)
        if isinstance(node, exp.Lateral) and isinstance(inner, QUERIES):
            return renamed(self._query(inner, self._scope), inner, self._found)
        if isinstance(node, exp.Table) and isinstance(inner, exp.Values):
            return renamed(self._query(inner, self._scope), inner, self._found)
        if isinstance(node, QUERIES):
            sees_siblings = self._found.dialect == "duckdb"  # where LATERAL is implied
            outer = self._scope if sees_siblings else Scope(self._scope.parent)
            return self._query(node, outer)
        raise unsupported(f"{quoted(node.sql(self._found.dialect, comments=False))} in FROM")

    def _table(self, node: exp.Table) -> Source:
        key = self._found.key(node.this)
        if not all(isinstance(node.args.get(p), exp.Identifier | None) for p in ("db", "catalog")):
            raise unsupported("An empty part in a table's name")
        if len(node.parts) == 1 and (cte := self._scope.cte(key)):
            self._found.cte_mentions.append((node, cte.name))
            return Source(cte.result.fields, key, cte.result.is_open)
        copy = self._found.tables.find(node)
        reference = Reference(node, copy, self._select)
        self._found.references.append(reference)
        for other in self._scope.sources:
            if other.key == key and other.reference and other.reference.copy is not copy:
                reference.shadowed = not (node.alias or other.reference.node.alias)
        fields = [Field(copy.keys[n], c.scan, reference, n) for n, c in copy.cells.items()]
        return Source(fields, key, reference=reference)

    def _function(self, call: exp.Expr, node: exp.Expr) -> Source:
        scan = widest(self._expressions.resolve(part, self._scope) for part in call.expressions)
        return function_source(call, node, scan, self._found)

    def _register(self, source: Source, node: exp.Expr) -> list[Field]:
        source = renamed(source, node, self._found)
        self._found.count_columns(len(source.fields))
        if len(self._scope.sources) > MAX_JOINS:
            raise too_complex(f"has more than {MAX_JOINS} joins in one FROM clause")
        self._scope.sources.append(source)
        self._found.sources.append(source)
        return source.fields


def _holds_tables(node: exp.Expr) -> bool:
    """Whether these are brackets around a join, not around a query."""
    inner = node.this
    if isinstance(inner, exp.Subquery):
        return bool(inner.args.get("alias") or inner.args.get("joins")) or _holds_tables(inner)
    return isinstance(inner, exp.Table | exp.Unnest | exp.Lateral)


def _natural(left: list[Field], right: list[Field], sides: Sequence[list[Source]]) -> list[str]:
    shared = [f.key for f in left if f.key and any(f.key == other.key for other in right)]
    sources = [source for side in sides for source in side]
    unsure = any(source.is_open for source in sources) or any(f.key is None for f in left + right)
    for source in sources:
        if source.reference:
            source.reference.by_name = True
        for field in source.fields:
            if unsure or field.key in shared:
                field.use()
    return shared
