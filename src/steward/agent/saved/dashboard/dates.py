"""Fits a dashboard's dates to a measure that has figures only for whole weeks or months."""

from typing import NamedTuple

from steward.agent.queries.queries import Queries
from steward.agent.saved.snapshots import snapshot_extent
from steward.agent.scope.over_time import coarsest, declared_grain, is_standing
from steward.agent.tasks.periods import DAY, Period, Unit, start_of, starting, step
from steward.agent.tasks.query import Query

LEAST_POINTS = 12  # of a trend that cannot take the dashboard's own dates


class Fit(NamedTuple):
    finest: Unit  # the shortest period that has a figure
    period: Period | None  # to take instead of the dashboard's, if those will not do


def fit_dates(queries: Queries, query: Query, dates: Period) -> Fit:
    """Takes as many whole periods as come nearest to the dates, and more for a trend.

    They end with a level's latest snapshot, or else with the last period that is over.
    """
    definitions, week_start = queries.definitions, queries.view.conventions.week_start
    snapshots = snapshot_extent(queries, query)
    unit = declared_grain(definitions, *query.measures)
    unit = coarsest(unit, snapshots.finest) if snapshots else unit
    if unit == "day" or not (dates.start and dates.end):
        return Fit(unit, None)
    fits = start_of(dates.start, unit, week_start) == dates.start
    after = start_of(dates.end + DAY, unit, week_start)
    is_level = all(is_standing(definitions, measure) for measure in query.measures)
    if snapshots and is_level and dates.start <= snapshots.today <= dates.end + DAY:
        fits = fits and snapshots.newest >= dates.start
        after = start_of(snapshots.newest, unit, week_start) + step(unit)
    if fits:
        return Fit(unit, None)
    count = round((dates.end + DAY - dates.start) / (after - (after - step(unit))))
    count = max(count, LEAST_POINTS if query.grain else 1)
    return Fit(unit, starting(after - step(unit, count), unit, count))
