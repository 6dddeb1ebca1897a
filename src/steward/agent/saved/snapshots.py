"""How often and how lately the snapshots behind a saved query were taken."""

from steward.agent.analyses.series.extent import Extent, extent_of
from steward.agent.analyses.series.subject import prepared_series
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_snapshot
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query


def snapshot_extent(queries: Queries, query: Query) -> Extent | None:
    """Returns the extent of the first snapshots that it rests on, if the asker sees any."""
    aggregates = queries.definitions.aggregates
    levels = [
        Measure(metric=part.name, over_time=measure.over_time) if measure.metric else measure
        for measure in query.measures
        for part in filter(is_snapshot, aggregates(measure))
    ]
    if not levels:
        return None
    queries.wording.choices.restore(query.choices)
    bare = Query(measures=(levels[0],), dated_by=query.dated_by, zone=query.zone)
    try:
        return extent_of(queries, prepared_series(queries, bare)[1])
    except Declined:  # the query itself will say why
        return None
