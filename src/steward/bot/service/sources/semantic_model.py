"""Snowflake semantic models and semantic views, as YAML."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from steward.bot.service.sources import Job, Kind
from steward.bot.service.sources.importing import (
    alone_or_reported,
    first_row,
    save,
    shaped_as,
    start,
)
from steward.core.documents import parse_yaml, read_text
from steward.core.errors import ConfigError
from steward.knowledge_ingest.semantic.importer import add_model
from steward.knowledge_ingest.semantic.snowflake import read_snowflake


def claims(path: Path) -> bool:
    with suppress(OSError):
        if path.suffix.lower() in (".yaml", ".yml"):
            with path.open("rb") as file:
                return bool(re.search(rb"\bbase_table\W?\s*:", file.read(100_000)))
    return False


def read(job: Job) -> None:
    for path in job.paths:
        with alone_or_reported(job.paths, job.summary.errors), shaped_as("a semantic model", path):
            document = parse_yaml(read_text(path), str(path))
            found = start(job, job.source.dialect or "snowflake")
            model = read_snowflake(document, found.dialect)
            if not add_model(found, model, partial(first_row, job)):
                raise ConfigError(
                    f"None of the tables in {path} is here. Check base_table, or run "
                    "`steward ingest` first."
                )
            save(job, found, "snowflake", model.name or path.stem, path)


KIND = Kind("semantic-model", order=20, claims=claims, read=read)
