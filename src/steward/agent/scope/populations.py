"""Which entities a measure counts, and the column by which a table's rows belong to them."""

from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.metric_calls import counted_column
from steward.catalog.model import ColumnRef
from steward.catalog.routes import Route, best_routes


def counted_key(definitions: Definitions, measure: Measure) -> Field | None:
    """Returns the column that the measure counts: of its own table, or of one that it joins."""
    metric = definitions.metric(measure)
    if not metric.table or metric.timing.average_per or metric.timing.conversion:
        return None
    column = counted_column(definitions.tree(metric.sql), definitions.table(metric.table))
    return Field(table=column.table, name=column.column) if column else None


def root_key(definitions: Definitions, field: Field) -> Field:
    """Returns the key that a foreign key leads to, or else the field's own column."""
    column, passed = definitions.dimension(field).column, []
    while column and column not in passed:
        passed.append(column)
        joins = definitions.table(column.table).joins
        own = (j for j in joins if j.many_columns == (column.column,))
        join = next((j for j in own if not (j.backwards or j.valid)), None)
        column = ColumnRef(join.one, join.one_columns[0]) if join else None
    return Field(table=passed[-1].table, name=passed[-1].column) if passed else field


def is_table_key(definitions: Definitions, field: Field) -> bool:
    column = definitions.dimension(field).column
    return column is not None and definitions.table(column.table).key == (column.column,)


def key_from(definitions: Definitions, table: str, entity: Field) -> Field | None:
    """Returns the field that gives each of the table's rows its entity, if there is one."""
    column = definitions.dimension(entity).column
    root = root_key(definitions, entity)
    # A column of another table may lie on the way to other entities of the same kind.
    is_own = bool(entity.via) or (column is not None and column.table == table)
    keys = [entity, root] if is_own else [root, entity]
    for declared in definitions.view.entities():
        alike = [Field(table=key.table, name=key.column) for key in declared.keys]
        if any(definitions.same(one, other) for one in alike for other in (entity, root)):
            keys += sorted(alike, key=lambda key: key.table != table)
    return next((key for key in keys if definitions.reaches(table, key)), None)


def way_to_key(definitions: Definitions, table: str, key: Field) -> Route:
    """Returns the only route to a key if its last join holds the same values, or else none."""
    column = definitions.dimension(key).column
    if column is None or key.via:
        return ()
    route, *others = best_routes(definitions.view.routes(table, column.table)) or [()]
    if others or not route or not definitions.view.sees_route(route):
        return ()
    last = route[-1]
    return route if last.one_columns == (column.column,) and not last.valid else ()


def is_dated(definitions: Definitions, measure: Measure, entity: Field) -> bool:
    """Whether the set that the measure gives differs from period to period.

    A metric of the entities' own table describes them as they are, unless it names a date.
    """
    root = root_key(definitions, entity)
    home, is_key = definitions.home(root), is_table_key(definitions, root)
    for part in definitions.aggregates(measure):
        own = definitions.table(part.table or "")
        if part.time or part.among or not part.timing.is_plain:
            return True
        parents = (definitions.table(join.one) for join in own.joins if join.one != home)
        siblings = (m for m in definitions.view.metrics() if m.table == own.name)
        has_date = own.time or any(t.time for t in parents) or any(m.time for m in siblings)
        if has_date and not (own.name == home and is_key):
            return True
    return False
