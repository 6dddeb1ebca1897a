"""Runs every check on a statement and its result."""

from steward.agent.review.demands import Demands, check_constants, check_definitions, check_literals
from steward.agent.review.finding import Finding
from steward.agent.review.joins import check_joins
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked, check_values
from steward.agent.review.window import check_window
from steward.agent.understand.values import ValueFinder
from steward.agent.work import Work
from steward.policy.request import Result


def review(
    work: Work, finder: ValueFinder, demands: Demands, statement: Statement, result: Result
) -> list[Finding]:
    if not result.reads:
        return [Finding("no_table", "It reads no table, so its figures are not the data's.")]
    found = [
        *check_constants(work, statement),
        *check_masked(statement, result),
        *check_joins(statement, demands.tables),
        *check_values(work, finder, statement),
        *check_definitions(work, statement, demands),
        *check_window(statement, demands.period, work.today()),
        *check_literals(work, statement, demands),
    ]
    if all(cell is None for row in result.rows for cell in row):
        found.append(Finding("empty", "It has no rows, or only NULL. Check its conditions.", True))
    return list(dict.fromkeys(found))
