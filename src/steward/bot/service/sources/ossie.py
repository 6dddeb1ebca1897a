"""Apache Ossie semantic models, as YAML or JSON."""

import json
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from steward.bot.service.sources import Job, Kind
from steward.bot.service.sources.importing import alone_or_reported, first_row, save, start
from steward.catalog.entries import CatalogFile
from steward.core.documents import parse_yaml, read_text, validate
from steward.core.errors import ConfigError
from steward.knowledge_ingest.semantic.extension import kept_in, restored
from steward.knowledge_ingest.semantic.importer import add_model
from steward.knowledge_ingest.semantic.ossie import SemanticModel, models_in, read_ossie

_HEAD_BYTES = 100_000


def claims(path: Path) -> bool:
    """It has datasets with sources, and a key that other files with those do not have."""
    with suppress(OSError):
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            keys = set(re.findall(rb"(\w+)[\"']?\s*:", head))
            is_listed = {b"semantic_model", b"version"} <= keys or b"dialects" in keys
            has_sources = b"source" in keys and bool(keys & {b"primary_key", b"from_columns"})
            return b"datasets" in keys and (is_listed or has_sources)
    return False


def read(job: Job) -> None:
    for path in job.paths:
        with alone_or_reported(job.paths, job.summary.errors):
            models = models_in(_document(path), str(path))
            missing = [model.name for model in models if not _add(job, model, path)]
            if len(missing) == len(models):
                raise ConfigError(
                    f"None of the datasets in {path} is here. Check each `source`, or run "
                    "`steward ingest` first."
                )
            job.summary.warnings += (f"Skipped {name}: no table of it is here." for name in missing)


def _document(path: Path) -> Any:
    if path.suffix.lower() != ".json":
        return parse_yaml(read_text(path), str(path))
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise ConfigError(f"{path}: it is nested too deep.") from error


def _add(job: Job, written: SemanticModel, path: Path) -> bool:
    """Imports one model. Returns whether any of its tables is in the warehouse."""
    source, dialect = str(path), job.project.dialect
    kept, found = kept_in(written, source), start(job, job.source.dialect or "")
    model = read_ossie(written, dialect, found.dialect, kept.knows)
    if not add_model(found, model, partial(first_row, job)):
        return False
    own = found.document(source).model_dump(mode="json", exclude_unset=True)
    merged = restored(kept, written, own, dialect, source)
    save(job, found, "ossie", model.name, path, validate(CatalogFile, merged, source))
    return True


KIND = Kind("ossie", order=21, claims=claims, read=read)
