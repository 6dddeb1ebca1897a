"""Gives both ways to ask for an average per week or month the same figure."""

from steward.agent.queries.dates_ahead import lies_ahead
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Intent


def with_average_per(queries: Queries, intent: Intent) -> Intent:
    """Returns an average `across` periods as the measure's `average_per`, which takes whole ones.

    An average of the periods that pass a test, or of those still to come, stays as it is.
    """
    if intent.across != "avg" or not intent.grain or intent.thresholds:
        return intent
    [measure] = intent.measures
    if measure.average_per or measure.moving_average:
        return intent
    if lies_ahead(queries, measure, intent.dated_by):
        return intent
    measures = (measure.model_copy(update={"average_per": intent.grain}),)
    plain = {"across": None, "grain": None, "ranking": None}
    return intent.model_copy(update={"measures": measures, **plain})
