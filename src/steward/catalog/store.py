"""Keeps the catalog's versions in the state database."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from steward.catalog import tables
from steward.catalog.entries import Conventions, PiiType
from steward.catalog.merge import Merged, catalog_files, merge_files
from steward.catalog.model import ColumnRef, Table
from steward.catalog.resolve import Resolved, resolve
from steward.catalog.snapshot import Snapshot, lookup_name
from steward.catalog.terms import Term
from steward.catalog.values import ValueIndex
from steward.core.documents import read_text
from steward.core.errors import ConfigError
from steward.core.state import exclusive, metadata
from steward.warehouse.schema import TableSchema

_SCHEMA = TypeAdapter(TableSchema)
_NEWEST = sa.select(tables.versions).order_by(tables.versions.c.version.desc()).limit(1)


class CatalogStore:
    def __init__(self, state: sa.Engine, dialect: str) -> None:
        self._state = state
        self.dialect = dialect
        self.values = ValueIndex(state)
        self._snapshot = Snapshot(state, 0, Conventions(), dialect)
        self._synced: object = None

    def current(self) -> Snapshot:
        with self._state.connect() as connection:
            newest = connection.execute(_NEWEST).first()
        if newest and newest.version != self._snapshot.version:
            conventions = Conventions.model_validate_json(newest.conventions)
            self._snapshot = Snapshot(self._state, newest.version, conventions, self.dialect)
        return self._snapshot

    def sync(self, folder: Path) -> list[str]:
        """Import the folder's files if they changed; return warnings."""
        files = catalog_files(folder)
        stamps = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
        if stamps == self._synced:
            return []
        with self._state.connect() as connection:
            newest = connection.execute(_NEWEST).first()
        if newest is None:
            raise ConfigError("This project has not read its warehouse yet. Run `steward ingest`.")
        warnings = [] if newest.files_digest == _digest(files) else self._import(files, None)
        self._synced = stamps
        return warnings

    def publish(self, folder: Path, schema: Iterable[TableSchema]) -> list[str]:
        """Make one version of a new schema and the files, so no column appears before its tag."""
        return self._import(catalog_files(folder), list(schema))

    def draft(self, schema: Iterable[TableSchema]) -> Snapshot:
        """A catalog of the bare schema that nobody else sees, for scouting."""
        scratch = sa.create_engine(
            "sqlite://", poolclass=sa.StaticPool, connect_args={"check_same_thread": False}
        )
        metadata.create_all(scratch, [tables.entries, tables.terms, tables.values])
        resolved = resolve(Merged(), schema, {}, self.dialect)
        with scratch.begin() as connection:
            _store_entries(connection, resolved, (), 0)
        return Snapshot(scratch, 0, resolved.conventions, self.dialect)

    def _import(self, files: list[Path], schema: list[TableSchema] | None) -> list[str]:
        digest, merged = _digest(files), merge_files(files)
        with exclusive(self._state, "catalog") as connection:
            schema = _stored_schema(connection) if schema is None else schema
            past_tags = _past_tags(connection)
            resolved = resolve(merged, schema, past_tags, self.dialect)
            newest = connection.execute(_NEWEST).first()
            version = newest.version + 1 if newest else 1
            changed = _store_entries(connection, resolved, schema, version)
            if newest and newest.files_digest == digest and not changed:
                return []
            _store_changes(connection, tables.terms, Term._fields, resolved.terms(), version)
            _store_new_tags(connection, resolved.tables, past_tags)
            connection.execute(
                tables.versions.insert().values(
                    version=version,
                    created_at=datetime.now(UTC),
                    files_digest=digest,
                    conventions=resolved.conventions.model_dump_json(),
                )
            )
        return resolved.warnings


def _digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(repr([(f.name, read_text(f)) for f in files]).encode()).hexdigest()


def _stored_schema(connection: sa.Connection) -> list[TableSchema]:
    entry = tables.entries.c
    query = sa.select(entry.body).where(entry.kind == "schema", entry.removed_in.is_(None))
    return [_SCHEMA.validate_json(body) for body in connection.scalars(query.order_by(entry.id))]


def _store_entries(
    connection: sa.Connection, resolved: Resolved, schema: Iterable[TableSchema], version: int
) -> bool:
    named: list[Any]
    named = [*resolved.tables, *resolved.metrics, *resolved.dimensions]
    named += [*resolved.entities, *resolved.events, *resolved.experiments]
    named += [*resolved.glossary, *resolved.cookbooks]
    bodies = [("schema", table.name, _SCHEMA.dump_json(table).decode()) for table in schema]
    bodies += [
        (type(entry).__name__.lower(), entry.name, entry.model_dump_json(exclude_defaults=True))
        for entry in named
    ]
    rows = [(kind, name, lookup_name(name), body) for kind, name, body in bodies]
    fields = ("kind", "name", "lookup", "body")
    return _store_changes(connection, tables.entries, fields, rows, version)


def _store_changes(
    connection: sa.Connection,
    table: sa.Table,
    fields: tuple[str, ...],
    rows: Iterable[tuple[Any, ...]],
    version: int,
) -> bool:
    live = sa.select(table.c.id, *(table.c[f] for f in fields)).where(table.c.removed_in.is_(None))
    old = {tuple(row[1:]): row[0] for row in connection.execute(live)}
    new = dict.fromkeys(rows)
    removed = [{"old_id": row_id} for row, row_id in old.items() if row not in new]
    added = [dict(zip(fields, row, strict=True)) for row in new if row not in old]
    if removed:
        closing = table.update().where(table.c.id == sa.bindparam("old_id"))
        connection.execute(closing.values(removed_in=version), removed)
    if added:
        connection.execute(table.insert().values(added_in=version), added)
    return bool(removed or added)


def _past_tags(connection: sa.Connection) -> dict[ColumnRef, tuple[PiiType, ...]]:
    tags: dict[ColumnRef, tuple[PiiType, ...]] = defaultdict(tuple)
    for table, column, pii in connection.execute(sa.select(tables.pii_tags)):
        tags[ColumnRef(table, column)] += (pii,)
    return tags


def _store_new_tags(
    connection: sa.Connection, resolved: list[Table], past: dict[ColumnRef, tuple[PiiType, ...]]
) -> None:
    tags = {
        (ColumnRef(table.name.lower(), column.name.lower()), pii)
        for table in resolved
        for column in table.columns
        for pii in column.pii
    }
    rows = [
        {"table_name": column.table, "column_name": column.column, "pii": pii}
        for column, pii in tags
        if pii not in past.get(column, ())
    ]
    if rows:
        connection.execute(tables.pii_tags.insert(), rows)
