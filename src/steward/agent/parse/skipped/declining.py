"""Stops a question that names a skipped definition, before a column is added up in its place."""

from steward.agent.parse.message import Message
from steward.agent.parse.spans import Named, spans_naming
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Skipped
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key, spoken

RULE = "skipped_definition"


def decline_skipped_name(message: Message) -> None:
    """Raises `Declined`, with the reason, if the message names a skipped definition."""
    queries = message.parser.queries
    for entry in queries.access.catalog.skipped:
        for span in spans_naming(message, (entry.name, *entry.synonyms)):
            if may_know(queries, entry) and not _means_more(message, span):
                raise _declined(queries, entry)


def decline_skipped_measure(queries: Queries, measure: Measure) -> None:
    """Raises `Declined` for a skipped metric, and for the sum of a column with such a name."""
    if measure.metric and queries.view.metric(measure.metric):
        return
    summed = measure.of.name if measure.of and measure.function == "sum" else ""
    key = identifier_key(measure.metric or summed)
    for entry in queries.access.catalog.skipped if key else ():
        if key in map(identifier_key, (entry.name, *entry.synonyms)) and may_know(queries, entry):
            raise _declined(queries, entry)


def _means_more(message: Message, span: Named) -> bool:
    """Whether the words lie in a longer name or value, or are the person's own name for a thing.

    A table's name that follows a preposition, as in "revenue from orders", means the table.
    """
    tokens = message.tokens()
    for token in tokens.of_kind("name", "value"):
        if token.start <= span.start and span.end <= token.end:
            whole = [term for term in token.terms if term.fit <= Fit.WHOLE]
            if (token.start, token.end) != (span.start, span.end):
                return bool(token.lesson or token.values or whole)
            is_table = any(term.kind == "table" for term in whole)
            is_qualifier = is_table and tokens.before(token, "article").has("prep")
            return bool(token.lesson) or (is_qualifier and token is not tokens.of_kind("name")[0])
    return False


def may_know(queries: Queries, entry: Skipped) -> bool:
    """Whether the asker sees all that the skipped definition is about."""
    view = queries.view
    if not entry.about:
        return view.sees_everything()
    return all(
        view.column(table, column) if column else view.table(table) for table, column in entry.about
    )


def _declined(queries: Queries, entry: Skipped) -> Declined:
    wording = queries.wording
    for table, column in entry.about:
        wording.cite(table, [column] if column else [])
    for table in () if entry.about else queries.access.catalog.table_names():
        wording.cite(table)
    # The reason is prose, which can name what this person may not see.
    home = queries.access.catalog.table(entry.about[0].table) if entry.about else None
    reason = "".join(queries.catalog_rules.disclosure.whole([entry.reason], home))
    key = "skipped_because" if reason else "skipped_definition"
    return Declined(RULE, wording.say(key, name=spoken(entry.name), reason=reason))
