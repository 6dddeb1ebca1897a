"""What an answer assumes, and what it leaves out."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent import periods
from steward.agent.answer import Evidence
from steward.agent.compile.blocks import conjuncts, tests_only
from steward.agent.compile.clock import own_time, time_of
from steward.agent.compile.measures import compared_period, lag_of, total_filters
from steward.agent.definitions import own_columns
from steward.agent.intent import Field, Intent, Measure, Period
from steward.agent.work import Work
from steward.catalog.model import Metric


def assumptions(work: Work, intent: Intent, evidence: Evidence) -> Iterator[str]:
    naming = work.naming
    for measure in intent.measures:
        if measure.metric:
            yield from definition(work, measure)
            if intent.against_target and (target := work.definitions.target(measure)):
                yield from definition(work, target)
        elif measure.of and measure.of.table:
            yield work.say(
                "from_column",
                name=naming.measure(measure),
                column=f"{measure.of.table}.{measure.of.name}",
            )
    yield from _window(work, intent)
    if intent.share:
        limits = [naming.filter(f) for f in total_filters(work.definitions, intent)]
        key = (
            "share_in_period" if intent.grain and (intent.groups or intent.filters) else "share_of"
        )
        yield work.say(
            key,
            rows=work.say("rows_where", conditions=naming.listed(limits))
            if limits
            else work.say("all_rows"),
        )
    for condition in intent.filters:
        if condition.negated and condition.test != "missing":
            yield work.say("keeps_empty", name=naming.field(condition.field))


def definition(work: Work, measure: Measure, *, with_sql: bool = False) -> Iterator[str]:
    definitions = work.definitions
    metric = definitions.metric(measure)
    name = work.naming.measure(Measure(metric=metric.name))
    tree = definitions.tree(metric.formula or metric.sql)
    catalog, caveats = work.access.catalog, work.caveats
    described = caveats.disclosure.prose(metric.description, catalog.table(metric.table or ""))
    meaning = described.strip().rstrip(".。") or readable(work, tree)
    yield work.say("defined_as", name=name, meaning=meaning)
    if with_sql and described:
        yield work.say("glossary_computed", sql=readable(work, tree))
    for part in dict.fromkeys([metric, *definitions.aggregates(measure)]):
        own = catalog.metric(part.name) or part
        title = work.naming.measure(Measure(metric=part.name)) if own.pitfalls else ""
        yield from caveats.pitfalls(title, own.pitfalls, catalog.table(part.table or ""))
    conditions = [
        readable(work, condition)
        for part in definitions.aggregates(measure)
        for condition in (conjuncts(definitions.tree(part.filter)) if part.filter else ())
        if not any(tests_only(definitions, condition, field) for field in measure.waived)
    ]
    if conditions:
        yield work.say(
            "counts_only", name=name, conditions=work.naming.listed(dict.fromkeys(conditions))
        )


def readable(work: Work, tree: exp.Expr) -> str:
    if tree.find(exp.Query):
        return work.say("see_sql")
    bare = tree.transform(lambda n: exp.column(n.name) if isinstance(n, exp.Column) else n)
    return bare.sql(work.view.dialect)


def _window(work: Work, intent: Intent) -> Iterator[str]:
    definitions, naming = work.definitions, work.naming
    measures = intent.measures or ([Measure(rows_of=intent.rows_of)] if intent.rows_of else [])
    parts = [part for measure in measures for part in definitions.aggregates(measure)]
    if not (intent.period or intent.grain or (intent.ranking and intent.ranking.by_date)):
        if intent.measures and any(own_time(work.scope(), part) for part in parts):
            yield work.say("all_dates")
        return
    zone = intent.zone or work.view.conventions.timezone
    dates = naming.listed(dict.fromkeys(_date_name(work, part, intent) for part in parts))
    if dates:
        yield work.say("window", days=_days(work, intent.period), dates=dates, zone=zone)
    lag, before = lag_of(intent), compared_period(intent)
    if intent.grain and lag:
        yield work.say(
            "each_against", unit=work.say(intent.grain), count=lag.count, back=work.say(lag.unit)
        )
    elif before:
        yield work.say("compared_with", days=_days(work, before))
        if _differ_in_length(intent.period, before):
            yield work.say("unequal_periods")
    if intent.grain and intent.period and not intent.fiscal:
        week_start = work.view.conventions.week_start
        start, end = intent.period.start, intent.period.end
        for edge, key in ((start, "first_partial"), (end and end + periods.DAY, "last_partial")):
            if edge and periods.start_of(edge, intent.grain, week_start) != edge:
                yield work.say(key, unit=work.say(intent.grain))


def _date_name(work: Work, metric: Metric, intent: Intent) -> str:
    tree = work.definitions.tree(time_of(work.scope(), metric, intent.dated_by))
    fields = (Field(table=node.table, name=node.name) for node in own_columns(tree))
    return work.naming.listed(map(work.naming.field, fields))


def _days(work: Work, period: Period | None) -> str:
    if period and period.start and period.end:
        return work.say("day_range", start=period.start, end=period.end)
    return work.naming.period(period or Period())


def _differ_in_length(one: Period | None, other: Period) -> bool:
    if not (one and one.start and one.end and other.start and other.end):
        return False
    return abs(((one.end - one.start) - (other.end - other.start)).days) > 3
