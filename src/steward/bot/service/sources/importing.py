"""What the readers of other tools' definitions share: asking the data, and saving the result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlglot import exp

from steward.bot.service.drift import watch_of
from steward.bot.service.sources import Job
from steward.catalog.entries import CatalogFile
from steward.catalog.merge import imported_file
from steward.catalog.model import Table
from steward.core.documents import dump_yaml, replace_file
from steward.core.errors import ConfigError
from steward.knowledge_ingest.imported import Imported, Untranslatable
from steward.policy.request import QueryFailed, Refused, Request, SystemSubject

HEADER = """\
# Written by `steward ingest` from {name}, and overwritten by it. Change that, or put your own
# entries in another file in this folder: they win over these.
"""


def start(job: Job, dialect: str) -> Imported:
    catalog = job.project.catalogs.current()

    def repeats(table: Table, names: Sequence[str]) -> bool:
        columns = [exp.column(name, quoted=True) for name in names]
        query = exp.select("1").from_(_node(table))
        query = query.where(*(column.is_(exp.null()).not_() for column in columns))
        sql = query.group_by(*columns).having("count(*) > 1").limit(1).sql(catalog.dialect)
        try:
            found = job.project.gateway.run(sql, Request(SystemSubject("ingest"))).rows
        except (Refused, QueryFailed) as error:
            if getattr(error, "rule", "") == "large_scan":
                return False  # too costly to check, so the tool's own tests have to do
            raise Untranslatable(f"the key of {table.name} could not be checked") from error
        # One that held before stays, so that figures on it are refused, and not counted twice.
        return bool(found) and not watch_of(job.project).guards_unique(table.name, names)

    return Imported(catalog, dialect, repeats)


def first_row(job: Job, table: Table, query: exp.Select) -> tuple[Any, ...] | None:
    """Runs the query on that table. Returns None if it fails, or is over the scan limit."""
    sql = query.from_(_node(table)).sql(job.project.dialect)
    try:
        return tuple(job.project.gateway.run(sql, Request(SystemSubject("ingest"))).rows[0])
    except (Refused, QueryFailed):
        return None


def _node(table: Table) -> exp.Table:
    parts = (exp.to_identifier(part, quoted=True) for part in reversed(table.path))
    return exp.table_(next(parts), next(parts, None), next(parts, None))


def save(
    job: Job,
    found: Imported,
    tool: str,
    name: str,
    source: Path,
    document: CatalogFile | None = None,
) -> None:
    """Writes what was found, or `document` in its place.

    If a person's file does not fit the result, nothing changes.
    """
    document = document or found.document(str(source))
    path = job.project.catalog_folder / imported_file(tool, name)
    previous = path.read_bytes() if path.exists() else None
    text = dump_yaml(document.model_dump(mode="json", exclude_unset=True))
    replace_file(path, (HEADER.format(name=" ".join(source.name.split())) + text).encode())
    try:
        warnings = job.project.catalogs.sync(job.project.catalog_folder)
    except BaseException:
        replace_file(path, previous)
        raise
    job.summary.warnings += (*found.skipped, *warnings)
    catalog, counts = job.project.catalogs.current(), job.summary.counts
    for key, kept in (
        ("tables described", document.tables),
        ("joins", document.joins),
        ("metrics", list(filter(catalog.metric, document.metrics))),
        ("dimensions", list(filter(catalog.dimension, document.dimensions))),
    ):
        counts[key] = counts.get(key, 0) + len(kept)


@contextmanager
def shaped_as(what: str, path: Path) -> Iterator[None]:
    """Another tool's file is read as it comes, so one of another shape fails at some key."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, IndexError, ValueError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a part has another shape"
        raise ConfigError(f"Cannot read {path} as {what}: {cause}.") from error


@contextmanager
def alone_or_reported(paths: Sequence[Path], errors: list[str]) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        if len(paths) == 1:
            raise
        errors.append(str(error))
