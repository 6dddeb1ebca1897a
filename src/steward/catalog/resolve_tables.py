"""Lays the catalog files' tables and joins over the warehouse's schema."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.catalog.entries import JoinEntry, PiiType, TableEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import Column, ColumnRef, Join, Kind, Table
from steward.catalog.names import Names
from steward.core.errors import ConfigError
from steward.warehouse.schema import TableSchema

_Type = exp.DataType.Type


def bare_table(schema: TableSchema, dialect: str) -> Table:
    columns = (
        Column(name=c.name, type=c.type, kind=kind_of(c.type, dialect), description=c.comment)
        for c in schema.columns
    )
    return Table(
        name=schema.name,
        path=schema.path,
        columns=tuple(columns),
        is_view=schema.is_view,
        description=schema.comment,
    )


@lru_cache(maxsize=1000)
def kind_of(type_name: str, dialect: str) -> Kind:
    try:
        parsed = exp.DataType.build(type_name, dialect=dialect, udt=True)
    except SqlglotError:
        return "other"
    whole_decimal = parsed.this == _Type.DECIMAL and [p.name for p in parsed.expressions][1:] == [
        "0"
    ]
    if parsed.this in exp.DataType.TEXT_TYPES or parsed.this in (_Type.ENUM, _Type.BPCHAR):
        return "text"
    if parsed.this in exp.DataType.INTEGER_TYPES or whole_decimal:
        return "integer"
    if parsed.this in exp.DataType.REAL_TYPES:
        return "decimal"
    if parsed.this in (_Type.TIMESTAMPTZ, _Type.TIMESTAMPLTZ):
        # Spark's only timestamp type; its values arrive as the wall-clock time of the session.
        return "timestamp" if dialect in ("spark", "hive") else "instant"
    if parsed.this.name.startswith(("TIMESTAMP", "DATETIME")):
        return "timestamp"
    simple: dict[Any, Kind] = {_Type.DATE: "date", _Type.BOOLEAN: "boolean"}
    return simple.get(parsed.this, "other")


def annotate_tables(merged: Merged, names: Names) -> dict[str, Table]:
    tables = dict(names.tables)
    for placed in merged.tables:
        name = names.table(placed.name, placed.place).name
        tables[name] = _annotate(tables[name], placed, names)
    for name, joins in _joins(merged.joins, names).items():
        tables[name] = tables[name].model_copy(update={"joins": tuple(joins)})
    return tables


def with_past_tags(table: Table, tags: Mapping[ColumnRef, tuple[PiiType, ...]]) -> Table:
    """`tags` is keyed in lower case, so that a column keeps them when its case changes."""
    columns = []
    for column in table.columns:
        past = tags.get(ColumnRef(table.name.lower(), column.name.lower()), ())
        pii = tuple(sorted({*past, *column.pii}))
        columns.append(column if pii == column.pii else column.model_copy(update={"pii": pii}))
    return table.model_copy(update={"columns": tuple(columns)})


def _annotate(table: Table, placed: Placed[TableEntry], names: Names) -> Table:
    entry = placed.entry

    def spelling(column: str, key: str) -> str:
        return names.column(table, column, f"{placed.place}.{key}").column

    columns = {column.name: column for column in table.columns}
    for written, note in entry.columns.items():
        column = columns[spelling(written, "columns")]
        changes = note.model_dump(exclude_unset=True, exclude={"pii"})
        changes["pii"] = tuple(sorted({*column.pii, note.pii})) if note.pii else column.pii
        columns[column.name] = column.model_copy(update=changes)

    update: dict[str, Any] = {
        "columns": tuple(columns.values()),
        "description": entry.description or table.description,
        "synonyms": tuple(dict.fromkeys((*entry.synonyms, *table.synonyms))),
        "key": tuple(spelling(column, "key") for column in entry.key) or table.key,
    }
    for key in entry.model_fields_set & {"time", "label"}:
        update[key] = getattr(entry, key) and spelling(getattr(entry, key), key)
    return table.model_copy(update=update)


def _joins(entries: Iterable[Placed[JoinEntry]], names: Names) -> dict[str, list[Join]]:
    resolved = [(placed, _join(placed, names)) for placed in entries]
    # A person's join between two tables replaces whatever was scouted between them.
    curated = {frozenset((join.many, join.one)) for placed, join in resolved if placed.curated}
    by_table: dict[str, list[Join]] = defaultdict(list)
    for placed, join in resolved:
        if not placed.curated and frozenset((join.many, join.one)) in curated:
            continue
        for way in (join, join.reversed()) if placed.entry.one_to_one else (join,):
            if way not in by_table[way.many]:
                by_table[way.many].append(way)
    return by_table


def _join(placed: Placed[JoinEntry], names: Names) -> Join:
    many = [names.dotted(name, f"{placed.place}.many") for name in placed.entry.many]
    one = [names.dotted(name, f"{placed.place}.one") for name in placed.entry.one]
    if len(many) != len(one) or any(len({c.table for c in side}) != 1 for side in (many, one)):
        raise ConfigError(
            f"{placed.place}: each side needs the same number of columns, of one table."
        )
    return Join(
        many=many[0].table,
        many_columns=tuple(reference.column for reference in many),
        one=one[0].table,
        one_columns=tuple(reference.column for reference in one),
        curated=placed.curated,
    )
