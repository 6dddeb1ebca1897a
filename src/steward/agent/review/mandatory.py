"""Finds SQL that asks about the very rows that a mandatory filter takes away."""

from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from steward.agent.queries.mandatory_filters import bare_condition
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement


def check_mandatory_columns(queries: Queries, sql: str) -> Iterator[Finding]:
    """Yields a doubt for each use of a mandatory filter's column that does not repeat the filter.

    `sql` is without the filters. A count of the rows that they drop would be a false zero.
    """
    statement = Statement.parsed(sql, queries.view)
    if statement is None:
        return
    for node in statement.tree.find_all(exp.Column):
        origin = statement.origin(node)
        table = queries.access.catalog.table(origin.table.name) if origin else None
        if not (origin and table and table.mandatory_filter):
            continue
        is_filter_column = origin.reference in table.filter_reads
        if is_filter_column and not _repeats(node, table.mandatory_filter, queries.view.dialect):
            names = {"table": table.name, "column": origin.column.name}
            text = queries.wording.say("mandatory_column", **names)
            yield Finding("mandatory_column", text, warning=text)


def _repeats(column: exp.Column, mandatory_filter: str, dialect: str) -> bool:
    """Whether the column stands in a condition of a WHERE that the filter has too."""
    where = column.find_ancestor(exp.Where)
    if where is None:
        return False
    [condition] = (each for each in _conjuncts(where.this) if _holds(each, column))
    required = _conjuncts(sqlglot.parse_one(mandatory_filter, dialect=dialect))
    written, *own = (bare_condition(each.sql(dialect), dialect) for each in (condition, *required))
    return written in own


def _conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    """Returns the conditions that AND joins."""
    condition = condition.unnest() if isinstance(condition, exp.Paren) else condition
    if isinstance(condition, exp.And):
        return [*_conjuncts(condition.left), *_conjuncts(condition.right)]
    return [condition]


def _holds(condition: exp.Expr, column: exp.Column) -> bool:
    return any(node is column for node in condition.walk())
