"""Merges a folder's catalog files, remembering where each entry was written."""

import json
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from steward.catalog.entries import (
    CatalogFile,
    Conventions,
    CookbookEntry,
    DimensionEntry,
    EntityEntry,
    EventEntry,
    ExperimentEntry,
    GlossaryEntry,
    JoinEntry,
    MetricEntry,
    QueryEntry,
    SkippedEntry,
    TableEntry,
)
from steward.catalog.layers import REMOVED, is_removal, is_whole
from steward.catalog.written import Written
from steward.catalog.written import read_file as read_file
from steward.core.documents import validate
from steward.core.errors import ConfigError

GENERATED_FILE = "generated.yaml"
GENERATED_JSON = "generated.json"  # the same document, for a catalog too large for YAML
ANNOTATIONS = "annotations"  # no file: these and other edits are kept in the state database
T = TypeVar("T")


class Rank(IntEnum):
    """Where two files speak of one thing, the higher wins."""

    SCOUTED = 0
    IMPORTED = 1  # people wrote it, in another tool
    PERSON = 2
    ANNOTATED = 3


def imported_file(tool: str, name: str) -> str:
    """The file for what ingest read from one project or model of another tool."""
    stem = re.sub(r"\W+", "_", name.lower()).strip("_")
    return f"generated.{tool}.{stem}.yaml"


@cache
def rank_of(file: str) -> Rank:
    if file == ANNOTATIONS:
        return Rank.ANNOTATED
    if file in (GENERATED_FILE, GENERATED_JSON):
        return Rank.SCOUTED
    return Rank.IMPORTED if re.fullmatch(r"generated\.\w+\.\w*\.yaml", file) else Rank.PERSON


@dataclass(frozen=True)
class Placed(Generic[T]):
    name: str
    entry: T
    place: str  # file and key, for errors
    rank: Rank
    is_edit: bool = False  # it is in no file, so no import can ask for it to be mended

    @property
    def curated(self) -> bool:
        return self.rank >= Rank.IMPORTED


@dataclass
class Merged:
    """Lists hold the lowest rank first, so that applying them in order lets a person's win."""

    conventions: Conventions = field(default_factory=Conventions)
    tables: list[Placed[TableEntry]] = field(default_factory=list)
    joins: list[Placed[JoinEntry]] = field(default_factory=list)
    metrics: dict[str, Placed[MetricEntry]] = field(default_factory=dict)
    dimensions: dict[str, Placed[DimensionEntry]] = field(default_factory=dict)
    entities: dict[str, Placed[EntityEntry]] = field(default_factory=dict)
    events: dict[str, Placed[EventEntry]] = field(default_factory=dict)
    experiments: dict[str, Placed[ExperimentEntry]] = field(default_factory=dict)
    glossary: dict[str, Placed[GlossaryEntry]] = field(default_factory=dict)
    cookbooks: dict[str, Placed[CookbookEntry]] = field(default_factory=dict)
    queries: dict[str, Placed[QueryEntry]] = field(default_factory=dict)
    not_imported: dict[str, Placed[SkippedEntry]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    forgiving: bool = False  # for a check, which wants every mistake and not just the first

    @contextmanager
    def unless_stale(self, placed: Placed[Any]) -> Iterator[None]:
        """A person's mistake is an error. A generated entry that no longer fits is left out."""
        try:
            yield
        except ConfigError as error:
            if placed.rank == Rank.PERSON and not (placed.is_edit or self.forgiving):
                raise
            self.skipped.append(str(error))


def catalog_files(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("*") if path.suffix.lower() in (".yaml", ".yml"))
    visible = (path for path in files if not path.name.startswith("."))
    return sorted((*visible, *folder.glob(GENERATED_JSON)))


def merge(entries: Iterable[Written], folder: Path, *, forgiving: bool = False) -> Merged:
    merged = Merged(forgiving=forgiving)
    conventions: dict[str, Placed[Any]] = {}
    for file, section, name, body in sorted(entries, key=lambda e: (rank_of(e.file), e.file)):
        source, rank = file if file == ANNOTATIONS else str(folder / file), rank_of(file)
        document: dict[str, Any] = {name: json.loads(body)}
        if section == "conventions":
            value = getattr(validate(Conventions, document, source), name)
            _add(merged, conventions, Placed(name, value, f"{source}: {name}", rank))
            continue
        is_edit, written = rank == Rank.ANNOTATED, document[name]
        if section == "joins":
            join = Placed(name, written, f"{source}: joins.{name}", min(rank, Rank.PERSON), is_edit)
            _add_join(merged, join, source)
            continue
        if is_edit and is_removal(written):
            getattr(merged, section).pop(name.lower(), None)
            continue
        is_note = is_edit and section != "tables" and not is_whole(section, written)
        if is_note and (old := getattr(merged, section).get(name.lower())):
            document[name] = {"sql": old.entry.sql, **written}  # a dimension is not valid without
        elif is_note:
            continue
        entry = getattr(validate(CatalogFile, {section: document}, source), section)[name]
        placed = Placed(name, entry, f"{source}: {section}.{name}", rank)
        if section == "tables":
            merged.tables.append(placed)
        elif section == "skipped":  # two tools may skip one name, each for its own reason
            merged.not_imported[name.lower()] = placed
        elif is_note:
            _annotate(getattr(merged, section), placed)
        else:
            _add(merged, getattr(merged, section), placed)
    merged.conventions = Conventions(**{key: item.entry for key, item in conventions.items()})
    return merged


def laid_over(old: BaseModel, entry: BaseModel, exclude: Set[str] = frozenset()) -> dict[str, Any]:
    """What the entry sets. Its lists add to those beneath it, and come first."""
    changes = {key: getattr(entry, key) for key in entry.model_fields_set - exclude}
    return {
        key: tuple(dict.fromkeys((*new, *getattr(old, key)))) if isinstance(new, tuple) else new
        for key, new in changes.items()
    }


def _annotate(entries: dict[str, Placed[Any]], note: Placed[Any]) -> None:
    old = entries[note.name.lower()]
    changes = laid_over(old.entry, note.entry)
    if "values" in changes:
        known = old.entry.values
        added = {
            value: tuple(dict.fromkeys((*known.get(value, ()), *others)))
            for value, others in changes["values"].items()
        }
        changes["values"] = known | added
    entries[note.name.lower()] = replace(old, entry=old.entry.model_copy(update=changes))


def _add_join(merged: Merged, written: Placed[Any], source: str) -> None:
    """An edit stands beside a person's joins, and replaces only the one on the same columns."""
    is_removed = is_removal(written.entry)
    if written.is_edit or is_removed:
        merged.joins = [old for old in merged.joins if old.name.lower() != written.name.lower()]
    if not is_removed:
        body = {key: value for key, value in written.entry.items() if key != REMOVED}
        [entry] = validate(CatalogFile, {"joins": [body]}, source).joins
        merged.joins.append(replace(written, entry=entry))


def _add(merged: Merged, entries: dict[str, Placed[T]], new: Placed[T]) -> None:
    old = entries.get(new.name.lower())
    if old and old.curated and old.rank == new.rank and old.entry != new.entry:
        with merged.unless_stale(new):
            raise ConfigError(f"{new.place}: also defined, differently, at {old.place}. Keep one.")
        return
    entries[new.name.lower()] = new
