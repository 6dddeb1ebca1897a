"""Chooses how a level is read: from snapshots, from each entity's rows, or from active rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.clock import time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.entities import carried_query, per_entity_query
from steward.agent.compile.levels.request import LevelRequest
from steward.agent.compile.levels.snapshots import snapshot_query
from steward.agent.compile.levels.spans import active_query
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent, Period, Unit
from steward.catalog.model import Metric


def level_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> exp.Select:
    """Returns one row for each group, as `kinds.grouped_query` does, for rows that are a level."""
    request = _request(compilation, intent, rows, groups, aggregates)
    level = request.level
    if level.take == "average" and compilation.is_suppressed:
        raise request.refusal("level_average_suppressed")
    if level.active:
        return active_query(request)
    if level.carries:
        return carried_query(request)
    return per_entity_query(request) if level.per else snapshot_query(request)


def _request(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> LevelRequest:
    level = rows.timing.level
    assert level
    # A row count that is added to a level's block has no date of its own, and takes the level's.
    metric = next(iter(aggregates.values()))
    time = time_of(compilation, metric, None) if metric.table else rows.time or ""
    # "By month of signing up" splits the level as it stands now, and does not follow it over time.
    by_other_date = bool(intent.dated_by and (level.active or rows.time != time))
    period = Period() if by_other_date else rows.period or Period()
    today = compilation.wording.scope.today(intent.zone)
    end = min(period.end or today, today)
    plain = rows.timing.model_copy(update={"level": None})
    return LevelRequest(
        compilation=compilation,
        intent=intent,
        level=level,
        rows=replace(rows, timing=plain, period=rows.period if by_other_date else None),
        groups=groups,
        aggregates=aggregates,
        time=time,
        start=period.start,
        end=_end_of(compilation, end, metric.grain) if metric.grain else end,
        series=None if by_other_date else next((g for g in groups if g.field is None), None),
        row_grain=metric.grain,
    )


def _end_of(compilation: Compilation, day: date, grain: Unit) -> date:
    """A row that stands for a month may bear any of its days."""
    week_start = compilation.definitions.view.conventions.week_start
    return periods.starting(periods.start_of(day, grain, week_start), grain).end or day
