"""Finds SQL that asks about the very rows that a mandatory filter takes away."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.queries.mandatory_filters import bare_condition
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement


def check_mandatory_columns(queries: Queries, sql: str) -> Iterator[Finding]:
    """`sql` is without the filters. A count of the rows that they drop would be a false zero."""
    statement = Statement.parsed(sql, queries.view)
    if statement is None:
        return
    origins = filter(None, map(statement.origin, statement.tree.find_all(exp.Column)))
    for column in dict.fromkeys(origin.reference for origin in origins):
        table = queries.access.catalog.table(column.table)
        if not (table and table.mandatory_filter and column in table.filter_reads):
            continue
        dialect = queries.view.dialect
        if bare_condition(table.mandatory_filter, dialect) not in bare_condition(sql, dialect):
            text = queries.wording.say("mandatory_column", table=table.name, column=column.column)
            yield Finding("mandatory_column", text, warning=text)
