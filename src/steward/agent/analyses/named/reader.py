"""Reads the name of one of the catalog's saved queries as that query."""

from steward.agent.analyses.handler import Handler
from steward.agent.analyses.query.analysis import QUERY
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.spans import Named, spans_naming
from steward.agent.parse.tokens import Value
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Measure, Ranking
from steward.agent.tasks.periods import Period
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task, parts_of
from steward.agent.wording.wording import Wording
from steward.catalog.entries import QueryEntry
from steward.catalog.terms import Fit
from steward.catalog.words import spoken

CUES = Cues(__file__)
_OPENING = {"filler", "opening", "article", "show", "list", "pronoun"}


class SavedQueries:
    """It has no task of its own: what it reads is a query like any other, run as the asker."""

    task_types: tuple[type[Task], ...] = ()

    def read(self, message: Message, last: Last) -> Query | None:
        """Words beside the name, as in "weekly sales for last March", change the query."""
        queries = message.parser.queries
        found = [
            (span, saved)
            for saved in queries.access.catalog.queries
            for span in spans_naming(message, (saved.name, *saved.query.synonyms))
        ]
        for span, saved in sorted(found, key=lambda pair: pair[0].start - pair[0].end):
            query = _as_seen(_query_of(saved.query), message.parser)
            if query and (read := _read(message, span, query)):
                queries.wording.note("is_saved_query", name=spoken(saved.name))
                return read
        return None

    def describe(self, task: Query, wording: Wording) -> str:
        return QUERY.describe(task, wording)

    def answer(self, task: Query, queries: Queries) -> Answer:
        return QUERY.answer(task, queries)


def _read(message: Message, span: Named, query: Query) -> Query | None:
    rest = message.copy()
    rest.remove(*span)
    is_called_for = rest.take(CUES["saved_query"])
    rest.take(CUES["run"], "start")
    if not is_called_for and _is_other_name(message, span):
        return None
    # Words before the name, as in "forecast weekly sales", ask for something else.
    if not all(token.classes & _OPENING for token in rest.part(end=span.start).tokens()):
        return None
    rest = rest.part(span.end)
    if rest.is_spent:
        return query
    try:
        parsed = rest.query(query)
    except NotUnderstood:
        return None
    return parsed.query if parsed.is_edit else None


def _is_other_name(message: Message, span: Named) -> bool:
    """Whether the words are, or lie within, the whole name of a metric, dimension or table."""
    return any(
        term.fit <= Fit.WHOLE
        for token in message.tokens().of_kind("name")
        if token.start <= span.start and span.end <= token.end
        for term in token.terms
    )


def _query_of(entry: QueryEntry) -> Query:
    ranking = None
    if entry.sort:
        by = Measure(metric=entry.sort) if entry.sort in entry.metrics else _field(entry.sort)
        ranking = Ranking(by=by, descending=entry.descending, limit=entry.limit)
    return Query(
        measures=tuple(Measure(metric=name) for name in entry.metrics),
        groups=tuple(map(_field, entry.by)),
        grain=entry.grain,
        filters=tuple(
            Filter(field=_field(each.field), **each.model_dump(exclude={"field"}))
            for each in entry.where
        ),
        period=Period(start=entry.start, end=entry.end) if entry.start or entry.end else None,
        ranking=ranking,
    )


def _field(name: str) -> Field:
    table, _, last = name.rpartition(".")
    return Field(table=table, name=last)


def _as_seen(query: Query, parser: Parser) -> Query | None:
    """Returns the query with only the values that the asker's rows hold.

    A query with one hidden part is gone whole, since the rest would be another query.
    """
    definitions, filters = parser.queries.definitions, []
    try:
        for measure in query.measures:
            definitions.metric(measure)
        for field in parts_of(query, Field):
            definitions.dimension(field)
    except UnknownName:
        return None
    for condition in query.filters:
        if not parser.finder.is_clear(condition.field):
            return None
        if condition.test != "in":
            filters.append(condition)
        elif seen := parser.finder.confirmed(Value(condition.field, condition.values)):
            filters.append(condition.model_copy(update={"values": seen.values}))
        elif not condition.negated:
            return None
    return query.model_copy(update={"filters": tuple(filters)})


SAVED_QUERIES: Handler = SavedQueries()
