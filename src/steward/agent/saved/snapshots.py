"""How often and how lately the snapshots behind a saved query were taken."""

from steward.agent.analyses.series.extent import Extent, extent_of
from steward.agent.analyses.series.subject import mended_series
from steward.agent.queries.intents import applied
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_snapshot
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.query import Query


def snapshot_extent(queries: Queries, query: Query) -> Extent | None:
    """Returns the extent of the first measure that rests on snapshots, if the asker sees any."""
    aggregates = queries.definitions.aggregates
    levels = [each for each in query.measures if any(map(is_snapshot, aggregates(each)))]
    if not levels:
        return None
    queries.wording.choices.restore(query.choices)
    bare = Query(measures=(levels[0],), dated_by=query.dated_by, zone=query.zone)
    try:
        return extent_of(queries, applied(queries, mended_series(queries, bare)))
    except Declined:  # the query itself will say why
        return None
