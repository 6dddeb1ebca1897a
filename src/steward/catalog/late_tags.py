"""Remembers how a column's text was scanned before the column got its first PII tag.

A tag puts a mask in place of the scan, and a partial mask can show what the scan hid: `last4`
keeps the end of a number that was replaced whole. The policy uses this record to show no more.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.model import Column, Table, TextScan
from steward.catalog.snapshot import lookup_name
from steward.core.sequences import batches

BATCH = 5_000
_ENTRY = tables.entries.c


def with_earlier_scans(connection: sa.Connection, resolved: Sequence[Table]) -> list[Table]:
    """Returns the next version's tables, with `scan_before_tag` set from the stored versions."""
    tagged = [table for table in resolved if any(column.pii for column in table.columns)]
    history = _stored_bodies(connection, tagged)
    marked = {table.name: _marked(table, history[table.name.lower()]) for table in tagged}
    return [marked.get(table.name, table) for table in resolved]


def scan_before_tag(earlier: Column) -> TextScan | None:
    """Returns the record for a tagged column that was last stored as `earlier`."""
    return earlier.scan_before_tag if earlier.pii else earlier.text_scan


def _stored_bodies(connection: sa.Connection, wanted: Iterable[Table]) -> dict[str, list[str]]:
    """Returns every stored form of these tables, newest first, by name in lower case."""
    found: dict[str, list[str]] = defaultdict(list)
    query = sa.select(_ENTRY.name, _ENTRY.body).filter_by(kind="table").order_by(_ENTRY.id.desc())
    for lookups in batches(sorted({lookup_name(table.name) for table in wanted}), BATCH):
        for name, body in connection.execute(query.where(_ENTRY.lookup.in_(lookups))):
            found[name.lower()].append(body)
    return found


def _marked(table: Table, bodies: list[str]) -> Table:
    names = {column.name for column in table.columns if column.pii}
    scans = {name: scan_before_tag(earlier) for name, earlier in _last_stored(names, bodies)}
    columns = tuple(
        column.model_copy(update={"scan_before_tag": scans[column.name]})
        if scans.get(column.name)
        else column
        for column in table.columns
    )
    return table.model_copy(update={"columns": columns})


def _last_stored(names: set[str], bodies: list[str]) -> Iterator[tuple[str, Column]]:
    """Yields each column as it was last stored, even if it has been missing since."""
    missing = set(names)
    for body in bodies:
        stored = Table.model_validate_json(body)
        for name in sorted(missing):
            if column := stored.column(name):
                missing.remove(name)
                yield name, column
        if not missing:
            return
