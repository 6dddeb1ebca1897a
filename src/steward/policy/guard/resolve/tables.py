"""Finds the catalog's table for a written name."""

from functools import lru_cache

from sqlglot import exp

from steward.catalog.model import Table
from steward.policy.access import Access
from steward.policy.guard.copy import TableCopy
from steward.policy.guard.denial import unknown_name
from steward.policy.guard.names import stored_key, written_key

CACHED_TABLES = 500


class Tables:
    """The tables of one subject's copy of the warehouse."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self.dialect = access.catalog.dialect
        self._copy_of = lru_cache(CACHED_TABLES)(self._build_copy)

    def find(self, node: exp.Table) -> TableCopy:
        parts = node.parts
        keys = [written_key(part, self.dialect) for part in parts]
        written = ".".join(part.name for part in parts)
        for table in self.access.catalog.tables_called(parts[-1].name):
            if self.is_called(table, keys) and (len(keys) > 1 or _is_at_home(table)):
                if copy := self._copy_of(table.name):
                    return copy
                raise unknown_name("table", written, self.access.why(table.name), {table.name: []})
        raise unknown_name("table", written, "The catalog has no such table.")

    def is_called(self, table: Table, keys: list[str]) -> bool:
        path = [stored_key(part, self.dialect) for part in table.path]
        if len(keys) == 2 and len(path) == 3:
            if self.dialect == "duckdb" and _is_at_home(table) and keys == path[::2]:
                return True
            if table.name == ".".join(table.path):  # it is in another database
                return False
        return keys == path[-len(keys) :]

    def _build_copy(self, name: str) -> TableCopy | None:
        access = self.access.table(name)
        copy = TableCopy(access, self.dialect) if access else None
        return copy if copy and copy.cells else None


def _is_at_home(table: Table) -> bool:
    return table.name == table.path[-1]
