"""What a model is told of a table's default filter and findings, as far as its asker may know."""

from collections.abc import Iterator

from steward.agent.llm.briefing.facts import Quote
from steward.agent.queries.guesses.naming import condition_of
from steward.agent.queries.guesses.rules import is_readable, rules_for
from steward.agent.queries.guesses.running import ties_of
from steward.agent.queries.queries import Queries
from steward.catalog.findings import question_about
from steward.catalog.model import ColumnRef

_ADVICE = {
    "settled": "Unless the question is about the others, keep only rows {}.",
    "supported": "Unless the question is about the others, keep only rows {}, and say so.",
    "unsure": "Nobody has settled whether to keep only rows {}: run a task, or ask.",
}
_RUNNING = (
    "A row may be current only while one of its {} runs, from {} until {}. "
    "A count in the present tense means {}."
)
_TOLD = ("span", "dated_by", "snapshot", "scale")


def guesses_about(queries: Queries, name: str, quotes: list[Quote]) -> Iterator[str]:
    """Yields sentences for the table's entry, and adds what they name to `quotes`."""
    scope, disclosure = queries.scope, queries.catalog_rules.disclosure

    def may_tell(table: str, columns: list[str], values: list[str]) -> bool:
        """Values of a column are rows' contents, which a model may not be sent."""
        if values and not scope.settings.model.share_rows:
            return False
        references = [ColumnRef(table, column) for column in columns]
        return all(any(disclosure.knows(r, value) for r in references) for value in values)

    for rule in rules_for(scope, name):
        if rule.standing in _ADVICE and is_readable(scope, rule):
            table = rule.table.name
            values = rule.texts if rule.kind == "void_rows" else []
            is_told = scope.access.sees_all_rows(table) and scope.settings.model.share_rows
            is_told = is_told or may_tell(table, rule.columns, values)
            test = condition_of(queries.wording, rule) if is_told else f"{rule.marks[0]} is valid"
            quotes.append(Quote(table, rule.columns))
            which = f"whose row of {table} has {test}" if rule.route else f"where {test}"
            yield _ADVICE[rule.standing].format(which)
    whole = queries.view.whole_table(name)
    for tie in ties_of(scope, name):
        if whole and tie.is_readable(scope):
            quotes.append(Quote(tie.table.name, [*tie.span.columns, *tie.join.many_columns]))
            advice = "only those" if tie.name in whole.settled else "those or all: ask which"
            yield _RUNNING.format(tie.table.name, *tie.span.columns, advice)
    for finding in whole.open_findings if whole else ():
        columns = list(finding.columns)
        values = list(finding.values) if finding.kind == "dated_by" else []
        is_seen = all(queries.view.column(name, column) for column in columns)
        if whole and finding.kind in _TOLD and is_seen and may_tell(name, columns, values):
            quotes.append(Quote(name, columns))
            verdict = "Likely: say so if you rely on it." if finding.supported else "Ask first."
            yield f"Unsettled: {question_about(whole, finding)} {verdict}"
