"""Tests a table's rows by their entity: for being in a set, or by a metric's figure.

What is joined has one row for each entity, so no row is repeated.
"""

from sqlglot import exp

from steward.agent.compile.populations.figures import (
    KEY,
    PERIOD,
    VALUE,
    Meeting,
    figures_query,
    key_of,
    lists_the_rest,
    members_query,
)
from steward.agent.compile.populations.snapshots import has_no_snapshot, in_known_periods
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import column, grouped, identifier
from steward.agent.scope.populations import way_to_key
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Intent, Measure
from steward.agent.wording.populations import own_period
from steward.catalog.metric_calls import metric_calls


def with_metric_values(source: Source, tree: exp.Expr, via: str) -> exp.Expr:
    """Binds a catalog filter in which `metric('name', key)` is a figure over all time."""
    compilation = source.compilation
    tree = exp.paren(tree, copy=False)
    values: dict[str, exp.Expr] = {}
    for call in metric_calls(tree):
        name, key = call.expressions
        measure = Measure(metric=name.name)
        entity = Field(table=key.table, name=key.name, via=key.db)
        metric, meeting = compilation.definitions.metric(measure), meeting_of(source, entity)
        figures = figures_query(compilation, meeting, measure)
        own = source.field(meeting.key, "identity")
        alias = join_by_entity(source, figures, f"{metric.name}_of_each", own)
        value: exp.Expr = column(VALUE, alias, compilation.dialect)
        if metric.fill is not None:
            value = exp.Coalesce(this=value, expressions=[exp.convert(metric.fill)])
        call.replace(exp.Placeholder(this=f"metric_{len(values)}"))
        values[f"metric_{len(values)}"] = value
    return exp.replace_placeholders(source.bound(tree, via=via), **values).unnest()


def member_condition(source: Source, condition: Filter) -> exp.Expr:
    """Returns the test for a set whose period is settled."""
    wording = source.compilation.wording
    assert condition.among
    if condition.among.period is None:  # a caller that knows no sets must not take all time
        raise NotUnderstood(wording.say("only_plain_metrics"))
    period = own_period(wording, condition.among)
    when = Intent(period=period, zone=source.compilation.zone)
    if period and has_no_snapshot(source.compilation, condition.among.measure, when):
        name = wording.measure(condition.among.measure)
        if _keeps_unlisted(source, condition):
            raise AskBack(wording.say("set_no_snapshot", name=name))
        source.compilation.note("set_unknown", name=name, period=wording.period(period))
    return in_set(source, condition, when)


def in_set(
    source: Source, condition: Filter, when: Intent, period: exp.Expr | None = None
) -> exp.Expr:
    """Returns the test for a set that is taken `when`. With a grain, `period` is each row's."""
    compilation, among = source.compilation, condition.among
    assert among
    meeting = meeting_of(source, condition.field)
    key = source.field(meeting.key, "identity")
    members = members_query(compilation, meeting, among, when)
    alias = join_by_entity(source, members, set_name(source, condition), key, period)
    return exp.and_(
        is_kept(source, condition, key, alias), *if_known(source, condition, when, period)
    )


def if_known(
    source: Source, condition: Filter, when: Intent, period: exp.Expr | None
) -> list[exp.Expr]:
    """Returns what keeps out the steps that have no snapshot, where the set itself would not."""
    assert condition.among
    if period is None or not _keeps_unlisted(source, condition):
        return []
    return in_known_periods(source.compilation, condition.among.measure, when, period)


def _keeps_unlisted(source: Source, condition: Filter) -> bool:
    """Whether rows would pass if the measure had no rows at all."""
    assert condition.among
    return condition.negated or lists_the_rest(source.compilation, condition.among)


def meeting_of(source: Source, entity: Field) -> Meeting:
    key = key_of(source.compilation, source.table.name, entity)
    route = way_to_key(source.compilation.definitions, source.table.name, key)
    # Joining the entities' table keeps out the rows of those whom the asker does not see.
    if route and not source.narrows(route):
        key = Field(table=route[-1].many, name=route[-1].many_columns[0])
    return Meeting(source.selection, key, entity)


def set_name(source: Source, condition: Filter) -> str:
    assert condition.among
    name = source.compilation.definitions.metric(condition.among.measure).name
    if lists_the_rest(source.compilation, condition.among):
        return f"{name}_not_met"
    return f"{name}_met" if condition.among.test else name


def join_by_entity(
    source: Source, query: exp.Select, wish: str, key: exp.Expr, period: exp.Expr | None = None
) -> str:
    """Joins a query of `figures` to the source's rows, and returns its alias."""
    dialect, alias = source.compilation.dialect, source.compilation.free_name(wish)
    matches = [grouped(key.copy()).eq(column(KEY, alias, dialect))]
    matches += [grouped(period.copy()).eq(column(PERIOD, alias, dialect))] if period else []
    joined = query.subquery(identifier(alias, dialect), copy=False)
    source.lookups.append(exp.Join(this=joined, side="LEFT", on=exp.and_(*matches)))
    return alias


def is_kept(source: Source, condition: Filter, key: exp.Expr, members: str) -> exp.Expr:
    """Returns the filter's test on a row that is joined to `members`.

    A row with no entity is in no set.
    """
    assert condition.among
    is_unlisted = column(KEY, members, source.compilation.dialect).is_(exp.null())
    if not lists_the_rest(source.compilation, condition.among):
        return is_unlisted if condition.negated else exp.not_(is_unlisted)
    has_no_entity = grouped(key.copy()).is_(exp.null())
    if condition.negated:
        return exp.or_(exp.not_(is_unlisted), has_no_entity)
    return exp.and_(is_unlisted, exp.not_(has_no_entity))
