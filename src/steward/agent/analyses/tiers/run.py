"""Settles who is scored and by what, and fetches the tiers or the repeat rate."""

from dataclasses import dataclass
from datetime import date

from steward.agent.analyses.entity_events.entities import (
    Entity,
    Origin,
    all_entities,
    dated_measures,
    entities_called,
    pick_entity,
    tables_of,
)
from steward.agent.analyses.entity_events.horizon import Horizon, horizon_of
from steward.agent.analyses.entity_events.steps import (
    QUERY_PARTS,
    Step,
    activity_of,
    check_one_split,
)
from steward.agent.analyses.entity_events.wording import split_formats
from steward.agent.analyses.parts import check_parts, check_plain
from steward.agent.analyses.tiers.sql import Plan, TierSql
from steward.agent.analyses.tiers.task import Tiers
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.parse.fields import narrowed
from steward.agent.parse.meanings import Meanings, is_quantity
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import applied, mended
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import StatementRunner
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.over_time import is_plain
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.periods import Period
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric

STALE_DAYS = 31  # with no rows for longer, the data is taken to have ended


@dataclass(frozen=True)
class Result:
    plan: Plan
    horizon: Horizon
    reference_day: date  # from which recency counts back
    table: Evidence  # a row for each tier, or the one row of the repeat rate
    limits: Evidence | None  # where the high scores begin
    breakdown: Evidence | None  # the measures for each tier, or the repeat rate for each segment
    row_limits: str
    audit_ids: tuple[int, ...]


def run(task: Tiers, queries: Queries) -> Result:
    wording, runner = queries.wording, StatementRunner(queries)
    plan = _plan(task, queries)
    intent, split = plan.intent, split_formats(plan.intent)
    horizon = horizon_of(wording, runner, [plan.activity], intent.zone)
    day = _reference_day(wording, intent.period, horizon)
    sql = TierSql(wording, plan, day)
    limits = breakdown = None
    if task.repeat_rate:
        formats = ["number", "number", "percent"]
        table = runner.run(sql.statement, sql.repeats(), formats)
        if split:
            breakdown = runner.run(sql.statement, sql.repeats_by_segment(), [*split, *formats])
    else:
        money = wording.scope.format_of(plan.value)
        formats = ["plain", "number", "percent", money, "percent", "number", "number", money]
        table = runner.run(sql.statement, sql.tiers(), formats)
        if table.rows:
            limits = runner.run(sql.statement, sql.limits(), [*["number"] * 5, money])
        if table.rows and intent.measures:
            formats = ["plain", *split, *map(wording.scope.format_of, intent.measures)]
            breakdown = runner.run(sql.statement, sql.measures_by_tier(), formats)
    return Result(
        plan, horizon, day, table, limits, breakdown, runner.row_limits(), runner.audit_ids()
    )


def entity_and_value(task: Tiers, wording: Wording) -> tuple[Entity, Measure]:
    """Returns who is scored and what stands for their worth, asking back if there is a choice."""
    entities = all_entities(wording)
    entity = pick_entity(wording, entities_called(wording, task.entity, entities), entities)
    return entity, task.value or _usual_value(wording, entity, task.query.measures)


def _plan(task: Tiers, queries: Queries) -> Plan:
    wording, definitions, query = queries.wording, queries.definitions, task.query
    check_parts(wording, query, QUERY_PARTS if task.repeat_rate else (*QUERY_PARTS, "measures"))
    check_one_split(wording, query)
    entity, value = entity_and_value(task, wording)
    for measure in (value, *query.measures):
        check_plain(wording, measure)
    metric = definitions.metric(value)
    if metric.formula or not definitions.is_amount(metric):
        raise NotUnderstood(wording.say("tiers_not_a_value", name=wording.measure(value)))
    activity, scored = activity_of(queries, entity, Step(rows=value), query)
    if query.measures:
        intent = mended(queries, intent_of(wording, query))
        query = query.model_copy(update={"measures": intent.measures})
        intent = applied(queries, intent)
    elif (query.groups or query.grain) and not task.repeat_rate:
        intent = scored  # a split needs something to show, which is then the value
    else:
        intent = scored.model_copy(update={"measures": ()})
    for measure in (value, *intent.measures):
        if not all(entity.key_from(wording.scope, table) for table in definitions.tables(measure)):
            names = {"name": wording.measure(measure), "field": entity.plural(wording)}
            raise NotUnderstood(wording.say("cannot_split", **names))
    return Plan(
        task=task.model_copy(update={"entity": entity.id, "value": value, "query": query}),
        entity=entity,
        value=scored.measures[0],
        frequency=_frequency(wording, entity, metric, activity.rows.time),
        activity=activity,
        intent=intent,
    )


