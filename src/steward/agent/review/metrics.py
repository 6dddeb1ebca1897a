"""A metric's own aggregate, computed without the conditions that belong to the metric."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.tasks.intent import Intent, Measure


def check_metric_filters(queries: Queries, statement: Statement) -> Iterator[Finding]:
    yield from check_corrections(queries, statement)


def check_corrections(queries: Queries, statement: Statement) -> Iterator[Finding]:
    """Finds the aggregates that leave out a condition that the asker has given their metric."""
    definitions = queries.definitions
    tested = {str(o) for test in statement.conditions() for o in statement.origins(test)}
    used = {
        str(o) for call in statement.tree.find_all(exp.AggFunc) for o in statement.origins(call)
    }
    for metric in queries.view.metrics():
        columns = {f"{c.table}.{c.name}" for c in definitions.tree(metric.sql).find_all(exp.Column)}
        if not (columns and columns <= used):
            continue
        [measure] = queries.with_corrections(
            Intent(measures=(Measure(metric=metric.name),))
        ).measures
        for taught in measure.filters:
            if not set(map(str, definitions.dimension(taught.field).reads)) <= tested:
                name = queries.wording.field(taught.field)
                yield Finding("missing_filter", f"{metric.name} needs its condition on {name}.")
