"""Merges a folder's catalog files, remembering where each entry was written."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, Generic, TypeVar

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
    TableEntry,
)
from steward.core.documents import read_document, read_text, validate
from steward.core.errors import ConfigError

GENERATED_FILE = "generated.yaml"
GENERATED_JSON = "generated.json"  # the same document, for a catalog too large for YAML
NAMED = ("metrics", "dimensions", "entities", "events", "experiments", "glossary", "cookbooks")
T = TypeVar("T")


class Rank(IntEnum):
    """Where two files speak of one thing, the higher wins."""

    SCOUTED = 0
    IMPORTED = 1  # people wrote it, in another tool
    PERSON = 2


def imported_file(tool: str, name: str) -> str:
    """The file for what ingest read from one project or model of another tool."""
    stem = re.sub(r"\W+", "_", name.lower()).strip("_")
    return f"generated.{tool}.{stem}.yaml"


def rank_of(file: str) -> Rank:
    if file in (GENERATED_FILE, GENERATED_JSON):
        return Rank.SCOUTED
    return Rank.IMPORTED if re.fullmatch(r"generated\.\w+\.\w*\.yaml", file) else Rank.PERSON


@dataclass(frozen=True)
class Placed(Generic[T]):
    name: str
    entry: T
    place: str  # file and key, for errors
    rank: Rank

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
    skipped: list[str] = field(default_factory=list)

    @contextmanager
    def unless_stale(self, placed: Placed[Any]) -> Iterator[None]:
        """A person's mistake is an error. A generated entry that no longer fits is left out."""
        try:
            yield
        except ConfigError as error:
            if placed.rank == Rank.PERSON:
                raise
            self.skipped.append(str(error))


def catalog_files(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("*") if path.suffix.lower() in (".yaml", ".yml"))
    visible = (path for path in files if not path.name.startswith("."))
    return sorted(
        (*visible, *folder.glob(GENERATED_JSON)), key=lambda path: (rank_of(path.name), path.name)
    )


def read_file(path: Path) -> CatalogFile:
    if path.name != GENERATED_JSON:
        return read_document(CatalogFile, path)
    try:
        return validate(CatalogFile, json.loads(read_text(path)), str(path))
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path}: not valid JSON: {error}. Run `steward ingest`.") from error


def merge_files(paths: Iterable[Path]) -> Merged:
    merged = Merged()
    conventions: dict[str, Placed[Any]] = {}
    for path in paths:
        file, rank = read_file(path), rank_of(path.name)
        for key in file.model_fields_set & Conventions.model_fields.keys():
            _add(conventions, Placed(key, getattr(file, key), f"{path}: {key}", rank))
        for name, table in file.tables.items():
            merged.tables.append(Placed(name, table, f"{path}: tables.{name}", rank))
        for position, join in enumerate(file.joins):
            merged.joins.append(Placed("", join, f"{path}: joins.{position}", rank))
        for section in NAMED:
            for name, entry in getattr(file, section).items():
                placed = Placed(name, entry, f"{path}: {section}.{name}", rank)
                _add(getattr(merged, section), placed)
    merged.conventions = Conventions(**{key: item.entry for key, item in conventions.items()})
    return merged


def _add(entries: dict[str, Placed[T]], new: Placed[T]) -> None:
    old = entries.get(new.name.lower())
    if old and old.rank == Rank.PERSON and old.entry != new.entry:
        raise ConfigError(f"{new.place}: also defined, differently, at {old.place}. Keep one.")
    entries[new.name.lower()] = new
