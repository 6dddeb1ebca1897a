"""The rule for rows that last a while, in a question that names no time."""

from datetime import date

from sqlglot import exp

from steward.agent.compile.clock import DATED
from steward.agent.queries.guesses.rules import Rule, Standing
from steward.agent.scope.lifetimes import holds_people, is_leaving, standing_findings
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.periods import DAY
from steward.catalog.entries import Finding
from steward.catalog.levels import names_a_level, names_a_rate
from steward.catalog.model import Table


def ended_rule(scope: Scope, home: str, measure: Measure | None) -> Rule | None:
    """Returns the rule that keeps today's rows, where the others may not be meant.

    Those who have left are not staff, while a contract that has ended is still a contract.
    """
    table = scope.view.whole_table(home)
    spans = standing_findings(table, "span") if table else []
    if not table or len(spans) != 1 or standing_findings(table, "versions"):
        return None
    [finding] = spans
    keep, end = runs_today(scope, table, finding), table.column(finding.columns[-1])
    if not (keep and end):
        return None
    is_sure = finding.supported or finding.name in table.settled
    amount = measure.of.name if measure and measure.of and measure.function != "count" else ""
    standing: Standing = "counted"
    if is_leaving(end.plain_name or end.name) and is_sure:
        standing = "supported"
    elif holds_people(table, finding.columns[1]) or names_a_level(amount) or names_a_rate(amount):
        standing = "unsure"
    elif amount:
        return None
    rule = Rule(table, keep, standing, finding, is_apart=True)
    ruling = table.settled.get(rule.name_in_home)
    if ruling is None:
        return rule
    return Rule(table, keep, "supported" if ruling else "counted", finding, is_apart=True)


def runs_today(scope: Scope, table: Table, finding: Finding) -> exp.Expr | None:
    """Returns the condition that a row's span holds today, if its columns are dates."""
    dates = [found for name in finding.columns if (found := table.column(name))]
    is_keyed = [(each.kind, each.stored_as) for each in dates] == [("integer", "yyyymmdd")] * 2
    if not (is_keyed or [each.kind in DATED for each in dates] == [True, True]):
        return None
    start, end = (exp.column(name, table.name, quoted=True) for name in finding.columns)
    day = scope.today() + DAY
    tomorrow = exp.convert(int(f"{day:%Y%m%d}")) if is_keyed else _date(day)
    # An end such as 0, -1 or 1900-01-01 stands for none.
    has_no_end = end < (exp.convert(1902_01_01) if is_keyed else _date(date(1902, 1, 1)))
    return exp.and_(
        exp.or_(end.is_(exp.null()), end >= tomorrow, has_no_end),
        exp.or_(start.is_(exp.null()), start < tomorrow),
    )


def _date(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")
