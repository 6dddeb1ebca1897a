"""A measure for each entity, and the entities that it puts in a set, as queries to join to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, rows_of
from steward.agent.compile.compilation import Compilation, Membership, Selection
from steward.agent.compile.formulas import or_zero
from steward.agent.compile.kinds import grouped_query
from steward.agent.compile.layout import Layout
from steward.agent.compile.measures import Measures
from steward.agent.compile.roster import accepts_zero
from steward.agent.compile.source import compared
from steward.agent.compile.spelling import column, identifier
from steward.agent.scope.over_time import is_snapshot
from steward.agent.scope.populations import counted_key, key_from, root_key, way_to_key
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Intent, Measure, Population, Threshold
from steward.agent.tasks.periods import HOLDS_WHOLE, start_of

KEY, PERIOD, VALUE = "entity_key", "entity_period", "entity_value"


class Meeting(NamedTuple):
    """Where some rows meet the entities that a measure is taken for."""

    rows: Selection
    key: Field  # the rows' own column for it
    entity: Field


def figures_query(compilation: Compilation, meeting: Meeting, measure: Measure) -> exp.Select:
    """Returns `KEY` and `VALUE` for each entity that has rows of the measure, over all time."""
    with _watched(compilation, meeting, measure) as (inner, key):
        layout, groups, value = _laid_out(inner, key, measure, Intent())
        columns = [layout.named(layout.key(groups[0]), KEY), layout.named(value, VALUE)]
        return layout.select(columns, [])


def lists_the_rest(compilation: Compilation, among: Population) -> bool:
    """Whether entities with no rows are in the set, so that only those outside can be listed."""
    definitions = compilation.definitions
    return definitions.is_amount(definitions.metric(among.measure)) and accepts_zero(_limit(among))


def members_query(
    compilation: Compilation, meeting: Meeting, among: Population, when: Intent
) -> exp.Select:
    """Returns a `KEY` for each entity in the set, or outside it if `lists_the_rest`.

    With a grain there is a row for each `PERIOD` in which that holds.
    """
    limit = _limit(among)
    _check_whole_periods(compilation, among.measure, when)
    with _watched(compilation, meeting, among.measure) as (inner, key):
        if among.test is None and _counts_every_row(inner, among.measure, key):
            return _keys_with_rows(inner, key, among.measure, when)
        layout, groups, value = _laid_out(inner, key, among.measure, when)
        test = compared(value, limit.test, limit.values)
        if lists_the_rest(compilation, among):
            test = exp.not_(compared(or_zero(value.copy()), limit.test, limit.values))
        return layout.select([layout.named(layout.key(g), g.alias) for g in groups], [test])


def _check_whole_periods(compilation: Compilation, measure: Measure, when: Intent) -> None:
    """A row that stands for a month does not say who was in the set on one of its days."""
    definitions, wording = compilation.definitions, compilation.wording
    start, week_start = when.period and when.period.start, definitions.view.conventions.week_start
    for part in definitions.aggregates(measure):
        if when.grain and is_snapshot(part):
            unit = wording.say(when.grain)
            compilation.note("set_needs_snapshots", name=wording.measure(measure), unit=unit)
        if part.grain is None or part.grain == "day":
            continue
        # A level is read at the period's end, wherever that starts.
        is_cut = (
            start and not part.timing.level and start != start_of(start, part.grain, week_start)
        )
        if is_cut or (when.grain and when.grain not in HOLDS_WHOLE[part.grain]):
            unit = wording.say(part.grain)
            raise AskBack(wording.say("only_whole", name=wording.measure(measure), unit=unit))


def key_of(compilation: Compilation, table: str, entity: Field) -> Field:
    """Returns the field that gives each of the table's rows its entity, or says there is none."""
    if key := key_from(compilation.definitions, table, entity):
        return key
    wording = compilation.wording
    raise NotUnderstood(
        wording.say("set_not_joined", table=wording.table(table), field=wording.field(entity))
    )


