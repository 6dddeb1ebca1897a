"""Makes the next version of the catalog. Only the tables that a change touches are resolved."""

import hashlib
from collections import UserDict, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from steward.catalog import tables
from steward.catalog.entries import PiiType
from steward.catalog.kept_filters import keep_filters
from steward.catalog.late_tags import with_earlier_scans
from steward.catalog.merge import merge
from steward.catalog.model import ColumnRef, Dimension, Metric, Table
from steward.catalog.resolve import Resolved, resolve
from steward.catalog.snapshot import lookup_name
from steward.catalog.terms import Term, named_terms, table_terms
from steward.catalog.written import Written
from steward.core.sequences import batches
from steward.warehouse.schema import TableSchema

SCHEMA = TypeAdapter(TableSchema)
BATCH = 5_000
_ENTRY, _WRITTEN = tables.entries.c, tables.written.c
_WITH_TERMS: dict[str, type[Table | Metric | Dimension]] = {
    "table": Table,
    "metric": Metric,
    "dimension": Dimension,
}
_OTHER_KINDS = (
    *("metric", "dimension", "entity", "event", "experiment", "definition", "cookbook"),
    *("savedquery", "skipped"),
)

Bodies = dict[tuple[str, str], str]  # by kind and name


class Revision:
    """Use it inside the catalog's lock: `rewrite` and `reshape` first, then `finish`."""

    def __init__(self, connection: sa.Connection, dialect: str, folder: Path) -> None:
        self.connection, self._dialect, self._folder = connection, dialect, folder
        self.version = (
            connection.scalar(sa.select(sa.func.max(tables.versions.c.version))) or 0
        ) + 1
        self.sources: list[str] = []  # the files that changed, and the warehouse if it did
        self.is_rollback = False  # then a mandatory filter that no entry sets is meant to go
        self._touched: set[str] = set()  # tables, in lower case
        self._reshaped: set[str] = set()

    def rewrite(self, file: str, entries: Iterable[Written]) -> None:
        """These are the file's entries now."""
        heads = (_WRITTEN.id, _WRITTEN.section, _WRITTEN.name, _WRITTEN.digest, _WRITTEN.tables)
        live = sa.select(*heads).where(_WRITTEN.file == file, _WRITTEN.removed_in.is_(None))
        old = {tuple(row[1:4]): row for row in self.connection.execute(live)}
        new = {(entry.section, entry.name, entry.digest): entry for entry in entries}
        removed = [row for key, row in old.items() if key not in new]
        added = [
            {**entry._asdict(), "digest": key[2], "tables": "\n".join(entry.tables())}
            for key, entry in new.items()
            if key not in old
        ]
        changed = [(row.section, row.tables) for row in removed]
        for section, names in changed + [(row["section"], row["tables"]) for row in added]:
            self._touched.update(_shaped(section, names.split("\n")))
        if any(key[:2] == ("conventions", "exchange_rates") for key in old.keys() ^ new.keys()):
            self._touch_rates()
        self._replace(tables.written, [row.id for row in removed], added)
        self.sources += [file] if removed or added else []

    def _touch_rates(self) -> None:
        """Setting `exchange_rates` closes every finding of rates, and removing it opens them."""
        query = sa.select(_WRITTEN.name).filter_by(section="tables", removed_in=None)
        names = self.connection.scalars(query.where(_WRITTEN.body.contains('"kind": "rates"')))
        self._touched.update(map(str.lower, names))

    def reshape(self, schema: Iterable[TableSchema]) -> None:
        """These are the warehouse's tables now."""
        new = {("schema", table.name): SCHEMA.dump_json(table).decode() for table in schema}
        gone, come = self._store(self._live(_ENTRY.kind == "schema"), new)
        self._reshaped = {name.lower() for _, name in (*gone, *come)}
        self.sources += ["the warehouse"] if self._reshaped else []

    def finish(
        self, author: str = "", note: str = "", *, whole: bool = False, forgiving: bool = False
    ) -> list[str]:
        """Returns warnings. `whole` is for when it is not known what the last version came from.

        `forgiving` makes a warning of a person's entry that does not fit, and leaves it out.
        """
        if not self.sources and self.version > 1:
            return []
        live = sa.select(_ENTRY.name).filter_by(kind="schema", removed_in=None)
        names = list(self.connection.scalars(live))
        self._touched.update(map(str.lower, names) if whole else ())
        entries = self._entries_needed()
        kept = _StoredTables(self.connection, (n for n in names if n.lower() not in self._touched))
        schema = [SCHEMA.validate_json(row.body) for row in self._of_touched("schema")]
        past = past_tags(self.connection)
        merged = merge(entries, self._folder, forgiving=forgiving)
        old_tables = self._of_touched("table")
        remaining = {table.name for table in schema}
        filtered = (
            Table.model_validate_json(row.body)
            for row in old_tables
            if row.name in remaining and '"mandatory_filter"' in row.body
        )
        warnings = [] if self.is_rollback else keep_filters(merged, filtered)
        resolved = resolve(merged, schema, past, self._dialect, kept)
        resolved = replace(resolved, tables=with_earlier_scans(self.connection, resolved.tables))

        old = [*old_tables, *self._live(_ENTRY.kind.in_(_OTHER_KINDS))]
        gone, come = self._store(old, bodies_of(resolved))
        self._store_terms(
            gone, [e for e in (*resolved.tables, *resolved.named()) if _key(e) in come]
        )
        self._store_tags(resolved.tables, past)
        digests = self.connection.scalars(sa.select(tables.files.c.digest).order_by("name"))
        self.connection.execute(
            tables.versions.insert().values(
                version=self.version,
                created_at=datetime.now(UTC),
                files_digest=hashlib.sha256("".join(digests).encode()).hexdigest(),
                conventions=resolved.conventions.model_dump_json(),
                author=author,
                note=note or f"Read {', '.join(self.sources)}",
            )
        )
        return [*warnings, *resolved.warnings]

    def _entries_needed(self) -> list[Written]:
        """Those of the touched tables, and all that belong to no table."""
        live = sa.select(_WRITTEN.id, _WRITTEN.section, _WRITTEN.tables).where(
            _WRITTEN.removed_in.is_(None)
        )
        rows = self.connection.execute(live.order_by(_WRITTEN.id))
        heads = [(row_id, section, names.split("\n")) for row_id, section, names in rows]
        self._touched |= self._reshaped
        heirs: dict[str, list[str]] = defaultdict(list)
        for _, section, names in heads:
            if not self._reshaped.isdisjoint(names):
                self._touched.update(_shaped(section, names))
            for parent in names[1:] if section == "tables" else ():
                heirs[parent].append(names[0])
        waiting = list(self._touched)
        while waiting:  # a PII tag follows the lineage
            further = set(heirs.pop(waiting.pop(), ())) - self._touched
            self._touched |= further
            waiting += further
        ids = [
            row_id
            for row_id, section, names in heads
            if names == [""] or not self._touched.isdisjoint(_shaped(section, names))
        ]
        query = sa.select(*(_WRITTEN[field] for field in Written._fields)).order_by(_WRITTEN.id)
        return [
            Written(*row)
            for batch in batches(ids, BATCH)
            for row in self.connection.execute(query.where(_WRITTEN.id.in_(batch)))
        ]

    def _of_touched(self, kind: str) -> list[sa.Row[Any]]:
        lookups = sorted({lookup_name(name) for name in self._touched})
        rows = (
            row
            for batch in batches(lookups, BATCH)
            for row in self._live((_ENTRY.kind == kind) & _ENTRY.lookup.in_(batch))
        )
        return sorted(
            (row for row in rows if row.name.lower() in self._touched), key=lambda r: r.id
        )

    def _live(self, which: sa.ColumnElement[bool]) -> list[sa.Row[Any]]:
        query = sa.select(_ENTRY.id, _ENTRY.kind, _ENTRY.name, _ENTRY.body)
        return list(self.connection.execute(query.where(which, _ENTRY.removed_in.is_(None))))

    def _store(self, old: list[sa.Row[Any]], new: Bodies) -> tuple[Bodies, Bodies]:
        """Returns what went and what came."""
        before = {(row.kind, row.name): row.body for row in old}
        gone = {key: body for key, body in before.items() if new.get(key) != body}
        come = {key: body for key, body in new.items() if before.get(key) != body}
        ids = [row.id for row in old if (row.kind, row.name) in gone]
        self._replace(tables.entries, ids, entry_rows(come))
        return gone, come

    def _store_terms(self, gone: Bodies, come: Iterable[Any]) -> None:
        old = {
            term
            for (kind, _), body in gone.items()
            if kind in _WITH_TERMS
            for term in _terms_of(_WITH_TERMS[kind].model_validate_json(body))
        }
        unchanged: set[Term] = set()

        def added() -> Iterator[dict[str, Any]]:
            for term in (term for entry in come for term in dict.fromkeys(_terms_of(entry))):
                if term in old:
                    unchanged.add(term)
                else:
                    yield {**term._asdict(), "fit": int(term.fit)}

        self._replace(tables.terms, [], added())
        same = (tables.terms.c[field] == sa.bindparam(f"old_{field}") for field in Term._fields)
        closing = tables.terms.update().where(*same, tables.terms.c.removed_in.is_(None))
        for batch in batches(old - unchanged, BATCH):
            rows = [{f"old_{k}": v for k, v in term._asdict().items()} for term in batch]
            self.connection.execute(closing.values(removed_in=self.version), rows)

    def _store_tags(self, resolved: list[Table], past: Mapping[ColumnRef, Collection[str]]) -> None:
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
            self.connection.execute(tables.pii_tags.insert(), rows)

    def _replace(self, table: sa.Table, ids: list[int], added: Iterable[dict[str, Any]]) -> None:
        for some in batches(ids, BATCH):
            closing = table.update().where(table.c.id.in_(some))
            self.connection.execute(closing.values(removed_in=self.version))
        for rows in batches(added, BATCH):
            self.connection.execute(table.insert().values(added_in=self.version), rows)


