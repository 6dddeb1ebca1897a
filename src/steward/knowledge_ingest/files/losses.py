"""Compares a table's new version with the one that it would replace."""

from dataclasses import dataclass

from steward.core.sequences import batches
from steward.knowledge_ingest.files.cells import is_missing
from steward.knowledge_ingest.files.stage import Stage, quoted

COLUMNS_PER_QUERY = 20  # the time to plan a query grows with the square of this
MAX_LOST_ROWS = 0.1  # of the rows that the table had
MAX_LOST_COLUMNS = 1 / 3
MAX_EMPTIED_CELLS = 0.2  # of the rows, in one column
MIN_ROWS_TO_VARY = 10  # a smaller table may well hold one value in a column


@dataclass(frozen=True)
class ColumnSize:
    name: str
    filled: int
    is_varied: bool  # it holds at least two different values


@dataclass(frozen=True)
class TableSize:
    rows: int
    columns: dict[str, ColumnSize]  # by name in lower case


@dataclass(frozen=True)
class Dropped:
    """A column that a table had, and that the file with its new version lacks."""

    file: str
    table: str
    column: str


def measure(stage: Stage, table: str) -> TableSize:
    """Counts the rows of a table, given by its quoted name, and the values of each column."""
    types, columns = stage.column_types(table), {}
    for names in batches(types, COLUMNS_PER_QUERY):
        values = ", ".join(f"{_value(name, types[name])} AS v{n}" for n, name in enumerate(names))
        sizes = ", ".join(f"(count(v{n}), min(v{n}) <> max(v{n}))" for n in range(len(names)))
        found = stage.one(f"SELECT {sizes} FROM (SELECT {values} FROM {table})")
        for name, (filled, is_varied) in zip(names, found, strict=True):
            columns[name.lower()] = ColumnSize(name, filled, bool(is_varied))
    [rows] = stage.one(f"SELECT count(*) FROM {table}")
    return TableSize(rows, columns)


def _value(column: str, type_name: str) -> str:
    """SQL for a column's value, which is NULL for text such as `n/a` or `#REF!`."""
    cell = quoted(column)
    if type_name != "VARCHAR":
        return cell
    return f"CASE WHEN {cell} <> '' AND NOT {is_missing(cell)} THEN {cell} END"


def large_losses(old: TableSize, new: TableSize) -> list[str]:
    """Says what the new version loses, where that is much. Each phrase follows "would"."""
    losses = []
    if _loses_rows(old, new):
        losses.append(f"go from {old.rows:,} row(s) to {new.rows:,}")
    if gone := _lost_columns(old, new):
        listed = ", ".join(gone[:10]) + (" and more" if len(gone) > 10 else "")
        losses.append(f"lose {len(gone):,} of its {len(old.columns):,} columns ({listed})")
    if old.rows and new.rows:
        losses += _lost_values(old, new)
    return losses


def _loses_rows(old: TableSize, new: TableSize) -> bool:
    lost = old.rows - new.rows
    if lost > 0 and new.rows == 0:
        return True
    return lost > max(1, MAX_LOST_ROWS * old.rows)


def _lost_columns(old: TableSize, new: TableSize) -> list[str]:
    """Empty for an ordinary change: one column dropped, or a few renamed."""
    gone = [column.name for key, column in old.columns.items() if key not in new.columns]
    width = len(old.columns)
    is_narrower = width - len(new.columns) > max(1, MAX_LOST_COLUMNS * width)
    is_another_table = len(gone) == width or len(gone) > max(2, width / 2)
    return gone if is_narrower or is_another_table else []


def _lost_values(old: TableSize, new: TableSize) -> list[str]:
    losses = []
    for key, before in old.columns.items():
        after = new.columns.get(key)
        if after is None:
            continue
        emptied = before.filled / old.rows - after.filled / new.rows
        if before.filled - after.filled > 1 and (emptied > MAX_EMPTIED_CELLS or not after.filled):
            losses.append(
                f"go from {before.filled:,} values in '{before.name}' to {after.filled:,}"
            )
        elif before.is_varied and not after.is_varied and after.filled >= MIN_ROWS_TO_VARY:
            losses.append(f"have one and the same value in all of '{before.name}'")
    return losses
