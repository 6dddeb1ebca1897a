"""Limits a metric's rows to sets that are taken in the same period as the metric itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows, follows_period, taken_in
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.kinds import grouped_query
from steward.agent.compile.populations.figures import members_query
from steward.agent.compile.populations.members import (
    if_known,
    in_set,
    is_kept,
    join_by_entity,
    meeting_of,
    set_name,
)
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import column, identifier, named
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.populations import counted_key, is_dated, root_key
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Filter, Intent, Measure, Population
from steward.catalog.model import Metric


def population_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> exp.Select:
    """Returns one row for each group, as `kinds.grouped_query` does, for rows that `has_sets`."""
    filters = [*rows.filters, *(_among(compilation, name, rows.table) for name in rows.among)]
    is_series = any(group.field is None for group in groups)
    if not is_series:
        filters = [taken_in(condition, rows.period) for condition in filters]
    sets = list(filter(follows_period, filters))
    rows = replace(rows, filters=tuple(f for f in filters if f not in sets), among=())
    if not sets:
        return grouped_query(compilation, intent, rows, groups, aggregates)
    when = Intent(period=rows.period, grain=intent.grain, fiscal=intent.fiscal, zone=intent.zone)
    if not _counts_rows_in_own_period(intent, rows):
        return _summed_over_members(compilation, intent, rows, groups, aggregates, sets, when)

    def conditions(source: Source) -> list[exp.Expr]:
        via = intent.dated_by.via if intent.dated_by else ""
        clock = Clock(source, rows.time or "", intent.zone, via)
        period = clock.bucket(intent.grain or "day", fiscal=intent.fiscal)
        return [in_set(source, condition, when, period) for condition in sets]

    return grouped_query(compilation, intent, replace(rows, tests=conditions), groups, aggregates)


def _among(compilation: Compilation, name: str, table: str) -> Filter:
    """Returns the filter for the `among` of a metric of that table."""
    definitions, measure = compilation.definitions, Measure(metric=name)
    key = counted_key(definitions, measure)
    if key is None:  # the key is hidden from the asker
        raise UnknownName
    entity = root_key(definitions, key)
    if key.table == table and len(definitions.view.ways(table, entity.table)) > 1:
        entity = key  # the counted column says which of the ways is meant
    condition = Filter(field=entity, test="among", among=Population(measure=measure))
    return condition if is_dated(definitions, measure, key) else taken_in(condition, None)


def _counts_rows_in_own_period(intent: Intent, rows: Rows) -> bool:
    """Whether a row adds only to the period that holds its date, unlike one in a window."""
    level = rows.timing.level
    if level and (level.active or level.carries or intent.dated_by):
        return False
    return rows.timing.model_copy(update={"level": None}).is_plain


def _summed_over_members(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
    sets: Sequence[Filter],
    when: Intent,
) -> exp.Select:
    """Takes the figures for each entity and period, and adds up those of the members."""
    dialect, source = compilation.dialect, Source(compilation, rows.table)
    meetings = [meeting_of(source, condition.field) for condition in sets]
    _check_adds_up(compilation, rows, aggregates, sets)
    entities = [Group(f"entity_{n}_key", meeting.key) for n, meeting in enumerate(meetings, 1)]
    each = grouped_query(compilation, intent, rows, [*groups, *entities], aggregates)
    name = compilation.free_name("for_each_entity")
    keys = [column(group.alias, name, dialect) for group in groups]
    period = next(key for key, group in zip(keys, groups, strict=True) if group.field is None)
    sums = [named(exp.Sum(this=column(a, name, dialect)), a, dialect) for a in aggregates]
    query = exp.select(*keys, *sums).from_(exp.Table(this=identifier(name, dialect)))
    for condition, meeting, entity in zip(sets, meetings, entities, strict=True):
        assert condition.among
        source.field(meeting.key, "identity")  # for the checks of access
        key = column(entity.alias, name, dialect)
        members = members_query(compilation, meeting, condition.among, when)
        alias = join_by_entity(source, members, set_name(source, condition), key, period)
        query.where(is_kept(source, condition, key, alias), copy=False)
        query.where(*if_known(source, condition, when, period), copy=False)
    query.set("joins", source.lookups)
    if each.ctes:
        query.set("with_", each.args["with_"].pop())
    return query.with_(identifier(name, dialect), each, copy=False).group_by(*keys)


def _check_adds_up(
    compilation: Compilation, rows: Rows, aggregates: Mapping[str, Metric], sets: Sequence[Filter]
) -> None:
    """A count of the entities themselves adds up over them, as any sum does."""
    definitions, wording = compilation.definitions, compilation.wording
    entities = [root_key(definitions, condition.field) for condition in sets]
    for metric in aggregates.values():
        counted = definitions.counted(metric) if not definitions.is_additive(metric) else None
        is_of_entities = counted and root_key(definitions, counted) in entities
        adds_up = definitions.is_additive(metric) or is_of_entities
        # One entity's rows are too few to pass as a group.
        if compilation.is_suppressed or rows.timing.conversion or not adds_up:
            raise NotUnderstood(wording.say("set_one_period"))
