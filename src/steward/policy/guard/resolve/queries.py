"""Resolves a query: its CTEs, set operations and clauses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from steward.policy.guard.denial import Denial, unknown_name, unsupported
from steward.policy.guard.resolve.aliases import renamed
from steward.policy.guard.resolve.expressions import Expressions
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Cte, Field, Scope, Source, widest
from steward.policy.guard.resolve.select_list import select_list
from steward.policy.guard.resolve.sources import FromClause
from steward.policy.guard.resolve.table_functions import values_columns

_SOURCES = {exp.Table, exp.Lateral, exp.TableFromRows}
_CLAUSES = ("where", "group", "having", "qualify", "windows", "sample")
_SORTING = ("order", "distinct", "distribute", "sort", "cluster", "limit", "offset")


def resolve(tree: exp.Expr, nodes: Sequence[exp.Expr], found: Findings) -> Source:
    """The statement's result. Everything else is noted in `found`."""
    result = _Queries(found).query(tree, Scope())
    if any(type(node) in _SOURCES and id(node) not in found.placed for node in nodes):
        raise unsupported("A table in this part of a query")
    if found.dialect == "postgres":
        _check_no_call_in_disguise(found)
    return result


class _Queries:
    def __init__(self, found: Findings) -> None:
        self._found = found
        self._expressions = Expressions(found, self.query)

    def query(self, node: exp.Expr, outer: Scope) -> Source:
        outer = self._with(node, outer)
        if isinstance(node, exp.Select):
            return self._select(node, outer)
        if isinstance(node, exp.SetOperation):
            result = self._set_operation(node, outer)
        elif isinstance(node, exp.Subquery):
            result = self.query(node.this, outer)
        elif isinstance(node, exp.Values):
            result = self._values(node, outer)
        elif isinstance(node, exp.Pivot) and node.this:
            scope = Scope(outer)
            clause = FromClause(node, scope, self._found, self.query)
            clause.add(node.this)
            return Source(clause.pivot(node, 0), is_open=True)
        elif isinstance(node, exp.Table) and isinstance(node.this, exp.Values):
            self._found.placed.add(id(node))
            result = self._values(node.this, outer)
        else:
            raise unsupported("This form of query")
        self._sort_result(node, result, outer)
        return result

    def _with(self, node: exp.Expr, outer: Scope) -> Scope:
        clause = node.args.get("with_")
        if not clause:
            return outer
        scope = Scope(outer)
        for cte in clause.expressions:
            key = self._found.key(cte.args["alias"].this)
            if key in scope.ctes:
                raise Denial("syntax", "Two CTEs have the same name. Rename one.")
            # Under a name of ours, a CTE cannot be taken for a table, whatever the engine's scopes.
            name = f"steward_cte_{len(self._found.ctes) + 1}"
            self._found.ctes.append((cte, name))
            body = cte.this
            while isinstance(body, exp.Subquery) and body.is_wrapper:
                body = body.this
            recursive = clause.args.get("recursive") or self._found.dialect == "snowflake"
            if recursive and isinstance(body, exp.Union):
                inner = self._with(body, scope)
                result = renamed(self.query(body.this, inner), cte, self._found)
                scope.ctes[key] = Cte(name, result)
                step = self.query(body.expression, inner)
                self._sort_result(body, result, inner)
                result.fields = [replace(f, scan=max(f.scan, step.scan)) for f in result.fields]
            else:
                result = renamed(self.query(body, scope), cte, self._found)
            result.fields = _numbered_duplicates(result.fields, self._found.dialect)
            scope.ctes[key] = Cte(name, result)
        return scope

    def _select(self, select: exp.Select, outer: Scope) -> Source:
        scope = Scope(outer)
        if clause := select.args.get("from_"):
            scope.star = FromClause(select, scope, self._found, self.query).add(clause.this, select)
        elif select.args.get("joins") or select.args.get("laterals"):
            raise unsupported("A join without FROM")
        result = select_list(select, scope, self._found, self._expressions)
        for name in _CLAUSES:
            for part in _parts(select, name):
                self._expressions.resolve(part, scope)
        outputs = {field.key for field in result.fields}
        for name in _SORTING:
            for part in _parts(select, name):
                for item in part.expressions if name == "order" else [part]:
                    if not (name == "order" and self._is_output(item.this, outputs)):
                        self._expressions.resolve(item, scope)
        if select.parent:
            result.fields = _numbered_duplicates(result.fields, self._found.dialect)
        return result

    def _is_output(self, key: exp.Expr, outputs: set[str | None]) -> bool:
        """ORDER BY looks in the select list first, in every engine."""
        if not isinstance(key, exp.Column) or key.table:
            return False
        if self._found.dialect == "duckdb":  # where an UNNEST may ignore its alias
            self._found.unqualified.add(self._found.key(key.this))
        return self._found.key(key.this) in outputs

    def _set_operation(self, node: exp.SetOperation, outer: Scope) -> Source:
        chain = [node]  # a loop, since a UNION can have hundreds of branches
        while isinstance(left := chain[-1].this, exp.SetOperation) and not any(
            left.args.get(name) for name in ("with_", *_SORTING[2:], "order")
        ):
            chain.append(left)
        result = self.query(chain[-1].this, outer)
        for operation in reversed(chain):
            right = self.query(operation.expression, outer)
            result = _combined(result, right, bool(operation.args.get("by_name")))
        return result

    def _values(self, node: exp.Expr, outer: Scope) -> Source:
        scan = widest(self._expressions.resolve(row, outer) for row in node.expressions)
        first = node.expressions[0]
        width = len(first.expressions) if isinstance(first, exp.Tuple) else 1
        return Source([Field(name, scan) for name in values_columns(width, self._found.dialect)])

    def _sort_result(self, node: exp.Expr, result: Source, outer: Scope) -> None:
        # DuckDB also sorts a UNION by any expression of its branches, which are resolved already.
        is_loose = self._found.dialect == "duckdb" and isinstance(node, exp.SetOperation)
        for name in ("order", "limit", "offset"):
            for part in _parts(node, name):
                sources = [Source(result.fields, is_open=result.is_open)]
                if is_loose:
                    branches = {id(table) for table in node.find_all(exp.Table)}
                    sources += [
                        source
                        for source in self._found.sources
                        if not source.reference or id(source.reference.node) in branches
                    ]
                    names = (self._found.key(a.args["alias"]) for a in node.find_all(exp.Alias))
                    sources.append(Source([Field(name) for name in names]))
                self._expressions.resolve(part, Scope(outer, sources=sources))


