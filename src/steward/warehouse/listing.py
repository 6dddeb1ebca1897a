"""Turns an engine's flat list of columns into named tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from steward.core.errors import ConfigError, did_you_mean
from steward.warehouse.schema import ColumnSchema, ForeignKey, TableSchema


class ListedColumn(NamedTuple):
    database: str | None  # None where the engine has only schemas
    schema: str
    table: str
    is_view: bool
    table_comment: str | None
    name: str
    type: str
    comment: str | None


class ListedConstraint(NamedTuple):
    schema: str
    table: str
    is_primary: bool  # else it is a foreign key, within the same database
    columns: Sequence[str]
    to_schema: str
    to_table: str
    to_columns: Sequence[str]


class Home(NamedTuple):
    """Where the connection looks for a table that is named without a schema."""

    database: str | None
    schema: str | None


def tables_from(
    columns: Iterable[ListedColumn], home: Home, constraints: Iterable[ListedConstraint] = ()
) -> tuple[TableSchema, ...]:
    """Each table's columns must arrive in their stored order."""
    grouped: dict[tuple[str, ...], list[ListedColumn]] = {}
    for column in columns:
        path = (column.schema, column.table)
        grouped.setdefault((column.database, *path) if column.database else path, []).append(column)
    declared: dict[tuple[str, ...], list[ListedConstraint]] = defaultdict(list)
    for constraint in constraints:
        declared[constraint.schema, constraint.table].append(constraint)
    return tuple(
        TableSchema(
            name=_name(listed[0], home),
            path=path,
            columns=tuple(ColumnSchema(c.name, c.type, c.comment or "") for c in listed),
            is_view=listed[0].is_view,
            comment=listed[0].table_comment or "",
            key=next((tuple(c.columns) for c in declared[path[-2:]] if c.is_primary), ()),
            foreign_keys=tuple(
                ForeignKey(
                    tuple(c.columns), (*path[:-2], c.to_schema, c.to_table), tuple(c.to_columns)
                )
                for c in declared[path[-2:]]
                if not c.is_primary
            ),
        )
        for path, listed in sorted(grouped.items())
    )


def choose_schemas(wanted: Sequence[str], present: set[str], database: str | None) -> set[str]:
    """Those of one database's schemas that `warehouse.schemas` names, in any letter case."""
    chosen = set()
    for entry in wanted:
        name = entry.lower().removeprefix(f"{database}.".lower()) if database else entry.lower()
        matches = {entry} & present or {schema for schema in present if schema.lower() == name}
        if not matches:
            raise ConfigError(
                f"warehouse.schemas names '{entry}', where this login can read no table."
                f"{did_you_mean(name, present)} Correct the name, or grant access to it."
            )
        chosen |= matches
    return chosen or present


def in_schemas(wanted: Sequence[str], columns: Sequence[ListedColumn]) -> list[ListedColumn]:
    """Apply `warehouse.schemas` to the listing of one database."""
    database = columns[0].database if columns else None
    chosen = choose_schemas(wanted, {column.schema for column in columns}, database)
    return [column for column in columns if column.schema in chosen]


def _name(column: ListedColumn, home: Home) -> str:
    if column.database != home.database:
        return f"{column.database}.{column.schema}.{column.table}"
    return column.table if column.schema == home.schema else f"{column.schema}.{column.table}"
