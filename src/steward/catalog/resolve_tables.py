"""Lays the catalog files' tables and joins over the warehouse's schema."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.catalog.closed_findings import without_closed
from steward.catalog.entries import JoinEntry, PiiType, TableEntry
from steward.catalog.merge import Merged, Placed, laid_over
from steward.catalog.model import Column, ColumnRef, Join, Kind, Table
from steward.catalog.names import Names
from steward.catalog.routes import with_usual_ways
from steward.core.errors import ConfigError
from steward.warehouse.schema import TableSchema

_Type = exp.DataType.Type
_Keys = tuple[tuple[str, ...], str, tuple[str, ...]]
_Resolved = list[tuple[Placed[JoinEntry], Join]]
_BROKEN_FILTER = {"mandatory_filter": "FALSE", "filter_reads": ()}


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


def annotate_tables(merged: Merged, bare: dict[str, Table], names: Names) -> dict[str, Table]:
    tables = dict(bare)
    curated: dict[str, list[TableEntry]] = defaultdict(list)
    for placed in merged.tables:
        with merged.unless_stale(placed):
            name = names.table(placed.name, placed.place).name
            if name in tables:
                tables[name] = _annotate(tables[name], placed, merged, names)
                curated[name] += [placed.entry] if placed.curated else []
    fitting, broken = _resolved_joins(merged, names, tables)
    joins = {
        name: [with_usual_ways(join, tables[name].settled) for join in found]
        for name, found in _joins(merged, fitting).items()
        if name in tables
    }
    for key, by_table in (("joins", joins), ("broken_joins", broken)):
        for name in by_table.keys() & tables.keys():
            tables[name] = tables[name].model_copy(update={key: tuple(by_table[name])})
    has_rates = merged.conventions.exchange_rates is not None
    return {
        name: without_closed(table, curated[name], has_rates=has_rates)
        for name, table in tables.items()
    }


def with_past_tags(table: Table, tags: Mapping[ColumnRef, tuple[PiiType, ...]]) -> Table:
    """`tags` is keyed in lower case, so that a column keeps them when its case changes."""
    columns = []
    for column in table.columns:
        past = tags.get(ColumnRef(table.name.lower(), column.name.lower()), ())
        pii = tuple(sorted({*past, *column.pii}))
        columns.append(column if pii == column.pii else column.model_copy(update={"pii": pii}))
    return table.model_copy(update={"columns": tuple(columns)})


def _annotate(table: Table, placed: Placed[TableEntry], merged: Merged, names: Names) -> Table:
    entry, place = placed.entry, placed.place

    def spelling(column: str, key: str) -> str:
        return names.column(table, column, f"{place}.{key}").column

    columns = {column.name: column for column in table.columns}
    for written, note in entry.columns.items():
        with merged.unless_stale(placed):
            column = columns[spelling(written, "columns")]
            changes = laid_over(column, note, exclude={"pii", "lineage", "copies", "reveals"})
            changes["pii"] = tuple(sorted({*column.pii, note.pii})) if note.pii else column.pii
            sources = dict.fromkeys(column.lineage)
            for source in note.lineage:
                with merged.unless_stale(placed):
                    sources[names.dotted(source, f"{place}.columns.{written}.lineage")] = None
            changes["lineage"] = tuple(sources)
            columns[column.name] = column.model_copy(update=changes)

    checked = {"columns", "key", "time", "label", "mandatory_filter", "default_filter", "lineage"}
    update = laid_over(table, entry, exclude=checked)
    update["settled"] = table.settled | entry.settled
    update["columns"] = tuple(columns.values())
    update["description"] = entry.description or table.description
    with merged.unless_stale(placed):
        update["key"] = tuple(spelling(column, "key") for column in entry.key) or table.key
    for key in entry.model_fields_set & {"time", "label"}:
        with merged.unless_stale(placed):
            update[key] = getattr(entry, key) and spelling(getattr(entry, key), key)
    parents = dict.fromkeys(table.lineage)
    for parent in entry.lineage:
        with merged.unless_stale(placed):
            parents[names.table(parent, f"{place}.lineage").name] = None
    update["lineage"] = tuple(parents)
    if "mandatory_filter" in entry.model_fields_set:
        update |= _BROKEN_FILTER  # without it, every figure from the table would be wrong
        with merged.unless_stale(placed):
            where = f"{place}.mandatory_filter"
            sql, reads = _condition(table, entry.mandatory_filter, where, names)
            update |= {"mandatory_filter": sql, "filter_reads": reads}
    if "default_filter" in entry.model_fields_set:
        update |= {"default_filter": None, "default_reads": (), "has_broken_default": True}
        with merged.unless_stale(placed):
            sql, reads = _condition(table, entry.default_filter, f"{place}.default_filter", names)
            update |= {"default_filter": sql, "default_reads": reads, "has_broken_default": False}
    return table.model_copy(update=update)


def _condition(
    table: Table, sql: str | None, place: str, names: Names
) -> tuple[str | None, tuple[ColumnRef, ...]]:
    """Returns a filter on the table's own columns in its resolved form, with those columns."""
    if not sql:
        return None, ()
    tree, reads = names.fragment(sql, place, table)
    is_plain = not tree.find(exp.Query, exp.AggFunc, exp.Window)
    is_plain = is_plain and not any(node.db for node in tree.find_all(exp.Column))
    if not (is_plain and {read.table for read in reads} == {table.name}):
        raise ConfigError(f"{place}: write a condition on the columns of {table.name} alone.")
    return tree.sql(names.dialect), reads


