"""Runs every check on a statement and its result."""

from collections.abc import Iterable

from steward.agent.parse.parser import Parser
from steward.agent.review.constants import check_constants
from steward.agent.review.demands import Demands, check_definitions, check_literals
from steward.agent.review.finding import Finding
from steward.agent.review.joins import check_joins
from steward.agent.review.links import Links
from steward.agent.review.phrases import check_phrases
from steward.agent.review.repeats import check_repeats
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked, check_values
from steward.agent.review.window import check_window
from steward.policy.request import Result


def review(
    parser: Parser, demands: Demands, statement: Statement, result: Result, known: Iterable[str]
) -> list[Finding]:
    """`known` is what the model was told of the catalog, the documents and earlier results."""
    queries = parser.queries
    if not result.reads:
        return [Finding("no_table", "It reads no table, so its figures are not the data's.")]
    amounts = [str(token.number.value) for token in demands.tokens if token.number]  # as in "5k"
    selects = [Links(statement, scope) for scope in statement.scopes]
    found = [
        *check_constants(statement, " ".join([queries.request.question, *amounts]), known),
        *check_masked(statement, result),
        *(finding for links in selects for finding in check_joins(links, demands.tables)),
        *(finding for links in selects for finding in check_repeats(links, demands)),
        *check_values(queries, parser.finder, statement),
        *check_definitions(queries.wording, statement, demands),
        *check_window(statement, demands.period, queries.wording.today()),
        *check_literals(queries, statement, demands),
        *check_phrases(statement, demands.tokens, parser.meanings),
    ]
    if all(cell is None for row in result.rows for cell in row):
        found.append(
            Finding("empty", "It has no rows, or only NULL. Check its conditions.", "doubt")
        )
    return list(dict.fromkeys(found))
