"""Runs every check on a model's SQL and its result."""

from collections.abc import Iterable

from steward.agent.queries.queries import Queries
from steward.agent.review.constants import check_constants
from steward.agent.review.currencies import check_currencies
from steward.agent.review.dates import check_dates
from steward.agent.review.finding import Finding
from steward.agent.review.guesses import check_kept_rows
from steward.agent.review.hidden_rows import check_hidden_rows
from steward.agent.review.joins import check_joins
from steward.agent.review.levels import check_summed_levels
from steward.agent.review.links import Links
from steward.agent.review.metrics import check_corrections, check_metric_filters, check_timed_names
from steward.agent.review.probes import Probes
from steward.agent.review.repeats import check_repeats
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked, check_patterns, check_values
from steward.agent.review.versions import check_versions
from steward.agent.tasks.asking import Declined
from steward.agent.wording.wording import Wording
from steward.policy.request import Result


def review(queries: Queries, sql: str, result: Result, known: Iterable[str] = ()) -> list[Finding]:
    """Checks SQL that has run against the catalog and the asker's own rows.

    `known` is every text that the model was given. It is used only to allow the numbers in it.
    """
    found = dict.fromkeys(_findings(queries, sql, result, known))
    # A message may quote the SQL, and goes to the model.
    return [finding._replace(message=queries.protected(finding.message)) for finding in found]


def _findings(queries: Queries, sql: str, result: Result, known: Iterable[str]) -> list[Finding]:
    statement = Statement.parsed(sql, queries.view)
    if statement is None:
        return [Finding("unreadable", "It could not be checked. Write it more simply.")]
    if not result.reads:
        return [Finding("no_table", "It reads no table, so its figures are not the data's.")]
    found = [*check_constants(queries, statement, known), *check_corrections(queries, statement)]
    if result.row_filters:
        found += check_hidden_rows(queries.scope, statement)
    if masked := list(check_masked(statement, result)):
        return [*masked, *found]  # a probe of a mask would say nothing true
    # The probes are limited, so the checks that most need theirs come first.
    probes = Probes(queries)
    selects = [Links(statement, scope) for scope in statement.scopes]
    for links in selects:
        found += check_repeats(probes, links)
        found += check_summed_levels(probes, links)
        found += check_metric_filters(probes, links)
        found += check_timed_names(queries, links)
    found += check_kept_rows(queries, statement, selects)
    found += check_currencies(probes, statement)
    found += check_dates(probes, statement)
    found += check_values(probes, statement)
    found += check_patterns(probes, statement)
    for links in selects:
        found += check_joins(probes, links)
        found += check_versions(queries.wording, links)
    return found


def run_kept_sql(queries: Queries, sql: str) -> Result:
    """Runs SQL that was written for someone else or on another day, as a recipe's step is.

    It is declined if this asker's masks or hidden rows would make its figures wrong.
    """
    result = queries.run(sql, "sql")
    statement = Statement.parsed(sql, queries.view)
    findings = [Finding("unreadable", "")]
    if statement:
        findings = [*check_masked(statement, result), *check_hidden_rows(queries.scope, statement)]
    if why := why_withheld(queries.wording, findings):
        raise Declined(findings[0].check, why)
    return result


def why_withheld(wording: Wording, findings: Iterable[Finding]) -> str:
    """Tells the asker which problems kept a result from being shown; empty if there were none."""
    checks = dict.fromkeys(finding.check for finding in findings if not finding.is_doubt)
    reasons = [wording.say(f"withheld_{check}") for check in checks]
    return wording.say("withheld", reasons=wording.listed(reasons)) if reasons else ""
