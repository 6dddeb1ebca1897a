"""What a PII tag would change before it is added, and what it changed once it was."""

import json
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.entries import PiiType, TableEntry
from steward.catalog.inherit import inherited_tags
from steward.catalog.late_tags import scan_before_tag
from steward.catalog.merge import ANNOTATIONS
from steward.catalog.model import Column, ColumnRef, Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.store import CatalogStore
from steward.core.errors import ConfigError, did_you_mean

_WRITTEN = tables.written.c


class TaggedDraft(Snapshot):
    """A version of the catalog as it would be with some columns changed. Nothing is stored."""

    def __init__(self, store: CatalogStore, columns: Mapping[ColumnRef, Column]) -> None:
        current = store.current()
        super().__init__(store.state, current.version, current.conventions, current.dialect)
        self._columns = columns

    def table(self, name: str) -> Table | None:
        table = super().table(name)
        if table is None or all(place.table != table.name for place in self._columns):
            return table
        columns = (self._columns.get(ColumnRef(table.name, c.name), c) for c in table.columns)
        return table.model_copy(update={"columns": tuple(columns)})


def find_column(catalog: Snapshot, name: str) -> ColumnRef:
    """Returns `table.column` as the catalog spells it, or raises with the nearest name."""
    owner, _, last = name.rpartition(".")
    if not owner:
        raise ConfigError(f"Write the column as table.column, not as '{name}'.")
    table = catalog.table(owner)
    if table is None:
        raise ConfigError(f"Unknown table '{owner}'.{did_you_mean(owner, catalog.table_names())}")
    column = table.column(last)
    if column is None:
        hint = did_you_mean(last, (column.name for column in table.columns))
        raise ConfigError(f"Unknown column '{last}' in table {table.name}.{hint}")
    return ColumnRef(table.name, column.name)


def column_at(catalog: Snapshot, place: ColumnRef) -> Column | None:
    table = catalog.table(place.table)
    return table.column(place.column) if table else None


def columns_with_tag(
    store: CatalogStore, place: ColumnRef, tag: PiiType
) -> dict[ColumnRef, Column]:
    """Returns the column and those computed from it, each as it would be once it is tagged."""
    catalog, changed = store.current(), {}
    for heir, tags in _passed_on(store, place, tag).items():
        table = catalog.table(heir.table)
        if table and (column := table.column(heir.column)):
            update = {
                "pii": tuple(sorted({*column.pii, *tags})),
                "scan_before_tag": scan_before_tag(column),
            }
            changed[ColumnRef(table.name, column.name)] = column.model_copy(update=update)
    return changed


def masked_by_annotation(store: CatalogStore, place: ColumnRef) -> list[ColumnRef]:
    """Returns the columns that an admin's tag on this one masked, and that have no other tag.

    Clearing them undoes the tag. It is empty if the column was not first tagged by an admin.
    """
    found = _first_annotated_tag(store, place)
    if found is None:
        return []
    version, tag = found
    before, after = store.version(version - 1), store.version(version)
    now = store.current()

    def is_its_doing(heir: ColumnRef) -> bool:
        old, new, current = (column_at(catalog, heir) for catalog in (before, after, now))
        return bool(old and new and current and not old.pii and new.pii == current.pii)

    if not is_its_doing(place):
        return []
    return list(filter(is_its_doing, columns_with_tag(store, place, tag)))


def written_tag(body: str, column: str) -> PiiType | None:
    """Returns the tag that a table's entry, as it was written, gives to the column."""
    for name, entry in ((json.loads(body) or {}).get("columns") or {}).items():
        if name.lower() == column.lower():
            tag: PiiType | None = (entry or {}).get("pii")
            return tag
    return None


def _first_annotated_tag(store: CatalogStore, place: ColumnRef) -> tuple[int, PiiType] | None:
    query = sa.select(_WRITTEN.added_in, _WRITTEN.body).order_by(_WRITTEN.added_in)
    query = query.filter_by(file=ANNOTATIONS, section="tables", name=place.table)
    with store.state.connect() as connection:
        for version, body in connection.execute(query).all():
            if tag := written_tag(body, place.column):
                return version, tag
    return None


def _passed_on(
    store: CatalogStore, place: ColumnRef, tag: PiiType
) -> dict[ColumnRef, Iterable[PiiType]]:
    """Returns the tags that the column and its heirs get from this one, keyed in lower case."""
    query = sa.select(_WRITTEN.name, _WRITTEN.body).where(
        _WRITTEN.removed_in.is_(None),
        _WRITTEN.section == "tables",
        _WRITTEN.body.contains('"copies"') | _WRITTEN.body.contains('"reveals"'),
    )
    with store.state.connect() as connection:
        rows = connection.execute(query).all()
    entries = [(name, TableEntry.model_validate_json(body)) for name, body in rows]
    lineage = [(name, _without_tags(entry)) for name, entry in entries]
    source = ColumnRef(place.table.lower(), place.column.lower())
    return {source: (tag,), **inherited_tags(lineage, {source: (tag,)})}


def _without_tags(entry: TableEntry) -> TableEntry:
    columns = {name: c.model_copy(update={"pii": None}) for name, c in entry.columns.items()}
    return entry.model_copy(update={"columns": columns})