def _parts(node: exp.Expr, clause: str) -> list[exp.Expr]:
    value = node.args.get(clause)
    return value if isinstance(value, list) else [value] if isinstance(value, exp.Expr) else []


def _combined(left: Source, right: Source, by_name: bool) -> Source:
    if by_name or left.is_open or right.is_open or len(left.fields) != len(right.fields):
        scan = max(left.scan, right.scan)
        keys = [f.key for f in left.fields]
        keys += [f.key for f in right.fields if by_name and f.key not in keys]
        is_open = left.is_open or (by_name and right.is_open)
        return Source([Field(key, scan) for key in keys], is_open=is_open)
    pairs = zip(left.fields, right.fields, strict=True)
    return Source([Field(a.key, max(a.scan, b.scan)) for a, b in pairs])


def _numbered_duplicates(fields: list[Field], dialect: str) -> list[Field]:
    """DuckDB calls a subquery's second `id` `id_1`."""
    if dialect != "duckdb":
        return fields
    seen: Counter[str | None] = Counter()
    numbered = []
    for field in fields:
        count = seen[field.key]
        seen[field.key] += 1
        numbered.append(
            replace(field, key=f"{field.key}_{count}") if count and field.key else field
        )
    return numbered


def _check_no_call_in_disguise(found: Findings) -> None:
    """Postgres reads `t.f` as `f(t)` if t has no such column. This holds whichever t it picks."""
    for source in found.function_sources:
        for qualifier, column in found.qualified:
            if qualifier == source.key and not source.named(column):
                raise unknown_name(
                    "column", f"{qualifier}.{column}", "It could be a function call."
                )
