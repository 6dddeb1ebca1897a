"""Finds the catalog's table that a statement names."""

from sqlglot import exp

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot


def table_at(node: exp.Table, catalog: Snapshot) -> Table | None:
    parts = [part.name.lower() for part in node.parts]
    alike = [
        table
        for table in (catalog.tables_called(node.name) if node.name else ())
        if table.name.lower() == ".".join(parts)
        or (parts[1:] and [part.lower() for part in table.path[-len(parts) :]] == parts)
    ]
    return next((table for table in alike if table.path[-1] == node.name), next(iter(alike), None))
