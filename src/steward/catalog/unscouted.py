"""A catalog of tables that ingest is about to scout, which nobody else sees."""

from collections.abc import Iterable
from functools import cached_property

import sqlalchemy as sa

from steward.catalog.entries import Conventions
from steward.catalog.model import Table
from steward.catalog.resolve_tables import bare_table
from steward.catalog.snapshot import Snapshot, lookup_name
from steward.warehouse.schema import TableSchema


class Unscouted(Snapshot):
    """Version 0, which has no stored entries, with the bare schema of these tables."""

    def __init__(self, state: sa.Engine, schema: Iterable[TableSchema], dialect: str) -> None:
        super().__init__(state, 0, Conventions(), dialect)
        self._bare = {table.name: bare_table(table, dialect) for table in schema}

    def tables(self) -> list[Table]:
        return list(self._bare.values())

    @cached_property
    def _table_names(self) -> tuple[str, ...]:
        return tuple(sorted(self._bare))

    def _read_table(self, name: str) -> Table | None:
        return self._bare.get(name)

    def _read_tables(self, lookup: str) -> tuple[Table, ...]:
        return tuple(table for name, table in self._bare.items() if lookup_name(name) == lookup)