def _resolved_joins(
    merged: Merged, names: Names, tables: Mapping[str, Table]
) -> tuple[_Resolved, dict[str, list[str]]]:
    """Returns those that fit, and for each table those to which people's joins do not."""
    resolved: _Resolved = []
    broken: dict[str, list[str]] = defaultdict(list)
    for placed in merged.joins:
        with merged.unless_stale(placed):
            resolved.append((placed, _join(placed, names, tables)))
            continue
        ends = [side[0].rpartition(".")[0] for side in (placed.entry.many, placed.entry.one)]
        if placed.curated and all(map(names.has_table, ends)):
            many, one = (names.table(name, placed.place).name for name in ends)
            broken[many].append(one)
    return resolved, broken


def _joins(merged: Merged, resolved: _Resolved) -> dict[str, list[Join]]:
    # A join that people wrote replaces those of a lower rank between the same two tables.
    best = {frozenset((j.many, j.one)): placed.rank for placed, j in resolved if placed.curated}
    by_table: dict[str, dict[_Keys, Join]] = defaultdict(dict)
    for placed, join in resolved:
        if placed.rank >= best.get(frozenset((join.many, join.one)), placed.rank):
            for way in (join, join.reversed()) if placed.entry.one_to_one else (join,):
                by_table[way.many][_keys(way)] = _laid_over(by_table[way.many], way)
    for placed, join in resolved:
        with merged.unless_stale(placed):
            _check_role(join, by_table[join.many].values(), placed.place)
    return {name: list(joins.values()) for name, joins in by_table.items() if joins}


def _keys(join: Join) -> _Keys:
    return join.many_columns, join.one, join.one_columns


def _laid_over(joins: Mapping[_Keys, Join], join: Join) -> Join:
    """A join that is written twice keeps the role and the dates that either gives it."""
    old = joins.get(_keys(join), join)
    keys = ("role", "valid", "default")
    return old.model_copy(update={key: getattr(old, key) or getattr(join, key) for key in keys})


def _check_role(join: Join, siblings: Iterable[Join], place: str) -> None:
    role = (join.role or "").lower()
    if role and sum((other.role or "").lower() == role for other in siblings) > 1:
        raise ConfigError(f"{place}.as: another join of {join.many} has the role '{join.role}'.")


def _validity(placed: Placed[JoinEntry], table: Table, names: Names) -> tuple[str, ...] | None:
    if not placed.entry.valid:
        return None
    place = f"{placed.place}.valid"
    if placed.entry.one_to_one:
        raise ConfigError(f"{place}: a join to several versions of a row is not `one_to_one`.")
    dates = tuple(
        names.column(table, name.removeprefix(f"{table.name}."), place).column
        for name in placed.entry.valid
    )
    kinds = {
        column.kind for column in table.columns if column.name in dates and not column.stored_as
    }
    if len(set(dates)) < len(dates) or not kinds <= {"date", "timestamp", "instant", "text"}:
        raise ConfigError(f"{place}: name two dates of {table.name}, a version's start and end.")
    return dates


def _join(placed: Placed[JoinEntry], names: Names, tables: Mapping[str, Table]) -> Join:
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
        role=placed.entry.role,
        default=placed.entry.default,
        valid=_validity(placed, tables.get(one[0].table) or names.tables[one[0].table], names),
    )
