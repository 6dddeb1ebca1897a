"""The one way to change the catalog without a file: an edit, kept in the state database.

An edit is written as part of a catalog file:

    {"tables": {"loans": {"default_filter": "NOT is_test", "columns": {"fee": {"unit": "cents"}}}},
     "joins": [{"many": "loans.branch_id", "one": "branches.id"}],
     "metrics": {"fees": {"table": "loans", "sql": "sum(fee)"}, "old": {"removed": True}},
     "dimensions": {"city": {"synonyms": ["town"], "values": {"NYC": ["New York"]}}}}

A metric with `sql`, `formula` or `of`, a dimension with `sql` and a join replace the one of that
name. Other keys are set on what is there, and lists of words add up.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.catalog.collisions import collisions
from steward.catalog.entries import CatalogFile
from steward.catalog.layers import (
    REMOVED,
    WORDS,
    Key,
    in_effect,
    is_removal,
    is_whole,
    key_of,
    laid,
    leaves,
    value_at,
)
from steward.catalog.layers import Entries as Entries
from steward.catalog.merge import ANNOTATIONS, Rank, rank_of
from steward.catalog.revision import Revision
from steward.catalog.snapshot import Snapshot
from steward.catalog.store import CatalogStore
from steward.catalog.unsaved import Unsaved
from steward.catalog.visibility import Visibility
from steward.catalog.written import Written, cut, writings_of
from steward.core.documents import validate
from steward.core.errors import ConfigError

MAX_EDIT_LENGTH = 200_000
_KINDS = {"metrics": "metric", "dimensions": "dimension"}


class Conflict(ConfigError):
    """Someone else changed the same thing after the author last saw it."""


class Collision(ConfigError):
    """A new word already means something else."""


class StillNeeded(ConfigError):
    def __init__(self, kind: str, name: str) -> None:
        super().__init__(f"The {kind} {name} rests on what this changes. Change that first.")
        self.kind, self.name = kind, name


@dataclass(frozen=True)
class Edit:
    entries: Entries
    based_on: int | None = None  # the version that its author saw; a later change is a `Conflict`
    sees: Visibility | None = None  # its author's access, so that no collision names what is hidden
    check: Callable[[Snapshot, Unsaved], None] = lambda before, after: None  # raises to stop it


def save(store: CatalogStore, audit: AuditLog, who: Entry, edit: Edit) -> int:
    """Makes an audited version, and returns the one in use afterwards.

    Raises `ConfigError`, whose text may name anything, if the edit does not fit. It checks nobody's
    rights: what a person typed goes through `bot.service.curation`.
    """
    with _applied(store, edit, who.subject) as (revision, _):
        if not revision.sources:
            return revision.version - 1
        record = replace(
            who,
            kind="catalog_change",
            catalog_version=revision.version,
            details={"action": "edit", "sections": sorted(edit.entries)},
            note=json.dumps(edit.entries, ensure_ascii=False, default=str),
        )
        audit.append(record, revision.connection)
        return revision.version


def unsaved(store: CatalogStore, edit: Edit) -> Unsaved:
    """Returns the catalog as `save` would leave it, or raises as it would. Nothing is kept."""
    with _applied(store, edit, "") as (revision, after):
        revision.connection.rollback()
        return after


def as_written(store: CatalogStore, version: int, key: Key) -> Any:
    """Returns an entry as its files and edits give it together, or None if there is none."""
    return in_effect(writings(store, version, key))


def writings(store: CatalogStore, version: int, key: Key) -> list[Written]:
    """Returns each place where the entry is written, the one that wins last."""
    with store.state.connect() as connection:
        found = writings_of(connection, version, key)
    return sorted(found, key=lambda each: (rank_of(each.file), each.file))


def entries_in(entries: Entries) -> list[Written]:
    """Validates an edit, and returns its entries in the form that a file's are kept in."""
    text = json.dumps(entries, default=str)
    if len(text) > MAX_EDIT_LENGTH:
        raise ConfigError(f"An edit has at most {MAX_EDIT_LENGTH:,} characters. Split it.")
    try:
        return [_validated(each) for each in cut(ANNOTATIONS, json.loads(text))]
    except (AttributeError, KeyError, TypeError) as error:
        validate(CatalogFile, entries, "")
        raise ConfigError("An edit is written as part of a catalog file.") from error


def refuse_collisions(after: Unsaved, sees: Visibility | None = None) -> None:
    if found := list(dict.fromkeys(collisions(after, sees))):
        raise Collision("\n".join(found))


@contextmanager
def _applied(store: CatalogStore, edit: Edit, author: str) -> Iterator[tuple[Revision, Unsaved]]:
    given = entries_in(edit.entries)
    with store.revising() as revision:
        before = store.version(revision.version - 1)
        rows = {key_of(each): each for each in store.written(before.version, ANNOTATIONS)}
        given = [_spelt_as_in(before, each) for each in given]
        for each in given:
            if edit.based_on is not None:
                _refuse_conflict(store, each, edit.based_on, before.version)
            if kept := _to_keep(each, writings(store, before.version, key_of(each))):
                rows[key_of(each)] = kept
            else:
                rows.pop(key_of(each), None)
        revision.rewrite(ANNOTATIONS, rows.values())
        warnings = revision.finish(author, _note(given), forgiving=True)
        after = Unsaved(store.state, revision, store.dialect)
        _refuse_mistakes(given, warnings, after)
        edit.check(before, after)
        refuse_collisions(after, edit.sees)
        yield revision, after


