"""Reads a result a little at a time, and stops at its caps on rows and bytes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from steward.warehouse.driver import GovernedQuery
from steward.warehouse.errors import Failure, WarehouseError

FIXED_CELL_BYTES = 8  # a number, a date, a boolean or NULL; also the least that any cell counts

Row = tuple[Any, ...]


def fetch_capped(rows: Iterable[Sequence[Any]], query: GovernedQuery) -> tuple[list[Row], bool]:
    """Returns the rows up to the row cap, and whether there were more.

    Raises `WarehouseError` as soon as the rows read so far exceed the byte cap.
    """
    kept: list[Row] = []
    size = 0
    for row in rows:
        if len(kept) == query.max_rows:
            return kept, True
        size += sum(map(cell_bytes, row))
        if size > query.max_bytes:
            detail = f"The result passed {query.max_bytes:,} bytes at row {len(kept) + 1:,}."
            raise WarehouseError(Failure.TOO_LARGE, detail)
        kept.append(tuple(row))
    return kept, False


def rows_of(cursor: Any, batch_size: int = 1) -> Iterator[Sequence[Any]]:
    """Yields a DB-API cursor's rows, holding one batch at a time."""
    while batch := cursor.fetchmany(batch_size):
        yield from batch


def column_names(cursor: Any) -> tuple[str, ...]:
    return tuple(column[0] for column in cursor.description)


def cell_bytes(cell: Any) -> int:
    """Text counts as UTF-8, and a list or a struct as the sum of its parts."""
    if isinstance(cell, str):
        size = len(cell) if cell.isascii() else len(cell.encode(errors="replace"))
    elif isinstance(cell, (bytes, bytearray, memoryview)):
        size = len(cell)
    elif isinstance(cell, (list, tuple)):
        size = sum(map(cell_bytes, cell))
    elif isinstance(cell, dict):
        size = sum(map(cell_bytes, cell.items()))
    else:
        size = 0
    return max(size, FIXED_CELL_BYTES)
