"""Which date a table's rows have, where the catalog leaves no doubt."""

from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types

from steward.agent.compile.compilation import Compilation
from steward.agent.language import word_list
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.tasks.intent import Field
from steward.catalog.model import ColumnRef, Kind, Metric, Table
from steward.catalog.resolve_tables import kind_of
from steward.catalog.words import identifier_key, name_words


def own_time(compilation: Compilation, metric: Metric) -> str | None:
    """The catalog fragment that dates the metric's rows, if nothing needs asking."""
    if metric.time:
        return metric.time
    definitions = compilation.definitions
    table = definitions.table(metric.table or "")
    siblings = {m.time for m in definitions.view.metrics() if m.table == table.name and m.time}
    if len(siblings) == 1:
        return siblings.pop()
    # A line takes the date of its header, but a customer does not take their agent's.
    parents = ((definitions.table(join.one), join) for join in table.joins)
    headers = [parent for parent, join in parents if is_line(table, parent, join.many_columns)]
    dated = [table] if table.time else [header for header in headers if header.time]
    dated = dated or _calendars(definitions, table)
    dated = dated or [each for header in headers for each in _calendars(definitions, header)]
    if not dated and (awaited := _awaited_date(table)):
        return definitions.dimension(Field(table=table.name, name=awaited)).sql
    if len(dated) != 1:
        return None
    return definitions.dimension(Field(table=dated[0].name, name=dated[0].time or "")).sql


def _calendars(definitions: Definitions, table: Table) -> list[Table]:
    """Returns the calendar that each of the table's keys to one leads to."""
    found = []
    for join in table.joins:
        parent, whole = definitions.table(join.one), definitions.view.whole_table(join.one)
        names = [each.name for each in whole.findings if each.kind == "calendar"] if whole else []
        if whole and parent.time and any(whole.settled.get(name, True) for name in names):
            found.append(parent)
    return found


def _awaited_date(table: Table) -> str | None:
    """Returns the table's only date, if that is one to come, such as an expected close."""
    kinds = ("date", "timestamp", "instant")
    dates = [column for column in table.columns if column.kind in kinds or column.role == "time"]
    if len(dates) != 1 or dates[0].pii:
        return None
    is_named = not word_list("ahead").isdisjoint(name_words(dates[0].name))
    return dates[0].name if (is_named if dates[0].ahead is None else dates[0].ahead) else None


def is_line(table: Table, header: Table, columns: tuple[str, ...]) -> bool:
    """Whether the table's rows are parts of the header's, which these columns refer to."""

    def names(of: Table) -> list[str]:
        return [identifier_key(name) for name in (of.path[-1], *of.synonyms)]

    named_after = any(
        own.startswith(f"{other} ") for own in names(table) for other in names(header)
    )
    return named_after or table.key == columns


def kind_of_fragment(definitions: Definitions, fragment: str) -> Kind:
    tree, dialect = definitions.tree(fragment), definitions.view.dialect
    columns = [definitions.column_at(ColumnRef(c.table, c.name)) for c in own_columns(tree)]
    if isinstance(tree, exp.Column):
        return columns[0].kind
    for node, found in zip(own_columns(tree), columns, strict=True):
        node.replace(exp.cast(exp.null(), exp.DataType.build(found.type, dialect, udt=True)))
    inferred = annotate_types(tree, dialect=dialect).type
    return kind_of(inferred.sql(dialect), dialect) if inferred else "other"
