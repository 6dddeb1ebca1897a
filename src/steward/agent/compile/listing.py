"""Compiles a list of rows, or of a field's values."""

from sqlglot import exp

from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import settled
from steward.agent.compile.cells import as_stored
from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.plan import Aliases, Output, Plan
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import identifier
from steward.agent.scope.calendar_fields import fields_of
from steward.agent.scope.definitions import Definitions, UnknownName
from steward.agent.scope.metric_units import times
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.wording.quantities import listed_form, listed_scale, without_scale


def listed_table(definitions: Definitions, intent: Intent) -> str:
    """For a field's values, the table that reaches every field named, if there is one."""
    if intent.rows_of:
        return intent.rows_of
    fields = [*intent.groups, *(condition.field for condition in intent.filters)]
    homes = [definitions.home(field) for field in fields if not definitions.is_calendar(field)]
    if not homes:  # a weekday is that of some rows
        raise UnknownName
    return next((h for h in homes if all(definitions.reaches(h, f) for f in fields)), homes[0])


def compile_listing(compilation: Compilation, intent: Intent) -> Plan:
    definitions, ranking = compilation.definitions, intent.ranking
    source = Source(compilation, listed_table(definitions, intent))
    table = source.table
    fields = intent.groups or [Field(table=table.name, name=c.name) for c in table.columns]
    aliases, outputs, columns = Aliases(), [], []
    for field in fields:
        name, node = definitions.head(field), source.field(field, "label")
        node = as_stored(node) if intent.rows_of else node
        label, form = compilation.wording.field(field), "plain"
        if unit := listed_scale(compilation.wording.scope, field):
            node, form = times(node, unit.size), listed_form(compilation.wording.scope, field, unit)
            name, label = without_scale(name, "_"), without_scale(label, " ")
        alias = aliases.new(name, f"{field.table}_{name}")
        columns.append(
            node if node.name == alias else node.as_(identifier(alias, compilation.dialect))
        )
        outputs.append(Output(alias, "group", label, form))

    compilation.zone, clock = intent.zone, None
    by_date = ranking and ranking.by_date
    if intent.period or by_date or any(map(definitions.is_calendar, fields_of(intent))):
        rows = definitions.metric(Measure(rows_of=table.name))
        clock = Clock(source, time_of(compilation, rows, intent.dated_by), intent.zone)
    conditions = [source.condition(settled(compilation, intent, f)) for f in intent.filters]
    if kept := intent.kept_in(table.name):
        conditions.append(source.fragment(kept))
    order: list[exp.Expr] = []
    if ranking and isinstance(ranking.by, Field):
        order.append(ordered(source.field(ranking.by), ranking.descending))
    if clock:
        conditions += clock.within(intent.period) if intent.period else ()
        order += [ordered(clock.time(), ranking.descending)] if ranking and by_date else ()

    if intent.rows_of:
        order += [
            ordered(source.field(Field(table=table.name, name=k), "label")) for k in table.key
        ]
        query = source.select(*columns)
    else:
        values = [node.unalias() for node in columns]
        order += [ordered(value.copy()) for value in values]
        query = source.select(*columns).group_by(*(v.copy() for v in values), copy=False)
    query.where(*conditions, copy=False)
    if order:  # a table may have no key
        query.order_by(*order, copy=False)
    if ranking and ranking.limit:
        query.limit(ranking.limit, copy=False)
    sql = query.sql(compilation.dialect, pretty=True, copy=False)
    return Plan(sql, tuple(outputs), "sql" if intent.rows_of else "metrics")
