"""Chooses how a level is read: from snapshots, from each entity's rows, or from active rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.clock import time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.comparing import anchored, is_compared
from steward.agent.compile.levels.entities import carried_query, last_rows_query, per_entity_query
from steward.agent.compile.levels.irregular import (
    entities_if_change_log,
    entity_columns,
    has_several_times,
)
from steward.agent.compile.levels.notes import note_dates
from steward.agent.compile.levels.request import LevelRequest
from steward.agent.compile.levels.snapshots import snapshot_days, snapshot_query
from steward.agent.compile.levels.spans import active_query
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Period
from steward.catalog.model import Metric


def level_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> exp.Select:
    """Returns one row for each group, as `kinds.grouped_query` does, for rows that are a level."""
    request = level_request(compilation, intent, rows, groups, aggregates)
    level = request.level
    if level.take == "average" and compilation.is_suppressed:
        raise request.refusal("level_average_suppressed")
    if level.per:
        _check_entities_show(request)
    if level.active:
        return active_query(request)
    if level.carries:
        return carried_query(request)
    if level.per:
        return per_entity_query(request)
    request, days = snapshot_days(anchored(request))
    if level.is_assumed and days:
        request.note("level_assumed", table=compilation.wording.table(rows.table))
        if per := entities_if_change_log(request, days[-1]):
            asked = level_request(compilation, intent, rows, groups, aggregates)
            return carried_query(asked.with_level(per=per, carries=True))
    note_dates(request, days)
    if has_several_times(request, days):
        _check_entities_show(request)
        request = request.with_level(per=entity_columns(request))
        things = request.things(request.level.per)
        request.note("level_times_each" if things else "level_times", things=things)
        return last_rows_query(request, days)
    return snapshot_query(request, days)


def _check_entities_show(request: LevelRequest) -> None:
    if request.compilation.is_suppressed:  # the policy would drop the entities with few rows
        raise request.refusal("level_entities_suppressed")


def level_request(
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
    time = level.time or (time_of(compilation, metric, None) if metric.table else rows.time or "")
    # "By month of signing up" splits the level as it stands now, and does not follow it over time.
    by_other_date = rows.time != time or bool(intent.dated_by and level.active)
    period = Period() if by_other_date else rows.period or Period()
    plain = rows.timing.model_copy(update={"level": None})
    request = LevelRequest(
        compilation=compilation,
        intent=intent,
        level=level,
        rows=replace(rows, timing=plain, period=rows.period if by_other_date else None),
        groups=groups,
        aggregates=aggregates,
        time=time,
        start=None,
        end=date.max,
        series=None if by_other_date else next((g for g in groups if g.field is None), None),
        row_grain=metric.grain,
        is_compared=is_compared(compilation, intent, period),
    )
    return request.within(period)
