"""The joins, filters and aggregates of a query, in terms of the warehouse's columns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.knowledge_ingest.sql.found import Hint
from steward.knowledge_ingest.sql.literals import without_literals
from steward.knowledge_ingest.sql.tracing import Tracer

LONGEST_HINT = 300
_MEASURES = (exp.Sum, exp.Avg, exp.Count, exp.CountIf, exp.Median, exp.ApproxDistinct)


def hints_of(tracer: Tracer, dialect: str) -> set[Hint]:
    found = set()
    for scope in tracer.scopes:
        if isinstance(scope.expression, exp.Select):
            for kind, tree in (*_conditions(tracer, scope), *_aggregates(tracer, scope)):
                columns = list(tree.find_all(exp.Column))
                tables = tuple(sorted({column.table for column in columns}))
                reads = tuple(sorted({f"{column.table}.{column.name}" for column in columns}))
                if columns and len(sql := without_literals(tree, dialect)) <= LONGEST_HINT:
                    found.add(Hint(kind, sql, tables, reads))
    return found


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    condition = condition.unnest() if condition else None
    if isinstance(condition, exp.And):
        return [part for side in condition.flatten() for part in conjuncts(side)]
    return [condition] if condition else []


def _conditions(
    tracer: Tracer, scope: Scope
) -> Iterator[tuple[Literal["join", "filter"], exp.Expr]]:
    query = scope.expression
    # DuckDB and Postgres print a view's joins in brackets, which puts them deeper in the tree.
    joins = (join for join in query.find_all(exp.Join) if join.parent_select is query)
    clauses = [join.args.get("on") for join in joins]
    clauses += [where.this] if (where := query.args.get("where")) else []
    pairs = defaultdict(list)
    for written in (part for clause in clauses for part in conjuncts(clause)):
        tree = tracer.inlined(written, scope)
        if tree is None or tree.find(exp.AggFunc, exp.Window):
            continue
        aliases = frozenset(column.table for column in written.find_all(exp.Column))
        if len(aliases) == 1:
            yield "filter", tree
        elif isinstance(tree, exp.EQ):
            left, right = sorted((tree.left, tree.right), key=lambda side: side.sql())
            if left != right:
                pairs[aliases].append(exp.EQ(this=left, expression=right))
    for equalities in pairs.values():
        yield "join", exp.and_(*sorted(equalities, key=lambda equality: equality.sql()))


def _aggregates(tracer: Tracer, scope: Scope) -> Iterator[tuple[Literal["aggregate"], exp.Expr]]:
    for select in scope.expression.args["expressions"]:
        tree = tracer.inlined(select, scope) if select.find(*_MEASURES) else None
        if tree is None or tree.find(exp.Window):
            continue
        # An aggregate of aggregates, like a window, means nothing without its grouping.
        if not any(call.find_ancestor(exp.AggFunc) for call in tree.find_all(exp.AggFunc)):
            yield "aggregate", tree
