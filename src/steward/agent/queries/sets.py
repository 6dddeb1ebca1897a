"""Holds the measure that decides a set to the same rules as one that is asked for."""

from collections.abc import Iterator

from steward.agent.queries.currencies.check import with_currencies_apart
from steward.agent.queries.currencies.lookups import amounts_of, how_many
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Measure, Population
from steward.agent.tasks.task import parts_of, with_parts
from steward.catalog.metric_calls import metric_calls


def with_sets_prepared(queries: Queries, intent: Intent) -> Intent:
    """Returns the intent with the asker's corrections, and one currency, in each set's measure."""
    for measure in dict.fromkeys(parts_of(intent, Measure)):
        for tested in _tested_by(queries.definitions, measure):
            _check_one_currency(queries, tested)
    if next(parts_of(intent, Population), None) is None:
        return intent

    def prepared(among: Population) -> Population:
        alone = queries.with_corrections(Intent(measures=(among.measure,)))
        alone = with_currencies_apart(queries, alone, as_table=False)
        [measure] = alone.measures
        filters = (*measure.filters, *alone.filters)
        return among.model_copy(update={"measure": measure.model_copy(update={"filters": filters})})

    return with_parts(intent, Population, prepared)


def _tested_by(definitions: Definitions, measure: Measure) -> Iterator[Measure]:
    """Yields the metrics that the measure's definition tests for each entity, however deep."""
    for part in definitions.aggregates(measure):
        calls = metric_calls(definitions.tree(part.filter))
        tested = [Measure(metric=call.expressions[0].name) for call in calls]
        yield from tested
        for other in (*tested, *(Measure(metric=name) for name in part.among)):
            yield from _tested_by(definitions, other)


def _check_one_currency(queries: Queries, measure: Measure) -> None:
    """A definition's number has no currency, so there is none to choose."""
    alone, currencies = Intent(measures=(measure,)), queries.scope.currencies
    amounts = amounts_of(queries, alone, in_period=False)
    columns = {each.currency for each in amounts}
    if columns and not currencies.rates(columns) and all(map(currencies.is_clear, columns)):
        if any(how_many(queries, alone, each) > 1 for each in amounts):
            name = queries.wording.measure(measure)
            raise AskBack(queries.wording.say("set_mixes_currencies", name=name))
    elif columns:
        with_currencies_apart(queries, alone, as_table=False)
