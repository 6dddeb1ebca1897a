"""Reads which rows a rule keeps or leaves out, as filters that all have to hold."""

from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.parse.offers import Unplaced
from steward.agent.parse.segments import QUOTES
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Filter, Measure
from steward.agent.tasks.query import Query

CUES = Cues(__file__)


def filters_for(rows: Message, about: Query, *, is_left_out: bool) -> tuple[Filter, ...]:
    """Returns the filters that keep only these rows, or all others, if the words name rows.

    Raises `NotUnderstood` if no filters can say that. Leaving out "web sales in Leeds" must keep
    the other web sales and the rest of Leeds, and "not web" with "not Leeds" keeps neither.
    """
    wording, listed = rows.wording, _listed(rows, about)
    if listed and not is_left_out:
        raise NotUnderstood(wording.say("correction_alternatives"))
    filters: list[Filter] = []
    for edited in listed or [_narrowed(rows, about)]:
        added = [each for each in edited.filters if each not in about.filters]
        is_filters_alone = edited.model_copy(update={"filters": about.filters}) == about
        if not is_left_out:
            return tuple(added) if is_filters_alone else ()
        if not (added or listed):
            return ()
        if len(added) != 1 or not is_filters_alone:
            raise NotUnderstood(wording.say("correction_combination"))
        filters.append(added[0].model_copy(update={"negated": not added[0].negated}))
    return tuple(filters)


def as_typed(part: Message) -> str:
    """Returns its words with the quotation marks around them, which mark a value."""
    tokens, text = part.tokens(), part.text
    start, end = tokens[0].start, tokens[-1].end
    if start and text[start - 1] in QUOTES:
        start -= 1
    if end < len(text) and text[end] in QUOTES:
        end += 1
    return text[start:end]


def _listed(rows: Message, about: Query) -> list[Query]:
    """Reads each of a list of different sorts of rows, as in "web sales and void ones".

    Returns nothing for values of one field, or for "sales that are web and void".
    """
    parts = [part for part in rows.split(CUES["and"] | CUES["or"]) if not part.is_spent]
    openings = [next(t for t in part.tokens() if not t.has("filler")) for part in parts]
    fields = [{value.field for value in token.values} for token in openings]
    if len(parts) < 2 or set.intersection(*fields):
        return []
    if not (all(fields) or rows.find(CUES["or"])):
        return []
    try:
        queries = [_narrowed(part, about) for part in parts]
    except NotUnderstood:  # the word joins something else, as in "5 or more"
        return []
    tested = {tuple((each.field, each.test) for each in query.filters) for query in queries}
    return queries if len(tested) > 1 else []


def _narrowed(rows: Message, about: Query) -> Query:
    """Reads the rows just as the follow-up "only …" is read."""
    try:
        query = Message(rows.parser, f"only {as_typed(rows)}").query(about).query
    except Unplaced:  # it may name that "only", which nobody typed
        words = as_typed(rows)
        raise NotUnderstood(rows.wording.say("correction_which_rows", words=words)) from None
    # "Sales with a price over 50" is read as their number, but only says what the test is about.
    table = query.measures[0].rows_of if query.measures else ""
    reaches = rows.wording.definitions.reaches
    is_count = table and query.measures == (Measure(rows_of=table),)
    if is_count and all(reaches(table, each.field) for each in query.filters):
        return query.model_copy(update={"measures": about.measures})
    return query