def _limit(among: Population) -> Threshold:
    return Threshold(measure=among.measure, test=among.test or "gt", values=among.values or (0,))


def _groups(key: Field, when: Intent) -> list[Group]:
    return [Group(KEY, key), *([Group(PERIOD, None)] if when.grain else [])]


def _laid_out(
    compilation: Compilation, key: Field, measure: Measure, when: Intent
) -> tuple[Layout, list[Group], exp.Expr]:
    intent, groups = when.model_copy(update={"measures": (measure,)}), _groups(key, when)
    parts = compilation.definitions.aggregates(measure)
    rows = {rows_of(compilation, intent, measure, part, ()) for part in parts}
    layout = Layout(compilation, intent, groups, len(rows) == 1 and rows.pop().is_plain)
    return layout, groups, Measures(compilation, intent, groups, layout).value(measure)


def _counts_every_row(compilation: Compilation, measure: Measure, key: Field) -> bool:
    """Whether any of the measure's rows puts its entity in the set."""
    definitions = compilation.definitions
    call = definitions.tree(definitions.metric(measure).sql)
    if not isinstance(call, exp.Count) or call.find(exp.Case):
        return False
    return isinstance(call.this, exp.Star) or counted_key(definitions, measure) == key


def _keys_with_rows(
    compilation: Compilation, key: Field, measure: Measure, when: Intent
) -> exp.Select:
    """It counts nothing distinct, which would cost more than the rest of the query."""
    intent, groups = when.model_copy(update={"measures": (measure,)}), _groups(key, when)
    metric, dialect = compilation.definitions.metric(measure), compilation.dialect
    rows = rows_of(compilation, intent, measure, metric, ())
    if rows.is_plain:
        return Block(compilation, intent, rows, groups).query({})
    count = metric.model_copy(update={"sql": "COUNT(*)"})
    counts = grouped_query(compilation, intent, rows, groups, {VALUE: count})
    query = exp.select(*(column(group.alias, None, dialect) for group in groups))
    if counts.ctes:
        query.set("with_", counts.args["with_"].pop())
    query.from_(counts.subquery(identifier("counts", dialect), copy=False), copy=False)
    return query.where(column(VALUE, None, dialect) > 0, copy=False)


@contextmanager
def _watched(
    compilation: Compilation, meeting: Meeting, measure: Measure
) -> Iterator[tuple[Compilation, Field]]:
    """Gives a compilation and the key to group by, and records what is read through them."""
    definitions = compilation.definitions
    key = _measures_key(compilation, measure, meeting.entity)
    inner = replace(
        compilation, is_suppressed=False, uses=set(), joins=set(), narrowing_joins=set()
    )
    yield inner, key
    compilation.uses |= inner.uses
    compilation.joins |= inner.joins
    entity = root_key(definitions, meeting.entity)
    compilation.memberships.append(
        Membership(
            things=meeting.rows,
            rows=[
                Selection(table, inner.joins | set(way_to_key(definitions, table, entity)[-1:]))
                for table in definitions.tables(measure)
            ],
            joined={join.one for join in inner.joins},
            entity=entity,
            keys=(meeting.key, key),
            reads={reference for reference, _ in inner.uses},
        )
    )


def _measures_key(compilation: Compilation, measure: Measure, entity: Field) -> Field:
    """Returns the field to group the measure by: its own column for the entity, if it has one."""
    definitions = compilation.definitions
    root, counted = root_key(definitions, entity), counted_key(definitions, measure)
    if counted and definitions.same(root_key(definitions, counted), root):
        return counted
    # The way by which the outer rows reach the entity says nothing of the measure's rows.
    entity = entity.model_copy(update={"via": ""})
    table, *others = definitions.tables(measure)
    key = key_of(compilation, table, root if others else entity)
    for other in others:
        if not definitions.reaches(other, key):
            key = key_of(compilation, other, root)
    if not others and (route := way_to_key(definitions, table, key)):
        return Field(table=route[-1].many, name=route[-1].many_columns[0])
    return key
