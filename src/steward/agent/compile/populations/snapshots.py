"""Finds the periods in which a set is unknown, since the data has no snapshot of it then."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows, follows_period, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.kinds import grouped_query
from steward.agent.compile.levels.request import as_day, day_node
from steward.agent.compile.spelling import grouped
from steward.agent.compile.windows.days import Days
from steward.agent.scope.over_time import is_snapshot
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import Period
from steward.catalog.model import Metric

Run = tuple[date, date]  # the first days of a first and a last period, with no gap between


def has_no_snapshot(compilation: Compilation, measure: Measure, when: Intent) -> bool:
    """Looks up whether the measure is read from snapshots, of which the period has none."""
    return when.period is not None and any(
        not any(row[0] for row in _counts(compilation, measure, part, when, ()))
        for part in _snapshots(compilation, measure)
    )


def in_known_periods(
    compilation: Compilation, measure: Measure, when: Intent, period: exp.Expr
) -> list[exp.Expr]:
    """Returns the condition that a step has the measure's snapshots, if it is read from any."""
    if not _snapshots(compilation, measure):
        return []
    runs = _known_runs(compilation, measure, when)
    ranges = [grouped(period.copy()).between(day_node(a), day_node(b)) for a, b in runs]
    return [exp.or_(*ranges) if ranges else exp.false()]


def unknown_set(compilation: Compilation, intent: Intent, rows: Rows) -> Measure | None:
    """Returns a set that limits the rows, and has no snapshot in one of the question's periods."""
    for measure in _snapshot_sets(compilation, rows):
        when = _when(intent, rows)
        if not when.grain:
            if has_no_snapshot(compilation, measure, when):
                return measure
            continue
        days, runs = Days(compilation, intent, rows), _known_runs(compilation, measure, when)
        begins, ends = days.of_data()
        period = when.period or Period()
        first = days.start_of(max(period.start or begins, begins), when.grain)
        last = days.start_of(min(days.until_today(period), ends), when.grain)
        if first <= last and not any(start <= first and last <= end for start, end in runs):
            return measure
    return None


def where_known(
    compilation: Compilation, intent: Intent, rows: Rows, period: exp.Expr
) -> list[exp.Expr]:
    """Returns the conditions that a step of the series has a snapshot of each of the rows' sets."""
    return [
        condition
        for measure in _snapshot_sets(compilation, rows)
        for condition in in_known_periods(compilation, measure, _when(intent, rows), period)
    ]


def known_among(
    compilation: Compilation, intent: Intent, rows: Rows, starts: set[date]
) -> set[date]:
    """Returns those steps of the series that have a snapshot of each of the rows' sets."""
    for measure in _snapshot_sets(compilation, rows):
        runs = _known_runs(compilation, measure, _when(intent, rows))
        starts = {day for day in starts if any(first <= day <= last for first, last in runs)}
    return starts


def check_every_period(compilation: Compilation, intent: Intent, every: Iterable[Rows]) -> None:
    """Asks back where periods are taken together, and a set is unknown in one of them."""
    wording = compilation.wording
    for rows in every:
        if intent.grain and (measure := unknown_set(compilation, intent, rows)):
            name, unit = wording.measure(measure), wording.say(intent.grain)
            raise AskBack(wording.say("set_lacks_snapshots", name=name, unit=unit))


def _when(intent: Intent, rows: Rows) -> Intent:
    return Intent(period=rows.period, grain=intent.grain, fiscal=intent.fiscal, zone=intent.zone)


def _snapshot_sets(compilation: Compilation, rows: Rows) -> list[Measure]:
    """Returns the measures of the sets that come from snapshots, and are taken in each period."""
    measures = [each.among.measure for each in rows.filters if each.among and follows_period(each)]
    measures += [Measure(metric=name) for name in rows.among]
    return [measure for measure in measures if _snapshots(compilation, measure)]


def _snapshots(compilation: Compilation, measure: Measure) -> list[Metric]:
    parts = compilation.definitions.aggregates(measure) if compilation.fetch else []
    return list(filter(is_snapshot, parts))


def _known_runs(compilation: Compilation, measure: Measure, when: Intent) -> list[Run]:
    series = (Group("period_start", None),)
    found = (
        {
            as_day(start)
            for start, count in _counts(compilation, measure, part, when, series)
            if count
        }
        for part in _snapshots(compilation, measure)
    )
    step = periods.step(when.grain or "day")
    runs: list[Run] = []
    for start in sorted(set.intersection(*found)):
        is_next = bool(runs) and runs[-1][1] + step == start
        runs.append((runs.pop()[0] if is_next else start, start))
    return runs


def _counts(
    compilation: Compilation,
    measure: Measure,
    part: Metric,
    when: Intent,
    groups: Sequence[Group],
) -> Sequence[Sequence[Any]]:
    """Looks up how many rows the snapshots have, whatever the filters."""
    assert compilation.fetch
    aside = Compilation(compilation.wording, fetch=compilation.fetch)
    rows = replace(rows_of(aside, when, measure, part, ()), filter=None, filters=(), among=())
    count = part.model_copy(update={"sql": "COUNT(*)"})
    query = grouped_query(aside, when, rows, groups, {"snapshot_rows": count})
    return compilation.fetch(query.sql(compilation.dialect))
