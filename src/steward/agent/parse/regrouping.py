"""Keeps one figure over groups what it is, when a follow-up splits it."""

from steward.agent.parse.settle import UNITS
from steward.agent.parse.tokens import Tokens
from steward.agent.scope.definitions import Definitions
from steward.agent.scope.populations import is_dated
from steward.agent.tasks.intent import Field, Filter, Measure, Population
from steward.agent.tasks.query import Query


def with_figure_kept(definitions: Definitions, tokens: Tokens, last: Query, edited: Query) -> Query:
    """After an average per month or a count of those over a limit, "by town" splits that figure."""
    is_split = bool(edited.groups) and set(edited.groups).isdisjoint(last.groups)
    parts = {"groups", "across", "thresholds", "filters", "period"}
    is_same = edited.model_dump(exclude=parts) == last.model_dump(exclude=parts)
    if not (is_split and is_same) or edited.across or edited.thresholds:
        return edited
    if last.across == "count" and last.thresholds and not last.grain:
        return _counted(definitions, last, edited) or edited
    if last.across == "avg" and last.grain and not (last.thresholds or tokens.words(*UNITS)):
        measures = (each.model_copy(update={"average_per": last.grain}) for each in last.measures)
        return edited.model_copy(update={"measures": tuple(measures), "grain": None})
    return edited


def _counted(definitions: Definitions, last: Query, edited: Query) -> Query | None:
    """Returns the number of things that pass the limits, if all else describes those things."""
    [things] = last.groups
    key = definitions.table(things.table).key if things.entity else ()
    fields = (*edited.groups, *(condition.field for condition in edited.filters))
    if len(key) != 1 or things.via or last.dated_by or any(t.unit for t in last.thresholds):
        return None
    if not all(definitions.reaches(things.table, field) for field in fields):
        return None
    entity, sets = Field(table=things.table, name=key[0]), []
    for limit in last.thresholds:
        if edited.period and not is_dated(definitions, limit.measure, entity):
            return None
        among = Population(
            measure=limit.measure, test=limit.test, values=limit.values, period=edited.period
        )
        sets.append(Filter(field=entity, test="among", among=among))
    update = {"measures": (Measure(rows_of=things.table),), "filters": (*edited.filters, *sets)}
    return edited.model_copy(update={**update, "period": None})
