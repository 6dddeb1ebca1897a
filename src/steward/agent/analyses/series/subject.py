"""Narrows a task's query to the one figure that an analysis works on."""

from collections.abc import Collection

from steward.agent.analyses.parts import FIGURE, check_parts
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import applied, mended, prepared, run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import declared_grain, is_plain
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack, NotUnderstood
from steward.agent.tasks.intent import Filter, Intent, Ranking
from steward.agent.tasks.query import Query

SERIES = (*FIGURE, "grain")  # the parts of a query that make a series


def one_figure(queries: Queries, query: Query, parts: Collection[str]) -> tuple[Query, Intent]:
    """Returns the query as the person chose to narrow it, and its intent, ready to run.

    The query may set only `parts`. It asks which measure is meant if there are several, and
    which group if the query has groups.
    """
    wording = queries.wording
    if not query.measures:
        raise AskBack(wording.say("figures_only"))
    check_parts(wording, query, parts)
    if query.groups[1:]:
        raise NotUnderstood(wording.say("too_much_at_once"))
    options = {wording.measure(measure): measure for measure in query.measures}
    measure = wording.choices.pick("series", wording.say("series_which_measure"), options)
    query = query.model_copy(update={"measures": (measure,)})
    if query.groups:
        filters = (*query.filters, *_chosen_group(queries, query))
        query = query.model_copy(update={"groups": (), "filters": filters})
    return prepared_series(queries, query)


def prepared_series(queries: Queries, query: Query) -> tuple[Query, Intent]:
    """Returns the query as it was mended, and its intent, ready to be given a grain.

    The intent lacks the period that would be assumed for a single figure.
    """
    definitions, stepped = queries.definitions, query
    if not (query.period or query.grain or all(is_plain(definitions, m) for m in query.measures)):
        stepped = query.model_copy(update={"grain": declared_grain(definitions, *query.measures)})
    intent = mended(queries, intent_of(queries.wording, stepped))
    ready = applied(queries, intent).model_copy(update={"grain": query.grain})
    return query.model_copy(update={"measures": intent.measures}), ready


def _chosen_group(queries: Queries, query: Query) -> tuple[Filter, ...]:
    """Offers the largest groups, and returns the filter for the chosen one. The total has none."""
    wording, [field] = queries.wording, query.groups
    update = {"grain": None, "period": None, "ranking": Ranking(limit=MAX_OPTIONS - 1)}
    largest = prepared(queries, intent_of(wording, query.model_copy(update=update)))
    _, _, evidence = run_intent(queries, largest)
    options: dict[str, tuple[Filter, ...]] = {wording.say("series_total"): ()}
    for value, *_ in evidence.rows:
        if value is not None:
            options[wording.value(value)] = (Filter(field=field, values=(value,)),)
    text = wording.say("series_which_group", name=wording.field(field))
    return wording.choices.pick("series_group", text, options, confirm=True)
