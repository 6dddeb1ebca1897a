"""Finds the unusual periods, joins neighbours into events, and looks for their segments."""

import math
from dataclasses import dataclass, replace

from steward.agent.analyses.anomaly.analysis import Anomalies
from steward.agent.analyses.anomaly.find import Findings, Point, find_anomalies
from steward.agent.analyses.attribution.run import Explanation, explain_change
from steward.agent.analyses.series.history import end_of
from steward.agent.analyses.series.subject import SERIES, one_figure
from steward.agent.present.notices import assumptions
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_plain
from steward.agent.tasks.periods import DAY, Period, Unit, between, step

RUNS_EXPLAINED = 5  # each takes several queries
RUNS_EXPLAINED_APART = 2  # of a level or a window, which takes a query for each dimension
STEPS_BACK = 4


@dataclass(frozen=True)
class Run:
    """Neighbouring periods that are all too high, or all too low."""

    points: tuple[Point, ...]
    explanation: Explanation | None = None

    def period(self, grain: Unit) -> Period:
        return between(self.points[0].time, end_of(self.points[-1].time, grain))

    @property
    def peak(self) -> Point:
        return max(self.points, key=lambda point: abs(point.score))


@dataclass(frozen=True)
class Report:
    task: Anomalies  # with the series that the person chose
    found: Findings
    runs: list[Run]
    assumptions: list[str]


def run_anomalies(task: Anomalies, queries: Queries) -> Report:
    series, intent = one_figure(queries, task.series, (*SERIES, "groups"))
    task = task.model_copy(update={"series": series})
    found = find_anomalies(queries, intent)
    runs = _runs(queries, found)
    whole = found.intent.model_copy(update={"grain": None})
    return Report(task, found, runs, list(assumptions(queries, whole, found.history.evidence)))


def _runs(queries: Queries, found: Findings) -> list[Run]:
    """The most unusual first, without the periods whose data is incomplete."""
    runs: list[Run] = []
    for point in (point for point in found.points if not point.is_incomplete):
        last = runs[-1].points[-1] if runs else None
        is_next = last and last.time + step(found.history.grain) == point.time
        is_same = is_next and last and last.score * point.score > 0
        runs.append(Run((*runs.pop().points, point) if is_same else (point,)))
    runs.sort(key=lambda run: -abs(run.peak.score))
    is_one_scan = is_plain(queries.definitions, found.intent.measures[0])
    count = RUNS_EXPLAINED if is_one_scan else RUNS_EXPLAINED_APART
    explained = [replace(run, explanation=_explained(queries, found, run)) for run in runs[:count]]
    return explained + runs[count:]


def _explained(queries: Queries, found: Findings, run: Run) -> Explanation | None:
    """Against the nearest ordinary stretch before it; for days, one with the same weekdays."""
    history, grain = found.history, found.history.grain
    start, end = run.points[0].time, end_of(run.points[-1].time, grain)
    needs_days = is_plain(queries.definitions, found.intent.measures[0])
    if end > found.extent.whole_until or (needs_days and found.extent.finest != "day"):
        return None
    stride = 7 * math.ceil(len(run.points) / 7) if grain == "day" else len(run.points)
    first = history.times.index(start)
    for at in range(first - stride, max(first - stride * STEPS_BACK, 0) - 1, -stride):
        if not found.baseline.flagged[at : at + len(run.points)].any():
            before = between(history.times[at], history.times[at + len(run.points)] - DAY)
            update = {"period": between(start, end), "compare": before, "grain": None}
            return explain_change(queries, found.intent.model_copy(update=update))
    return None
