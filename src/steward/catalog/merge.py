"""Merges a folder's catalog files, remembering where each entry was written."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from steward.catalog.entries import (
    CatalogFile,
    Conventions,
    DimensionEntry,
    EntityEntry,
    EventEntry,
    ExperimentEntry,
    JoinEntry,
    MetricEntry,
    TableEntry,
)
from steward.core.documents import read_document
from steward.core.errors import ConfigError

GENERATED_FILE = "generated.yaml"
T = TypeVar("T")


@dataclass(frozen=True)
class Placed(Generic[T]):
    name: str
    entry: T
    place: str  # file and key, for errors
    curated: bool


@dataclass
class Merged:
    """Lists hold generated entries first, so that applying them in order lets a person's win."""

    conventions: Conventions = field(default_factory=Conventions)
    tables: list[Placed[TableEntry]] = field(default_factory=list)
    joins: list[Placed[JoinEntry]] = field(default_factory=list)
    metrics: dict[str, Placed[MetricEntry]] = field(default_factory=dict)
    dimensions: dict[str, Placed[DimensionEntry]] = field(default_factory=dict)
    entities: dict[str, Placed[EntityEntry]] = field(default_factory=dict)
    events: dict[str, Placed[EventEntry]] = field(default_factory=dict)
    experiments: dict[str, Placed[ExperimentEntry]] = field(default_factory=dict)


def catalog_files(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("*") if path.suffix.lower() in (".yaml", ".yml"))
    visible = (path for path in files if not path.name.startswith("."))
    return sorted(visible, key=lambda path: (path.name != GENERATED_FILE, path.name))


def merge_files(paths: Iterable[Path]) -> Merged:
    merged = Merged()
    conventions: dict[str, Placed[Any]] = {}
    for path in paths:
        file = read_document(CatalogFile, path)
        curated = path.name != GENERATED_FILE
        for key in file.model_fields_set & Conventions.model_fields.keys():
            _add(conventions, Placed(key, getattr(file, key), f"{path}: {key}", curated))
        for name, table in file.tables.items():
            merged.tables.append(Placed(name, table, f"{path}: tables.{name}", curated))
        for position, join in enumerate(file.joins):
            merged.joins.append(Placed("", join, f"{path}: joins.{position}", curated))
        for name, metric in file.metrics.items():
            _add(merged.metrics, Placed(name, metric, f"{path}: metrics.{name}", curated))
        for name, split in file.dimensions.items():
            _add(merged.dimensions, Placed(name, split, f"{path}: dimensions.{name}", curated))
        for name, entity in file.entities.items():
            _add(merged.entities, Placed(name, entity, f"{path}: entities.{name}", curated))
        for name, event in file.events.items():
            _add(merged.events, Placed(name, event, f"{path}: events.{name}", curated))
        for name, test in file.experiments.items():
            _add(merged.experiments, Placed(name, test, f"{path}: experiments.{name}", curated))
    merged.conventions = Conventions(**{key: item.entry for key, item in conventions.items()})
    return merged


def _add(entries: dict[str, Placed[T]], new: Placed[T]) -> None:
    old = entries.get(new.name.lower())
    if old and old.curated and old.entry != new.entry:
        raise ConfigError(f"{new.place}: also defined, differently, at {old.place}. Keep one.")
    entries[new.name.lower()] = new
