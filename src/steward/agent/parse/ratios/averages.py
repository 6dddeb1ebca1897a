"""Settles when "average" only repeats what a ratio is, and when it asks for more."""

from collections.abc import Mapping

from sqlglot import exp

from steward.agent.parse.draft import Draft
from steward.agent.parse.tokens import Token
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Field, Measure, swap_measure
from steward.agent.tasks.periods import Period, Unit
from steward.agent.tasks.query import Query
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric

_UNITS: tuple[Unit, ...] = ("month", "quarter", "year")


def is_average(definitions: Definitions, metric: Metric) -> bool:
    """Whether it is a mean or a ratio. A maximum that is divided by 60 is neither."""
    if function := definitions.function(metric):
        return function == "avg"
    tree = definitions.tree(metric.formula or metric.sql)
    divisions = list(tree.find_all(exp.Div))
    if any(division.right.find(exp.Column, exp.AggFunc) for division in divisions):
        return True
    parts = [definitions.metric(Measure(metric=name)) for name in metric.parts]
    if parts:
        return all(is_average(definitions, part) for part in parts)
    calls = list(tree.find_all(exp.AggFunc))
    return bool(calls) and all(isinstance(call, exp.Avg) for call in calls)


def with_averaged_ratios(
    wording: Wording, draft: Draft, query: Query, bound: Mapping[Token, Measure | Field]
) -> Query:
    """Asks what is averaged where a ratio of the whole period is no average of its months'.

    A year's leavers over its opening members are about twelve times a month's.
    """
    definitions = wording.definitions
    for token in draft.names("measure"):
        measure = bound[token]
        if token.function != "avg" or not (isinstance(measure, Measure) and measure.metric):
            continue
        parts = definitions.aggregates(measure)
        stands = [bool(part.timing.level or part.timing.window) for part in parts]
        has_flow = any(part.timing.is_plain or part.timing.first_per for part in parts)
        if len(parts) < 2 or not (any(stands) and has_flow):
            continue
        options = {
            wording.say("ratio_average_of", unit=wording.say(unit)): measure.model_copy(
                update={"average_per": unit}
            )
            for unit in _units_within(wording, query)
        }
        if options:
            options[wording.say("ratio_average_none")] = measure
            text = wording.say("ratio_average_how", name=wording.measure(measure))
            query = swap_measure(query, measure, wording.choices.pick("ratio", text, options))
    return query


def _units_within(wording: Wording, query: Query) -> list[Unit]:
    """Returns those of which each of the query's figures covers more than one."""
    if query.grain:
        return list(_UNITS[: _UNITS.index(query.grain)]) if query.grain in _UNITS else []
    dates = dates_of(wording, query.period, query.zone) if query.period else Period()
    start, end = dates.start, dates.end
    return [unit for unit in _UNITS if not (start and end) or start + periods.step(unit) <= end]
