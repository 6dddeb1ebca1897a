"""Changes to the catalog that come from no file: a person's annotation, and a rollback."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.catalog.edits import refuse_collisions
from steward.catalog.entries import ColumnEntry, MetricEntry, TableEntry
from steward.catalog.layers import key_of
from steward.catalog.merge import ANNOTATIONS, Rank, rank_of
from steward.catalog.revision import Revision
from steward.catalog.snapshot import Snapshot
from steward.catalog.store import CatalogStore
from steward.catalog.unsaved import Unsaved
from steward.catalog.written import Written
from steward.core.documents import validate
from steward.core.errors import ConfigError, did_you_mean

Subject = Literal["table", "column", "metric"]
MAX_ANNOTATION_LENGTH = 4_000
_WORDS = ("description", "synonyms", "pitfalls")
# What needs no preview. Definitions are changed by `edits`, and kept in the same rows.
ANNOTATED: dict[str, tuple[str, ...]] = {
    "table": (*_WORDS, "owner", "purpose", "avoid", "grain"),
    "column": (*_WORDS, "unit", "pii"),
    "metric": (*_WORDS, "owner"),
}
_ENTRIES: dict[str, type[TableEntry | ColumnEntry | MetricEntry]] = {
    "table": TableEntry,
    "column": ColumnEntry,
    "metric": MetricEntry,
}


def annotate(
    store: CatalogStore,
    audit: AuditLog,
    who: Entry,
    kind: Subject,
    name: str,
    changes: Mapping[str, Any],
) -> int:
    """An empty value takes an annotation back. Returns the version that is in use afterwards."""
    values = _checked(kind, name, changes)
    with store.revising() as revision:
        catalog = store.version(revision.version - 1)
        section, owner, column = _place(catalog, kind, name)
        rows = {key_of(e): e for e in store.written(catalog.version, ANNOTATIONS)}
        old = rows.pop((section, owner.lower()), None)
        body = json.loads(old.body) if old else {}
        if column:
            columns = body.get("columns", {})
            values = {"columns": _with(columns, {column: _with(columns.get(column, {}), values)})}
        if body := _with(body, values):
            rows[section, owner.lower()] = Written(ANNOTATIONS, section, owner, json.dumps(body))
        revision.rewrite(ANNOTATIONS, rows.values())
        reads = {owner: [column] if column else []} if section == "tables" else {}
        details = {"action": "annotate", "kind": kind, "name": name, "fields": sorted(changes)}
        entry = replace(
            who, reads=reads, details=details, note=json.dumps(dict(changes), ensure_ascii=False)
        )
        version = _finish(revision, audit, entry, f"Annotated {kind} {name}")
        if changes.get("synonyms"):
            refuse_collisions(Unsaved(store.state, revision, store.dialect))
        return version


def roll_back(store: CatalogStore, audit: AuditLog, who: Entry, version: int) -> int:
    """A new version with that one's entries, over today's schema. PII tags stay."""
    store.version(version)
    then = store.written(version)
    if not then:
        raise ConfigError(
            f"Version {version} is from an older Steward, which kept too little of it."
        )
    with store.revising() as revision:
        revision.is_rollback = True
        now = store.written(revision.version - 1)
        differing = set(store.schema(version)) ^ set(store.schema(revision.version - 1))
        reshaped = {table.name.lower() for table in differing}

        def follows_schema(entry: Written) -> bool:
            return rank_of(entry.file) == Rank.SCOUTED and not reshaped.isdisjoint(entry.tables())

        by_file: dict[str, list[Written]] = defaultdict(list, {entry.file: [] for entry in now})
        for entry in (*(e for e in then if not follows_schema(e)), *filter(follows_schema, now)):
            by_file[entry.file].append(entry)
        for file, entries in by_file.items():
            revision.rewrite(file, entries)
        record = replace(who, details={"action": "rollback", "to": version})
        return _finish(revision, audit, record, f"Rolled back to version {version}")


def _finish(revision: Revision, audit: AuditLog, entry: Entry, note: str) -> int:
    if not revision.sources:
        return revision.version - 1
    revision.finish(entry.subject, note)
    change = replace(entry, kind="catalog_change", catalog_version=revision.version)
    audit.append(change, revision.connection)
    return revision.version


def _checked(kind: Subject, name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in changes.items():
        if key not in ANNOTATED[kind]:
            hint = did_you_mean(key, ANNOTATED[kind])
            raise ConfigError(f"A {kind}'s '{key}' cannot be annotated.{hint}")
        if len(str(value)) > MAX_ANNOTATION_LENGTH:
            raise ConfigError(f"{name}: {key}: use at most {MAX_ANNOTATION_LENGTH:,} characters.")
    given = validate(_ENTRIES[kind], {k: v for k, v in changes.items() if v}, name)
    return dict.fromkeys(changes) | given.model_dump(mode="json", exclude_unset=True)


def _place(catalog: Snapshot, kind: Subject, name: str) -> tuple[str, str, str]:
    owner, _, last = name.rpartition(".")
    if kind == "metric" and (metric := catalog.metric(name)):
        return "metrics", metric.name, ""
    if kind == "table" and (table := catalog.table(name)):
        return "tables", table.name, ""
    if kind == "column" and (table := catalog.table(owner)) and (column := table.column(last)):
        return "tables", table.name, column.name
    raise ConfigError(f"The catalog has no {kind} '{name}'.")


def _with(old: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (old | changes).items() if value or key not in changes}
