"""Settles which things a counting metric's name stands for, where it is not the figure."""

from steward.agent.parse.draft import Draft
from steward.agent.scope.populations import counted_key, root_key
from steward.agent.tasks.intent import Filter, Measure, Population
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import parts_of
from steward.agent.wording.populations import things_of
from steward.agent.wording.wording import Wording
from steward.catalog.words import identifier_key


def with_described_set(wording: Wording, draft: Draft, query: Query) -> Query:
    """Makes "list Gold members" list those whom "how many Gold members" counts.

    It is for a value that only the rows of the metric have, and not the things themselves.
    """
    definitions = wording.definitions
    subjects = [n for n in (*draft.sets, *draft.nouns) if n.metrics and n.token.role == "qualifier"]
    if not query.rows_of or len(subjects) != 1 or subjects[0].metrics[1:]:
        return query
    [measure] = subjects[0].metrics
    key = counted_key(definitions, measure)
    moved = tuple(
        condition
        for condition in query.filters
        if condition.test == "in" and not condition.negated
        if not definitions.is_calendar(condition.field)
        if not wording.view.routes(query.rows_of, definitions.home(condition.field))
        if all(definitions.reaches(table, condition.field) for table in definitions.tables(measure))
    )
    if not (key and moved):
        return query
    kept = [f for f in query.filters if f not in moved]
    old = next((f for f in kept if f.among and f.among.measure == measure), None)
    among = Population(
        measure=measure.model_copy(update={"filters": moved}),
        period=old.among.period if old and old.among else None,
    )
    new = Filter(field=root_key(definitions, key), test="among", among=among)
    return query.model_copy(update={"filters": (*(f for f in kept if f is not old), new)})


def note_bare_nouns(wording: Wording, draft: Draft, query: Query) -> None:
    """Says where a metric's name stood for all the things, and how to ask for those it counts."""
    definitions = wording.definitions
    used = {measure.metric for measure in parts_of(query, Measure)}
    for named in draft.nouns:
        measure, key = named.metrics[0], counted_key(definitions, named.metrics[0])
        is_described = identifier_key(measure.metric) != identifier_key(named.token.text)
        if key and is_described and named.token.role and measure.metric not in used:
            things, name = things_of(wording, key), wording.measure(measure)
            wording.note("noun_means_all", text=named.token.text, things=things, name=name)