def _validated(entry: Written) -> Written:
    section, name, body = entry.section, entry.name, json.loads(entry.body)
    if section == "conventions":
        document = validate(CatalogFile, {name: body}, "")
        return entry._replace(body=json.dumps(_dumped(document)[name]))
    is_removed = is_removal(body)
    if is_removed and section in _KINDS:
        return entry._replace(body=json.dumps({REMOVED: True}))
    if section == "joins":
        join = {key: value for key, value in body.items() if key != REMOVED}
        [body] = _dumped(validate(CatalogFile, {section: [join]}, ""))[section]
        body = {"many": body["many"], "one": body["one"], REMOVED: True} if is_removed else body
    elif section == "dimensions" and not is_whole(section, body):
        document = validate(CatalogFile, {section: {name: {**body, "sql": ""}}}, "")
        body = {key: value for key, value in _dumped(document)[section][name].items() if value}
    else:
        body = _dumped(validate(CatalogFile, {section: {name: body}}, ""))[section][name]
    return entry._replace(body=json.dumps(body))


def _dumped(document: CatalogFile) -> Entries:
    return document.model_dump(mode="json", exclude_unset=True)


def _spelt_as_in(catalog: Snapshot, entry: Written) -> Written:
    find = {"tables": catalog.table, "metrics": catalog.metric, "dimensions": catalog.dimension}
    found = find[entry.section](entry.name) if entry.section in find else None
    return entry._replace(name=found.name) if found else entry


def _to_keep(entry: Written, written: list[Written]) -> Written | None:
    """Returns the one row that holds this entry and the earlier edits to it, if any is needed."""
    section, new = entry.section, json.loads(entry.body)
    own = next((json.loads(each.body) for each in written if each.file == ANNOTATIONS), None)
    in_files = in_effect(each for each in written if each.file != ANNOTATIONS)
    current = in_effect(written)
    is_note = section in _KINDS and not is_whole(section, new)
    if current is None and (is_note or is_removal(new)):
        if section == "joins":  # ingest may find it again
            return entry
        raise ConfigError(f"The catalog has no {_KINDS[section]} '{entry.name}'.")
    if is_removal(new):
        return entry if in_files is not None or section == "joins" else None
    body = laid(section, current if is_note and not WORDS.issuperset(new) else own, new)
    is_as_in_files = section in _KINDS and body == in_files
    return None if is_as_in_files else entry._replace(body=json.dumps(body))


def _refuse_conflict(store: CatalogStore, entry: Written, seen: int, newest: int) -> None:
    then, now = (as_written(store, number, key_of(entry)) for number in (seen, newest))
    body = json.loads(entry.body)
    places = [()] if is_whole(entry.section, body) else [place for place, _ in leaves(body)]
    if any(value_at(then, place) != value_at(now, place) for place in places):
        raise Conflict(f"Someone changed {entry.section}.{entry.name} while you were editing it.")


def _refuse_mistakes(given: list[Written], warnings: list[str], after: Unsaved) -> None:
    """An import leaves out a stored edit that no longer fits. A new one has to fit."""
    starts = []
    for entry in given:
        place, body = f"{ANNOTATIONS}: {entry.section}.{entry.name}", json.loads(entry.body)
        if entry.section != "tables":
            starts += [f"{place}.", f"{place}:"]
            continue
        starts += [f"{place}:", *(f"{place}.{key}" for key in body if key != "columns")]
        for name in body.get("columns", ()):
            starts += [f"{place}.columns: unknown column '{name}'", f"{place}.columns.{name}."]
    if mistakes := [text for text in warnings if text.lower().startswith(_lowered(starts))]:
        raise ConfigError(mistakes[0].removeprefix(f"{ANNOTATIONS}: "))
    meant = {(_KINDS.get(each.section), each.name) for each in given}
    for kind, name in after.lost():
        if (kind, name) not in meant and ": " not in name:  # a part goes with its metric
            raise StillNeeded(kind, name)
    # The next import would stop at a person's entry that no longer fits.
    for text in warnings:
        file = re.match(r"catalog/([^:]+):", text)
        if file and rank_of(file[1]) == Rank.PERSON:
            raise ConfigError(text)


def _lowered(texts: list[str]) -> tuple[str, ...]:
    return tuple(text.lower() for text in texts)


def _note(given: list[Written]) -> str:
    names = [f"{each.section}.{each.name}".removeprefix("conventions.") for each in given]
    more = f" and {len(names) - 3} more" if names[3:] else ""
    return f"Edited {', '.join(names[:3])}{more}"
