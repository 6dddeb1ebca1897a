"""Sets each period of a series against its baseline, and flags those too far from it."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from steward.agent.analyses.series.baseline import LONG, SPREAD_REACH, Baseline, Values, baseline_of
from steward.agent.analyses.series.extent import Extent, extent_of, grain_for, no_history
from steward.agent.analyses.series.history import (
    CYCLES,
    History,
    bounds_of,
    end_of,
    read_history,
    require_history,
)
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Unit, between, step
from steward.agent.wording.wording import Wording
from steward.catalog.timing import Timing

USUAL_PERIODS: dict[Unit, int] = {"day": 365, "week": 52, "month": 24, "quarter": 12, "year": 12}
MOST_PERIODS = 1_500
LEAST_DAYS, LEAST_PERIODS = 21, 12
MOST_MISSING = 28  # periods past the data's end, for which an expected value still means something


class Point(NamedTuple):
    time: date
    value: float
    expected: float
    score: float  # in robust standard deviations
    is_incomplete: bool  # its rows seem not to have arrived


@dataclass(frozen=True)
class Findings:
    intent: Intent  # with the period that was looked at
    history: History
    extent: Extent
    baseline: Baseline
    inside: list[int]  # the positions of that period in the history
    judged: int
    points: list[Point]
    timings: tuple[Timing, ...]  # of the measure's aggregates

    @property
    def is_level(self) -> bool:
        return all(timing.level for timing in self.timings)

    def is_open(self, at: int) -> bool:
        """That period of the history is not over."""
        end = end_of(self.history.times[at], self.history.grain)
        settled = end + DAY * self.extent.days_to_settle
        return at >= self.history.whole and settled >= self.extent.today


def find_anomalies(queries: Queries, intent: Intent) -> Findings:
    """For a prepared intent with one measure. Its `period` is judged, at its `grain`."""
    wording = queries.wording
    extent = extent_of(queries, intent)
    grain = grain_for(wording, intent, extent)
    start, end = _judged(wording, intent.period or Period(), extent, grain)
    # What follows a period also shows its season and its noise.
    last = min(end + step(grain, SPREAD_REACH), extent.today)
    last = min(last, extent.whole_until + step(grain, MOST_MISSING))
    try:
        first = min(start, extent.whole_until) - step(grain, LONG + 2 * SPREAD_REACH)
    except (ValueError, OverflowError):  # before the year 1
        raise no_history(queries, intent) from None
    history = read_history(queries, intent, extent, grain, first, last)
    known = history.values.copy()
    known[history.whole :] = np.nan
    need = LEAST_DAYS if grain == "day" else LEAST_PERIODS
    require_history(wording, history, int((~np.isnan(known)).sum()), need, "anomaly_short")

    lengths = history.lengths
    rates = baseline_of(
        known / lengths, CYCLES[grain], is_amount=history.is_amount, rows=history.rows
    )
    figures = np.array([rates.expected, rates.low, rates.high]) * lengths
    expected, low, high = np.clip(figures, *bounds_of(queries.scope, history))
    baseline = Baseline(expected, low, high, rates.score)
    parts = queries.definitions.aggregates(intent.measures[0])
    if all(part.timing.level for part in parts):
        baseline = _after_steps(baseline, known)
    inside = [i for i, t in enumerate(history.times) if t <= end and end_of(t, grain) >= start]
    if inside and not (intent.period and intent.period.start):
        start = max(start, history.times[0])
    judged = [at for at in inside if not np.isnan(known[at])]
    found = Findings(
        intent.model_copy(update={"period": between(start, end), "grain": grain}),
        history,
        extent,
        baseline,
        inside,
        len(judged),
        [],
        tuple(part.timing for part in parts),
    )
    return replace(found, points=[point for at in inside if (point := _flagged(found, at))])


def _after_steps(baseline: Baseline, values: Values) -> Baseline:
    """A level that has stepped is expected to stay there, so only the step itself is unusual."""
    moved = Baseline(*(each.copy() for each in baseline))
    known = np.flatnonzero(~np.isnan(values))
    for before, at in pairwise([*known, *range(known[-1] + 1, len(values))]):
        before = min(before, known[-1])
        is_back = at <= known[-1] and not baseline.flagged[at]
        if baseline.flagged[before] and not is_back:
            shift = values[before] - baseline.expected[before]
            for figures in (moved.expected, moved.low, moved.high):
                figures[at] += shift
            moved.score[at] = np.nan_to_num(moved.score_of(values[at], at))
    return moved


def _judged(wording: Wording, period: Period, extent: Extent, grain: Unit) -> tuple[date, date]:
    newest = min(end_of(extent.newest, extent.finest), extent.today)
    is_abandoned = extent.today > extent.whole_until + step(grain, MOST_MISSING)
    end = min(period.end, extent.today) if period.end else newest if is_abandoned else extent.today
    start = period.start or end + DAY - step(grain, USUAL_PERIODS[grain])
    if start > end:
        raise AskBack(wording.say("anomaly_future"))
    if start + step(grain, MOST_PERIODS) <= end:
        units = wording.say(f"series_{grain}s")
        raise Declined("too_long", wording.say("anomaly_too_long", limit=MOST_PERIODS, units=units))
    return start, end


def _flagged(found: Findings, at: int) -> Point | None:
    history, baseline = found.history, found.baseline
    time, value = history.times[at], float(history.values[at])
    point = Point(time, value, float(baseline.expected[at]), float(baseline.score[at]), False)
    if at < history.whole:
        return point if baseline.flagged[at] else None
    if found.is_level:
        return _flagged_midway(found, at, point)
    if any(timing.spans_periods for timing in found.timings):  # it may yet move either way
        return None
    # More rows can only add to an amount, so one that is too high already will stay so.
    if history.is_amount and value > baseline.high[at] and np.nanmin(history.values) >= 0:
        return point._replace(score=baseline.score_of(value, at))
    if history.is_amount and value < baseline.low[at] and not found.is_open(at):
        return point._replace(score=baseline.score_of(value, at), is_incomplete=True)
    return None


def _flagged_midway(found: Findings, at: int, point: Point) -> Point | None:
    """Flags a value that is ordinary neither for the end of its period nor for the start."""
    baseline, ends = found.baseline, slice(max(at - 1, 0), at + 1)
    if not (point.value < baseline.low[ends].min() or point.value > baseline.high[ends].max()):
        return None
    score = baseline.score_of(point.value, at)
    return point._replace(score=score, is_incomplete=score < 0 and found.extent.is_behind)
