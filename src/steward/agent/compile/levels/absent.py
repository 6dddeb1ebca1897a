"""Looks up which groups have no row in the snapshot that is read, though they had one before."""

from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Group, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.comparing import anchored
from steward.agent.compile.levels.irregular import entities_if_change_log
from steward.agent.compile.levels.query import level_request
from steward.agent.compile.levels.request import LevelRequest, as_day
from steward.agent.compile.levels.snapshots import chosen_days, is_about_date, snapshot_days
from steward.agent.compile.measures import compared_period
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import DAY, Period
from steward.catalog.model import Metric

MAX_ABSENT_GROUPS = 5


class Absent(NamedTuple):
    labels: tuple[Any, ...]  # none if the question has no groups
    last: date


class Absences(NamedTuple):
    request: LevelRequest
    day: date
    groups: list[Absent]  # at most one more than `MAX_ABSENT_GROUPS`


def absences(
    compilation: Compilation, intent: Intent, measure: Measure, metric: Metric
) -> Absences | None:
    """Looks back to the snapshot before, or to the compared one. Without groups, to the first."""
    rows = rows_of(compilation, intent, measure, metric, intent.filters)
    groups = [Group(f"group_{n}", field) for n, field in enumerate(intent.groups)]
    asked = level_request(compilation, intent, rows, groups, {metric.name: metric})
    if rows.has_sets or any(is_about_date(asked, field) for field in intent.groups):
        return None
    request, days = snapshot_days(asked)
    earlier = chosen_days(request.on(None, days[0] - DAY)) if len(days) == 1 else []
    if not earlier or (asked.level.is_assumed and entities_if_change_log(request, days[0])):
        return None
    if period := compared_period(intent):
        earlier += snapshot_days(anchored(replace(asked, is_compared=True).within(period)))[1]
    block = request.block()
    clock = request.clock(block.source)
    last = clock.bucket("day", exp.Max(this=clock.time()))
    since = Period(start=min(earlier) if groups else None, end=days[0])
    [is_of_day] = clock.within(Period(start=days[0]))
    has_none = exp.Count(this=exp.case().when(is_of_day, exp.convert(1))).eq(0)
    conditions = clock.within(since)
    keys = [key.copy() for key in block.keys.values()]
    query = block.select(*keys, last).where(*conditions, copy=False).having(has_none, copy=False)
    query.order_by(
        exp.Ordered(this=last.copy(), desc=True), *(key.copy() for key in keys), copy=False
    )
    found = request.fetch(query.limit(MAX_ABSENT_GROUPS + 1))
    absent = [Absent(tuple(labels), as_day(day)) for *labels, day in found if day]
    return Absences(request, days[0], absent) if absent else None
