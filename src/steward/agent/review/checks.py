"""Runs every check on a model's SQL and its result."""

from collections.abc import Iterable

from steward.agent.queries.queries import Queries
from steward.agent.review.constants import check_constants
from steward.agent.review.finding import Finding
from steward.agent.review.metrics import check_metric_filters
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked
from steward.policy.request import Result


def review(queries: Queries, sql: str, result: Result, known: Iterable[str] = ()) -> list[Finding]:
    """Checks SQL that has run against the catalog and the asker's own rows.

    `known` is every text that the model was given, the question included. It is used only to
    allow the numbers in it.
    """
    statement = Statement.parsed(sql, queries.view)
    if statement is None:
        return [Finding("unreadable", "It could not be checked. Write it more simply.")]
    if not result.reads:
        return [Finding("no_table", "It reads no table, so its figures are not the data's.")]
    found = [
        *check_constants(statement, queries.request.question, known),
        *check_masked(statement, result),
        *check_metric_filters(queries, statement),
    ]
    return list(dict.fromkeys(found))
