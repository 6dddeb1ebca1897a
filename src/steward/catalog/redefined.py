"""Tells a version that changes what questions mean from one that only describes newer data."""

from typing import Any

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.model import Table
from steward.catalog.store import CatalogStore

_ENTRY = tables.entries.c
_OF_THE_DATA: dict[str, Any] = {
    **dict.fromkeys(("notes", "usage", "trust"), True),
    "columns": {"__all__": {"min", "max", "notes"}},
    "findings": {"__all__": {"evidence", "share"}},
}


def is_redefined(store: CatalogStore, then: int, now: int) -> bool:
    """Returns whether the two versions differ in a definition, a word or a column."""
    if then == now:
        return False
    if store.version(then).conventions != store.version(now).conventions:
        return True
    return _only_in(store, then, now) != _only_in(store, now, then)


def _only_in(store: CatalogStore, version: int, other: int) -> set[tuple[str, str]]:
    query = sa.select(_ENTRY.kind, _ENTRY.body).where(
        _ENTRY.kind != "schema",  # its columns are in the table's entry too
        tables.in_version(tables.entries, version),
        ~tables.in_version(tables.entries, other),
    )
    with store.state.connect() as connection:
        rows = connection.execute(query).all()
    return {(kind, _meaning(body) if kind == "table" else body) for kind, body in rows}


def _meaning(table: str) -> str:
    return Table.model_validate_json(table).model_dump_json(exclude=_OF_THE_DATA)
