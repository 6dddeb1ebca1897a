"""Counts cohort retention in the warehouse."""

from dataclasses import dataclass, replace
from datetime import date

from sqlglot import exp

from steward.agent.analyses.cohort.task import Cohort
from steward.agent.analyses.entity_events.entities import (
    Entity,
    all_entities,
    dated_measures,
    entities_called,
    pick_entity,
    time_table,
)
from steward.agent.analyses.entity_events.horizon import Horizon, horizon_of
from steward.agent.analyses.entity_events.steps import (
    QUERY_PARTS,
    Activity,
    Step,
    activity_of,
    check_one_split,
    step_name,
    step_table,
)
from steward.agent.analyses.entity_events.stream import Stream
from steward.agent.analyses.entity_events.wording import split_formats
from steward.agent.analyses.parts import check_parts
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.hidden_rows import check_every_date
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import (
    Statement,
    StatementRunner,
    day_literal,
    own_sql,
    union_all,
)
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import DAY, Period, Unit, between
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording

AGES_SHOWN = {"day": 30, "week": 12, "month": 12, "quarter": 8, "year": 5}
DAILY_COHORTS = 60  # where no period is named
_EPOCH = date(2000, 1, 1)
_STRIDES = {"day": 1, "week": 7, "month": 1, "quarter": 3, "year": 12}  # in days or in months


@dataclass(frozen=True)
class Plan:
    task: Cohort  # with its entity and activity settled
    entity: Entity
    start: Activity
    activity: Activity
    # Its period picks cohorts. A grain is left only if it differs from `unit`, and then splits.
    intent: Intent
    unit: Unit
    horizon: Horizon

    @property
    def ages(self) -> range:
        """Everyone is active in the period of their first activity, so that one is left out."""
        first = 1 if self.start == self.activity else 0
        return range(first, max(AGES_SHOWN[self.unit], self.task.age) + 1)

    @property
    def is_split(self) -> bool:
        return bool(self.intent.groups or self.intent.grain)

    @property
    def by_cohort(self) -> Intent:
        """The intent whose split is the cohorts, by which they are named."""
        return self.intent.model_copy(update={"grain": self.unit})


@dataclass(frozen=True)
class Result:
    plan: Plan
    table: Evidence
    row_limits: str
    audit_ids: tuple[int, ...]


def run(task: Cohort, queries: Queries) -> Result:
    runner, statement = StatementRunner(queries), Statement(queries.wording)
    plan = _plan(task, queries, runner)
    if plan.is_split:
        keys = [*split_formats(plan.intent), "plain"]
    else:
        keys = [*split_formats(plan.by_cohort), "plain", "plain"]
    formats = [*keys, "number", "number", "percent"]
    table = runner.run(statement, _select_cells(statement, plan), formats)
    return Result(plan, table, runner.row_limits(), runner.audit_ids())


def entity_and_activity(task: Cohort, wording: Wording) -> tuple[Entity, Step]:
    """Returns who is followed and what counts as active, asking back if there is a choice."""
    entities = all_entities(wording)
    tables = [step_table(wording, step) for step in (task.start, task.activity) if step]
    able = [each for each in entities if all(each.key_from(wording.scope, t) for t in tables)]
    entity = pick_entity(wording, entities_called(wording, task.entity, entities), able)
    return entity, task.activity or Step(rows=_usual_measure(wording, entity))


def _plan(task: Cohort, queries: Queries, runner: StatementRunner) -> Plan:
    wording = queries.wording
    check_parts(wording, task.query, QUERY_PARTS)
    entity, active = entity_and_activity(task, wording)
    start, intent = _rows_of(queries, entity, task.start or active, task.query)
    activity = _rows_of(queries, entity, active, Query())[0] if task.start else start
    horizon = horizon_of(wording, runner, [activity], intent.zone)
    unit = task.unit or intent.grain or _usual_unit(intent.period, horizon)
    if intent.grain == unit:
        intent = intent.model_copy(update={"grain": None})
    check_one_split(wording, intent)
    days = DAILY_COHORTS + task.age
    is_long = (horizon.last - horizon.first).days > days
    if unit == "day" and is_long and not (intent.period or intent.groups or intent.grain):
        latest = between(horizon.last - DAY * days, horizon.last)
        intent = intent.model_copy(update={"period": latest})
    task = task.model_copy(update={"entity": entity.id, "activity": active})
    return Plan(task, entity, start, activity, intent, unit, horizon)


def _rows_of(queries: Queries, entity: Entity, step: Step, query: Query) -> tuple[Activity, Intent]:
    """Names a measure's rows for their dated table, since the measure's value plays no part."""
    wording = queries.wording
    activity, intent = activity_of(queries, entity, step, query)
    if step.rows:
        table = time_table(wording, wording.definitions.metric(step.rows)) or activity.rows.table
        activity = replace(activity, name=wording.table(table))
    return activity, intent


def _usual_measure(wording: Wording, entity: Entity) -> Measure:
    if entity.metric:
        return Measure(metric=entity.metric)
    measures = dated_measures(wording, entity)
    by_rows: dict[object, Measure] = {}
    for measure in [each for each in measures if each.metric] or measures:
        metric = wording.definitions.metric(measure)
        by_rows.setdefault((own_time(Compilation(wording), metric), metric.filter), measure)
    options = {step_name(wording, Step(rows=measure)): measure for measure in by_rows.values()}
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    return wording.choices.pick("cohort:activity", wording.say("cohort_which_activity"), options)