def _usual_value(wording: Wording, entity: Entity, shown: tuple[Measure, ...]) -> Measure:
    """Returns the entity's own metric; else money that adds up; else any sum; else a count."""
    definitions = wording.definitions
    if entity.metric and entity.origin is Origin.DECLARED:
        return Measure(metric=entity.metric)
    measures = [each for each in dated_measures(wording, entity) if is_plain(definitions, each)]
    sums = [m for m in measures if definitions.function(definitions.metric(m)) == "sum"]
    sums = narrowed(sums, lambda measure: definitions.metric(measure).format == "currency")
    # A metric that others multiply to is the one that the business goes by.
    sums = narrowed(sums, lambda measure: definitions.metric(measure).factors)
    dated = {measure.rows_of for measure in measures}
    columns = [
        Measure(function="sum", of=Field(table=table.name, name=column.name))
        for table in tables_of(wording.scope)
        if table.name in dated or (not table.time and any(j.one in dated for j in table.joins))
        for column in table.columns
        if is_quantity(column)
    ]
    columns = [each for each in columns if is_plain(definitions, each)]
    found = narrowed(sums or columns or measures, lambda measure: measure in shown)
    options = {wording.measure(measure, in_full=True): measure for measure in found}
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    question = wording.say("tiers_which_value", who=entity.plural(wording))
    return wording.choices.pick("tiers:value", question, options, confirm=not sums)


def _frequency(wording: Wording, entity: Entity, value: Metric, time: str | None) -> Measure | None:
    """Returns what counts a purchase once, however many lines it has, or None if nothing does."""
    definitions, root = wording.definitions, Meanings(wording.scope).root
    own_ids = [root(Field(table=table, name=name)) for table, name in entity.keys]

    def rows_of(metric: Metric) -> tuple[str | None, ...]:
        return metric.table, metric.filter, own_time(Compilation(wording), metric)

    for factor in filter(None, map(wording.view.metric, value.factors)):
        is_count = factor.table and definitions.function(factor) in ("count", "distinct")
        if is_count and is_plain(definitions, Measure(metric=factor.name)):
            counted = definitions.counted(factor)
            counts_entities = counted and root(counted) in own_ids
            if rows_of(factor) == rows_of(value) and not counts_entities:
                return Measure(metric=factor.name)
    dated = definitions.table(own_columns(definitions.tree(time))[0].table)
    foreign = {name for join in dated.joins for name in join.many_columns}
    # An id of nothing else, such as a receipt's, may gather several rows into one purchase.
    has_loose_id = any(
        column.role == "key"
        and (column.name,) != dated.key
        and column.name not in foreign
        and root(Field(table=dated.name, name=column.name)) not in own_ids
        for column in dated.columns
    )
    if len(dated.key) == 1 and (dated.name != value.table or not has_loose_id):
        return Measure(function="count", of=Field(table=dated.name, name=dated.key[0]))
    return None


def _reference_day(wording: Wording, period: Period | None, horizon: Horizon) -> date:
    day = min(horizon.today, period.end) if period and period.end else horizon.today
    if (day - horizon.last).days > STALE_DAYS:
        wording.note("tiers_data_ended", day=wording.day(horizon.last))
        return horizon.last
    return day
