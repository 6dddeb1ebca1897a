"""Lists what one version of the catalog takes to be true of each table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import sqlglot
from sqlglot import exp

from steward.catalog.drift.model import Premise, PremiseKind
from steward.catalog.levels import identifying_columns, is_snapshot, snapshot_date
from steward.catalog.model import Column, ColumnRef, Dimension, Event, Join, Metric, Table
from steward.catalog.snapshot import Snapshot

# A column's value goes through these unchanged, as far as comparing it goes.
WRAPPERS = (exp.Paren, exp.Coalesce, exp.Lower, exp.Upper, exp.Trim, exp.Distinct, exp.Nullif)
ORDERING = (
    exp.Min,
    exp.Max,
    exp.GT,
    exp.GTE,
    exp.LT,
    exp.LTE,
    exp.Between,
    exp.Greatest,
    exp.Least,
)
ARITHMETIC = (exp.Sum, exp.Avg, exp.Median, exp.Add, exp.Sub, exp.Mul, exp.Div)
_EQUALITY = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)


def premises_of(catalog: Snapshot, table: Table) -> list[Premise]:
    """Returns those of its own rows, and of the joins that lead from it."""
    found = [about(table, "key", table.key)] if table.key else []
    for join in table.joins:
        found += of_join(catalog, join)
    found += (Premise(kind="unfit", table=table.name, one=name) for name in table.broken_joins)
    found += _of_snapshots(catalog, table)
    for column in table.columns:
        if column.role != "text" and column.kind != "other":
            found.append(_filled(table, column))
        if column.stored_as:
            found.append(about(table, "stored_as", [column.name], [column.stored_as]))
        elif column.role == "measure" and column.kind in ("integer", "decimal"):
            found.append(about(table, "scale", [column.name], [column.unit]))
    found += _of_definitions(catalog).get(table.name, ())
    for condition in filter(None, (table.mandatory_filter, table.default_filter)):
        found += _of_fragments(catalog, [condition])
    return list(dict.fromkeys(found))


def defined_tables(catalog: Snapshot) -> set[str]:
    """Returns the tables that metrics, dimensions and events read."""
    named: list[Metric | Dimension | Event] = [*catalog.metrics(), *catalog.dimensions()]
    named += catalog.events
    homes = {metric.table for metric in catalog.metrics() if metric.table}
    return homes | {read.table for each in named for read in each.reads}


def about(
    table: Table, kind: PremiseKind, columns: Iterable[str], texts: Iterable[str] = ()
) -> Premise:
    """Returns a premise on the rows that answers may use."""
    where = "" if kind in ("value", "type", "undated") else table.mandatory_filter or ""
    return Premise(
        kind=kind, table=table.name, columns=tuple(columns), texts=tuple(texts), where=where
    )


def of_join(catalog: Snapshot, join: Join) -> list[Premise]:
    many, one = catalog.table(join.many), catalog.table(join.one)
    if not (many and one):
        return []
    matches = about(many, "matches", join.many_columns).model_copy(
        update={"one": join.one, "one_columns": join.one_columns}
    )
    unique = matches.model_copy(
        update={
            "kind": "versions" if join.valid else "one",
            "texts": join.valid or (),
            "where": one.mandatory_filter or "",
            "is_backwards": join.backwards,
        }
    )
    return [unique] if join.backwards else [unique, matches]


def may_hide_order(column: Column) -> bool:
    """Whether it is text that could be numbers or dates, which sort otherwise than text does."""
    return column.kind == "text" and column.role != "key" and not (column.stored_as or column.pii)


def unwrapped(node: exp.Expr) -> exp.Expr:
    """Returns the outermost expression that is just this value."""
    while isinstance(node.parent, WRAPPERS):
        node = node.parent
    return node


def _filled(table: Table, column: Column) -> Premise:
    premise = about(table, "filled", [column.name])
    # The mandatory filter would leave out the very rows in which its own column is empty.
    is_tested = ColumnRef(table.name, column.name) in table.filter_reads
    return premise.model_copy(update={"where": ""}) if is_tested else premise


def _of_snapshots(catalog: Snapshot, table: Table) -> Iterator[Premise]:
    date = snapshot_date(table) if is_snapshot(table) else None
    dates = [date.name] if date else []
    for metric in catalog.metrics():
        level = metric.timing.level
        if metric.table == table.name and level and not (level.active or level.per):
            time = _tree(level.time or metric.time or "NULL", catalog.dialect)
            dates += [time.name] if time.text("table") == table.name else []
    for name in dates:
        things = identifying_columns(table, [name])
        if set(table.key) != {*things, name}:
            yield about(table, "snapshot", [*things, name])


@lru_cache(maxsize=2)
def _of_definitions(catalog: Snapshot) -> dict[str, list[Premise]]:
    definitions = [(metric.sql, metric.filter) for metric in catalog.metrics()]
    definitions += [(dimension.sql, None) for dimension in catalog.dimensions()]
    definitions += [(None, each.filter) for each in catalog.events]
    definitions += [(None, each.filter) for each in catalog.experiments]
    found = defaultdict(list)
    for fragments in definitions:
        for premise in _of_fragments(catalog, filter(None, fragments)):
            found[premise.table].append(premise)
    return found


def _of_fragments(catalog: Snapshot, fragments: Iterable[str]) -> Iterator[Premise]:
    """Yields the premises of one definition's SQL."""
    tested: dict[ColumnRef, set[str]] = defaultdict(set)
    for sql in fragments:
        for node in _tree(sql, catalog.dialect).find_all(exp.Column):
            table = catalog.table(node.table) if node.table else None
            column = table.column(node.name) if table else None
            if not (table and column and column.kind == "text"):
                continue
            if column.role == "text":  # free text is watched only once a definition reads it
                yield _filled(table, column)
            operand = unwrapped(node)
            if isinstance(operand.parent, ORDERING + ARITHMETIC) and may_hide_order(column):
                yield about(table, "text", [column.name])
            tested[ColumnRef(table.name, column.name)].update(_texts_beside(operand))
    for (table_name, name), texts in tested.items():
        for text in sorted(texts):
            named = (text, *sorted(texts - {text}))
            yield Premise(kind="value", table=table_name, columns=(name,), texts=named)


def _texts_beside(operand: exp.Expr) -> list[str]:
    test = operand.parent
    if isinstance(test, exp.Case) and test.this is operand:
        others = [branch.this for branch in test.args["ifs"]]
    else:
        others = list(test.iter_expressions()) if isinstance(test, _EQUALITY) else []
    return [other.name for other in others if other.is_string and other.name.strip()]


@lru_cache(maxsize=10_000)
def _tree(sql: str, dialect: str) -> exp.Expr:
    return sqlglot.parse_one(sql, dialect=dialect)