def _usual_unit(period: Period | None, horizon: Horizon) -> Unit:
    days = (horizon.last - horizon.first).days
    if period and period.start and period.end:
        length = between(period.start, period.end).length
        if not (length and length.unit == "month"):
            days = min(days, (period.end - period.start).days)
    return "day" if days < 21 else "week" if days < 92 else "month"


def _select_cells(statement: Statement, plan: Plan) -> exp.Select:
    """Selects a row for each cohort, or each segment, and each later period that has begun."""
    unit, horizon, stride = plan.unit, plan.horizon, _STRIDES[plan.unit]
    segment = ["segment"] if plan.is_split else []
    members, visits = _add_members_and_visits(statement, plan)
    keys = [*segment, "cohort", "cohort_number"]
    sizes = exp.select(*keys, "COUNT(*) AS cohort_size").from_(members).group_by(*keys)
    ages = union_all(exp.select(f"{age} AS age") for age in plan.ages)
    met = [*(f"m.{key}" for key in keys), "v.period_number"]
    returns = exp.select(*met, "COUNT(*) AS active").from_(f"{members} AS m").group_by(*met)
    returns = returns.join(f"{visits} AS v", on="v.entity = m.entity")

    begins = f"s.cohort_number + a.age * {stride}"
    on = [f"r.period_number = {begins}", "r.cohort_number = s.cohort_number"]
    if plan.is_split:
        on.append("(r.segment = s.segment OR (r.segment IS NULL AND s.segment IS NULL))")
    is_finished = f"{begins} + {stride} <= {_number_of(horizon.complete + DAY, unit)}"
    cells = (
        exp.select()
        .from_(f"{statement.add('sizes', sizes)} AS s")
        .join(f"{statement.add('ages', ages)} AS a", join_type="cross")
        .join(f"{statement.add('came_back', returns)} AS r", on=exp.and_(*on), join_type="left")
    )
    if plan.start != plan.activity:  # before the activity was recorded, nobody was idle
        cells = cells.where(f"{begins} + {stride} > {_number_of(horizon.first, unit)}")
    age, active = f"a.age AS {unit}s_later", "COALESCE(r.active, 0)"
    if not plan.is_split:
        figures = ["s.cohort_size", f"{active} AS active", f"{active} / s.cohort_size AS retention"]
        cells = cells.select("s.cohort", age, f"{is_finished} AS is_finished", *figures)
        return cells.where(f"{begins} <= {_number_of(horizon.last, unit)}").order_by(
            "s.cohort NULLS LAST", "a.age NULLS LAST"
        )
    size = "SUM(s.cohort_size)"
    figures = [
        f"{size} AS observed",
        f"SUM({active}) AS active",
        f"SUM({active}) / {size} AS retention",
    ]
    pooled = cells.select("s.segment", age, *figures).where(is_finished)
    return pooled.group_by("s.segment", "a.age").order_by(
        "s.segment NULLS LAST", "a.age NULLS LAST"
    )


def _add_members_and_visits(statement: Statement, plan: Plan) -> tuple[str, str]:
    """Adds each entity's cohort, and the periods in which it was active. Returns their names."""
    wording = statement.compilation.wording
    intent, unit, entity = plan.intent, plan.unit, plan.entity
    so_far = Period(end=plan.horizon.today)
    start, later = (
        Stream(statement.compilation, each.limited((), so_far).rows, entity, intent.zone)
        for each in (plan.start, plan.activity)
    )
    start.match(later)
    rows, key = plan.start.rows, entity.key_from(wording.scope, plan.start.rows.table)
    if key and (key.table, key.name) != (rows.table, *start.source.table.key):
        # Someone's first visible row may not be their first.
        check_every_date(wording, rows.table, rows.time)
    times = {"cohort": start.clock.bucket(unit, fiscal=intent.fiscal)}
    if intent.period:
        times["first_day"] = start.clock.bucket("day")
    if intent.grain:
        times["segment"] = start.clock.bucket(intent.grain, fiscal=intent.fiscal)
    firsts = start.first_rows(times, intent.groups[0] if intent.groups else None)
    number = _number(exp.column("cohort"), unit).as_("cohort_number")
    members = exp.select(*firsts.named_selects, number).from_(statement.add("firsts", firsts))
    # The period picks cohorts. Earlier rows still decide who is new in it.
    period, day = intent.period or Period(), own_sql("first_day")
    members = members.where(day >= day_literal(period.start) if period.start else None)
    members = members.where(day <= day_literal(period.end) if period.end else None)
    number = _number(later.clock.bucket(unit, fiscal=intent.fiscal), unit)
    visits = later.select({"entity": later.entity(), "period_number": number}).distinct()
    return statement.add("members", members), statement.add("visits", visits)


def _number(day: exp.Expr, unit: Unit) -> exp.Expr:
    """Numbers a period by its first day or month, so that a distance is a subtraction."""
    if unit in ("day", "week"):
        return exp.DateDiff(this=day, expression=day_literal(_EPOCH), unit=exp.var("DAY"))
    year, month = (exp.Extract(this=exp.var(p), expression=day.copy()) for p in ("YEAR", "MONTH"))
    return year * 12 + month


def _number_of(day: date, unit: Unit) -> int:
    return (day - _EPOCH).days if unit in ("day", "week") else day.year * 12 + day.month
