"""Keeps the catalog's versions in the state database."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from steward.catalog import folder as files
from steward.catalog import tables
from steward.catalog.entries import Conventions
from steward.catalog.overtaken import end_overtaken_edits
from steward.catalog.revision import SCHEMA, Revision
from steward.catalog.snapshot import Snapshot
from steward.catalog.unscouted import Unscouted
from steward.catalog.values import ValueIndex
from steward.catalog.written import Written, entries_of
from steward.core.errors import ConfigError
from steward.core.state import exclusive
from steward.warehouse.schema import TableSchema

LOCK = "catalog"
_VERSION = tables.versions.c
_NEWEST = sa.select(tables.versions).order_by(_VERSION.version.desc()).limit(1)


class Version(NamedTuple):
    version: int
    created_at: datetime
    author: str  # empty when it came from files
    note: str


class CatalogStore:
    def __init__(self, state: sa.Engine, dialect: str) -> None:
        self.state = state
        self.dialect = dialect
        self.values = ValueIndex(state)
        self._snapshot = self._opened(None)
        self._synced: object = None

    def current(self) -> Snapshot:
        newest = self._first(_NEWEST)
        if newest and newest.version != self._snapshot.version:
            self._snapshot = self._opened(newest)
        return self._snapshot

    def at(self, moment: datetime) -> Snapshot:
        """The version that was in use then; before the first, an empty one."""
        return self._opened(self._first(_NEWEST.where(_VERSION.created_at <= moment)))

    def version(self, number: int) -> Snapshot:
        if not (found := self._first(_NEWEST.where(_VERSION.version == number))):
            raise ConfigError(
                f"The catalog has no version {number}. See `steward catalog history`."
            )
        return self._opened(found)

    def history(self) -> list[Version]:
        query = sa.select(*(_VERSION[field] for field in Version._fields))
        with self.state.connect() as connection:
            return [Version(*row) for row in connection.execute(query.order_by(_VERSION.version))]

    def written(
        self, version: int, file: str | None = None, sections: Collection[str] = ()
    ) -> list[Written]:
        query = sa.select(*(tables.written.c[field] for field in Written._fields))
        query = query.where(tables.in_version(tables.written, version)).order_by("id")
        query = query.where(tables.written.c.section.in_(sections)) if sections else query
        with self.state.connect() as connection:
            rows = connection.execute(query.filter_by(file=file) if file else query)
            return [Written(*row) for row in rows]

    def schema(self, version: int) -> list[TableSchema]:
        query = sa.select(tables.entries.c.body).filter_by(kind="schema").order_by("id")
        with self.state.connect() as connection:
            bodies = connection.scalars(query.where(tables.in_version(tables.entries, version)))
            return [SCHEMA.validate_json(body) for body in bodies]

    def sync(self, folder: Path) -> list[str]:
        """Import the folder's files that changed; return warnings."""
        stamps = files.stamps(folder)
        if stamps == self._synced:
            return []
        if not self._first(_NEWEST):
            raise ConfigError("This project has not read its warehouse yet. Run `steward ingest`.")
        warnings = self._import(folder, None)
        self._synced = stamps if all(stamps.values()) else None
        return warnings

    def publish(self, folder: Path, schema: Iterable[TableSchema]) -> list[str]:
        """Make one version of a new schema and the files, so no column appears before its tag."""
        return self._import(folder, schema)

    def draft(self, schema: Iterable[TableSchema]) -> Snapshot:
        """A catalog of the bare schema that nobody else sees, for scouting."""
        return Unscouted(self.state, schema, self.dialect)

    @contextmanager
    def revising(self) -> Iterator[Revision]:
        """For a change that comes from no file."""
        with exclusive(self.state, LOCK) as connection:
            if not files.last_seen(connection):
                raise ConfigError("This catalog is from an older Steward. Run `steward ingest`.")
            yield Revision(connection, self.dialect, Path("catalog"))

    def _import(self, folder: Path, schema: Iterable[TableSchema] | None) -> list[str]:
        with self.state.connect() as connection:
            before = files.last_seen(connection)
        now = files.look(folder, before)
        if now == before and schema is None:
            return []
        # Parsed before the lock, which on SQLite holds up every other writer.
        changed = files.changed(before, now)
        read = {name: entries_of(folder / name) if name in now else [] for name in changed}
        with exclusive(self.state, LOCK) as connection:
            if files.last_seen(connection) == before:
                revision = Revision(connection, self.dialect, folder)
                for name, entries in read.items():
                    revision.rewrite(name, entries)
                if schema is not None:
                    revision.reshape(schema)
                files.remember(connection, now)
                note = f"Read {', '.join(revision.sources)}"
                ended = end_overtaken_edits(revision)
                note = ". ".join([note, " ".join(ended)]) if ended else note
                return [*ended, *revision.finish(note=note, whole=not before)]
        return self._import(folder, schema)  # another process imported meanwhile

    def _first(self, query: sa.Executable) -> sa.Row[Any] | None:
        with self.state.connect() as connection:
            return connection.execute(query).first()

    def _opened(self, row: sa.Row[Any] | None) -> Snapshot:
        conventions = Conventions.model_validate_json(row.conventions) if row else Conventions()
        return Snapshot(self.state, row.version if row else 0, conventions, self.dialect)
