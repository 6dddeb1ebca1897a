"""The SQL of cohort retention. Periods are numbered, so their distance is a subtraction."""

from datetime import date

from sqlglot import exp

from steward.agent.analyses.cohort.question import Cohorts
from steward.agent.analyses.entity_events.activity import Stream
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.hidden_rows import check_every_date
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Statement, day_literal, parsed, stacked
from steward.agent.tasks.intent import Period, Unit
from steward.agent.tasks.periods import DAY

_EPOCH = date(2000, 1, 1)
_STRIDES = {"day": 1, "week": 7, "month": 1, "quarter": 3, "year": 12}  # in days or in months


def cohort_query(queries: Queries, cohorts: Cohorts) -> tuple[Statement, exp.Select]:
    """A row for each cohort and later period that has begun; or, if split, for each segment."""
    statement, unit, horizon = (
        Statement(Compilation(queries.wording)),
        cohorts.unit,
        cohorts.horizon,
    )
    segment, stride = ["segment"] * cohorts.is_split, _STRIDES[unit]
    members, visits = _members_and_visits(queries, statement, cohorts)
    keys = [*segment, "cohort", "cohort_number"]
    sizes = exp.select(*keys, "COUNT(*) AS cohort_size").from_(members).group_by(*keys)
    ages = stacked(exp.select(f"{age} AS age") for age in cohorts.ages)
    met = [*(f"m.{key}" for key in keys), "v.period_number"]
    returns = exp.select(*met, "COUNT(*) AS active").from_(f"{members} AS m").group_by(*met)
    returns = returns.join(f"{visits} AS v", on="v.entity = m.entity")

    begins = f"s.cohort_number + a.age * {stride}"
    on = [f"r.period_number = {begins}", "r.cohort_number = s.cohort_number"]
    on += ["(r.segment = s.segment OR (r.segment IS NULL AND s.segment IS NULL))"] * len(segment)
    is_finished = f"{begins} + {stride} <= {_number_of(horizon.complete + DAY, unit)}"
    cells = (
        exp.select()
        .from_(f"{statement.add('sizes', sizes)} AS s")
        .join(f"{statement.add('ages', ages)} AS a", join_type="cross")
        .join(f"{statement.add('came_back', returns)} AS r", on=exp.and_(*on), join_type="left")
    )
    if cohorts.start != cohorts.activity:  # before the activity was recorded, nobody was idle
        cells = cells.where(f"{begins} + {stride} > {_number_of(horizon.first, unit)}")
    age, active = f"a.age AS {unit}s_later", "COALESCE(r.active, 0)"
    if not segment:
        figures = ["s.cohort_size", f"{active} AS active", f"{active} / s.cohort_size AS retention"]
        cells = cells.select("s.cohort", age, f"{is_finished} AS is_finished", *figures)
        return statement, cells.where(f"{begins} <= {_number_of(horizon.last, unit)}").order_by(
            "s.cohort NULLS LAST", "a.age NULLS LAST"
        )
    size = "SUM(s.cohort_size)"
    figures = [
        f"{size} AS observed",
        f"SUM({active}) AS active",
        f"SUM({active}) / {size} AS retention",
    ]
    pooled = cells.select("s.segment", age, *figures).where(is_finished)
    return statement, pooled.group_by("s.segment", "a.age").order_by(
        "s.segment NULLS LAST", "a.age NULLS LAST"
    )


def _members_and_visits(
    queries: Queries, statement: Statement, cohorts: Cohorts
) -> tuple[str, str]:
    intent, unit, subject = cohorts.intent, cohorts.unit, cohorts.subject
    so_far = Period(end=cohorts.horizon.today)
    start, later = (
        Stream(queries, statement.compilation, each.limited((), so_far), subject, intent.zone)
        for each in (cohorts.start, cohorts.activity)
    )
    start.match(later)
    rows, key = cohorts.start.rows, subject.key_from(queries, cohorts.start.rows.table)
    if key and (key.table, key.name) != (rows.table, *start.source.table.key):
        check_every_date(
            queries.wording, rows.table, rows.time
        )  # a first visible row may not be the first
    times = {"cohort": start.clock.bucket(unit, fiscal=intent.fiscal)}
    if intent.period:
        times["first_day"] = start.clock.bucket("day")
    if intent.grain:
        times["segment"] = start.clock.bucket(intent.grain, fiscal=intent.fiscal)
    firsts = start.first_rows(times, intent.groups[0] if intent.groups else None)
    number = _number(exp.column("cohort"), unit).as_("cohort_number")
    members = exp.select(*firsts.named_selects, number).from_(statement.add("firsts", firsts))
    # The period picks cohorts. Earlier rows still decide who is new in it.
    period, day = intent.period or Period(), parsed("first_day")
    members = members.where(day >= day_literal(period.start) if period.start else None)
    members = members.where(day <= day_literal(period.end) if period.end else None)
    number = _number(later.clock.bucket(unit, fiscal=intent.fiscal), unit)
    visits = later.select({"entity": later.entity(), "period_number": number}).distinct()
    return statement.add("members", members), statement.add("visits", visits)


def _number(day: exp.Expr, unit: Unit) -> exp.Expr:
    if unit in ("day", "week"):
        return exp.DateDiff(this=day, expression=day_literal(_EPOCH), unit=exp.var("DAY"))
    year, month = (exp.Extract(this=exp.var(p), expression=day.copy()) for p in ("YEAR", "MONTH"))
    return year * 12 + month


def _number_of(day: date, unit: Unit) -> int:
    return (day - _EPOCH).days if unit in ("day", "week") else day.year * 12 + day.month