class _StoredTables(UserDict[str, Any]):
    """Each is read when something names it."""

    def __init__(self, connection: sa.Connection, names: Iterable[str]) -> None:
        self._connection, self.data = connection, dict.fromkeys(names)

    def __getitem__(self, name: str) -> Any:
        if self.data[name] is None:
            query = sa.select(_ENTRY.body).filter_by(
                kind="table", lookup=lookup_name(name), name=name, removed_in=None
            )
            self.data[name] = Table.model_validate_json(self._connection.scalars(query).one())
        return self.data[name]


def bodies_of(resolved: Resolved) -> Bodies:
    every = (*resolved.tables, *resolved.named())
    return {_key(entry): entry.model_dump_json(exclude_defaults=True) for entry in every}


def entry_rows(bodies: Bodies) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "name": name, "lookup": lookup_name(name), "body": body}
        for (kind, name), body in bodies.items()
    ]


def past_tags(connection: sa.Connection) -> dict[ColumnRef, tuple[PiiType, ...]]:
    tags: dict[ColumnRef, tuple[PiiType, ...]] = defaultdict(tuple)
    for table, column, pii in connection.execute(sa.select(tables.pii_tags)):
        tags[ColumnRef(table, column)] += (pii,)
    return tags


def _key(entry: Any) -> tuple[str, str]:
    return type(entry).__name__.lower(), entry.name


def _terms_of(entry: Any) -> Iterable[Term]:
    if isinstance(entry, Table):
        return table_terms(entry)
    return named_terms(entry) if isinstance(entry, Metric | Dimension) else ()


def _shaped(section: str, names: list[str]) -> list[str]:
    return {"tables": names[:1], "joins": names}.get(section, [])
