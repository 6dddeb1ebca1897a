"""Whose status a value is, and whether a query is about where things stand now."""

from steward.agent.language import word_list
from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.offers import doubt
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.words import name_key, name_words, value_key

CUES = Cues(__file__)


def confirm_status_of_other(
    wording: Wording, meanings: Meanings, tokens: Tokens, value: Token, field: Field
) -> None:
    """Asks before "bills cancelled" is read as the bills of bookings that were cancelled."""
    definitions = meanings.definitions
    beside = (tokens.after(value), tokens.before(value, "is", "not"))
    noun = next((token for token in beside if token.kind == "name"), None)
    if noun is None or value.owner or noun.lead & {"by", "each"} or not meanings.counts_rows(noun):
        return
    measured = (table for m in meanings.metrics(noun) for table in definitions.tables(m))
    tables = [*meanings.rows_named(noun), *measured]
    if not _is_status(definitions, field) or any(_has_it(definitions, t, field) for t in tables):
        return
    if all(definitions.reaches(table, field) for table in tables):
        others = wording.plural(wording.table(definitions.home(field)))
        text = wording.say("status_of_other", value=value.text, others=others, things=noun.text)
        options = {wording.say("is_in", name=wording.field(field), values=value.text): True}
        with doubt():
            wording.choices.pick(f"status:{value_key(value.text)}", text, options, confirm=True)


def is_of_now(definitions: Definitions, query: Query) -> bool:
    """Whether "now" adds nothing to the query. To "takings now", it does."""
    if query.period or query.grain or query.compare or query.dated_by:
        return False
    measures = query.measures or ((Measure(rows_of=query.rows_of),) if query.rows_of else ())
    return bool(measures) and all(_stands(definitions, query, each) for each in measures)


def _stands(definitions: Definitions, query: Query, measure: Measure) -> bool:
    metric = definitions.metric(measure)
    if measure.metric and metric.filter and _has_word(metric.name, "waiting"):
        return True
    is_count = definitions.function(metric) == "count"
    for condition in query.filters:
        field = condition.field
        is_own = all(_has_it(definitions, table, field) for table in definitions.tables(measure))
        is_waiting = all(_has_word(str(value), "waiting") for value in condition.values)
        is_kept = condition.test == "in" and not condition.negated
        if is_kept and is_own and _is_status(definitions, field) and (is_count or is_waiting):
            return True
    # Rows with no date and no status have no past that could be counted by mistake.
    table = definitions.view.whole_table(measure.rows_of) if measure.rows_of else None
    return table is not None and not any(
        column.kind in ("date", "timestamp", "instant", "boolean")
        or column.role == "time"
        or not word_list("states").isdisjoint(name_words(column.plain_name or column.name))
        or not word_list("flags").isdisjoint(name_words(column.plain_name or column.name))
        for column in table.columns
    )


def _is_status(definitions: Definitions, field: Field) -> bool:
    return _has_word(definitions.head(field), "status")


def _has_it(definitions: Definitions, table: str, status: Field) -> bool:
    """Whether the status is that of the table's rows, or of the rows whose lines they are."""
    home = definitions.home(definitions.seen_from(table, status))
    if home in (table, ""):
        return True
    own, other = (_words_of(definitions, name) for name in (table, home))
    is_list = any((word,) in CUES["status"] for word in other)
    is_header = bool(own & word_list("lines") and own & other - word_list("table_prefixes"))
    is_joined = any(len(route) == 1 for route in definitions.view.routes(table, home))
    return is_joined and (is_list or is_header)


def _words_of(definitions: Definitions, name: str) -> set[str]:
    table = definitions.table(name)
    return {name_key([word]) for n in (table.path[-1], *table.synonyms) for word in name_words(n)}


def _has_word(name: str, cue: str) -> bool:
    return any((word,) in CUES[cue] for word in name_words(name))
