"""Finds the things that have no rows at all, when "fewer than" or "bottom" asks for them too."""

from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Rows, conjuncts, settled, tests_only
from steward.agent.compile.compilation import Compilation
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Threshold
from steward.catalog.model import ColumnRef
from steward.catalog.routes import via_of


class Roster(NamedTuple):
    group: Field  # in the things' own table
    rows: Rows


class _Unclear(Exception):
    """A condition may describe the things, or only the rows that are measured."""


def measures_met_by_zero(definitions: Definitions, intent: Intent) -> list[Measure]:
    """Those that choose the groups, if a group with no rows would be chosen."""
    ranking = intent.ranking
    measures = [threshold.measure for threshold in intent.thresholds]
    if ranking and not ranking.descending and ranking.on == "value":
        by = ranking.by or intent.measures[0]
        measures += [by] if isinstance(by, Measure) else []
    are_amounts = all(definitions.is_amount(definitions.metric(m)) for m in measures)
    return measures if are_amounts and all(map(accepts_zero, intent.thresholds)) else []


def accepts_zero(threshold: Threshold) -> bool:
    low, high = threshold.values[0], threshold.values[-1]
    return {"gt": low < 0, "gte": low <= 0, "lt": low > 0, "lte": low >= 0}.get(
        threshold.test, low <= 0 <= high
    )


def roster_of(compilation: Compilation, intent: Intent, measures: list[Measure]) -> Roster | None:
    """None unless the groups are the rows of one other table, which can then list them all."""
    definitions = compilation.definitions
    has_more = intent.grain or intent.compare or intent.absent_in or intent.against_target
    if compilation.is_suppressed or has_more or intent.share or len(intent.groups) != 1:
        return None
    group = _in_own_table(definitions, intent.groups[0])
    facts = [table for measure in intent.measures for table in definitions.tables(measure)]
    if not group or group.table in facts or not all(definitions.reaches(t, group) for t in facts):
        return None

    def describes(columns: list[ColumnRef], via: str = "") -> bool:
        return {_describes(definitions, facts, group, column, via) for column in columns} == {True}

    try:
        filters = [
            _without_via(settled(compilation, intent, condition))
            for condition in (*intent.filters, *(f for m in measures for f in m.filters))
            if describes(list(definitions.dimension(condition.field).reads), condition.field.via)
        ]
        defined = [
            condition
            for measure in measures
            for metric in definitions.aggregates(measure.model_copy(update={"kept": None}))
            for condition in (conjuncts(definitions.tree(metric.filter)) if metric.filter else ())
            if not any(tests_only(definitions, condition, field) for field in measure.waived)
            and describes([ColumnRef(node.table, node.name) for node in own_columns(condition)])
        ]
    except _Unclear:
        return None
    defined += [definitions.tree(kept)] if (kept := intent.kept_in(group.table)) else []
    where = exp.and_(*defined).sql(compilation.dialect) if defined else None
    return Roster(group, Rows(group.table, where, None, tuple(filters), (), None))


def roster_table(definitions: Definitions, intent: Intent) -> str | None:
    """Returns the table whose rows the groups are, if there is one."""
    group = _in_own_table(definitions, intent.groups[0]) if len(intent.groups) == 1 else None
    return group.table if group else None


def _without_via(condition: Filter) -> Filter:
    return condition.model_copy(update={"field": condition.field.model_copy(update={"via": ""})})


def _in_own_table(definitions: Definitions, group: Field) -> Field | None:
    column = definitions.dimension(group).column
    if column is None:
        return None
    table, written = definitions.table(column.table), definitions.dimension(group).sql
    if isinstance(node := definitions.tree(written), exp.Column) and node.db:  # it has a role
        group = group.model_copy(update={"via": via_of(group.via, node.db)})
    if group.entity or table.key == (column.column,):
        return group.model_copy(update={"table": table.name, "name": column.column})
    if table.label == column.column and not group.table:
        return Field(table=table.name, name=column.column, via=group.via)
    for join in table.joins:
        is_to_it = join.many_columns == (column.column,) and not join.backwards
        if is_to_it and not group.via and definitions.view.column(join.one, join.one_columns[0]):
            is_only_way = len(definitions.view.routes(join.many, join.one)) == 1
            via = "" if is_only_way else str(join)
            return Field(table=join.one, name=join.one_columns[0], via=via)
    return None


def _describes(
    definitions: Definitions, facts: list[str], group: Field, column: ColumnRef, via: str
) -> bool:
    """Whether the column belongs to the things themselves, so that it limits the roster too."""
    view = definitions.view
    joins = definitions.table(column.table).joins
    if any(join.one == group.table and column.column in join.many_columns for join in joins):
        raise _Unclear
    if not view.routes(group.table, column.table):
        return False
    routes = [route for fact in facts for route in view.routes(fact, column.table)]
    if via != group.via or not all(any(j.one == group.table for j in route) for route in routes):
        raise _Unclear
    return True
