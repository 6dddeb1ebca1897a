"""Builds a project's knowledge: loads data files, scouts the warehouse, reads other sources."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from steward.bot.service.project import Project
from steward.bot.service.sources import (
    LAST_OF_CATALOG,
    Job,
    Kind,
    Progress,
    Summary,
    code,
    data,
    workbench,
)
from steward.bot.service.sources.sorting import all_kinds, sort_files
from steward.catalog.search.table_items import TableSource
from steward.core.errors import ConfigError, StewardError
from steward.core.settings.ingest import Source
from steward.core.settings.warehouse import WarehouseSettings
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.store import NotATable
from steward.knowledge_ingest.store import Fact, Facts
from steward.knowledge_ingest.update import Changes, Update
from steward.warehouse.dialects import duckdb_path

__all__ = ["Ingested", "Progress", "forget", "ingest", "quiet"]

LOCAL_SCAN_SECONDS = 3600  # a scan of a local file costs nobody else anything
_NEVER_WRITES = (
    "This project reads a warehouse, which Steward never writes to. Load the files there, then "
    "run `steward ingest` with no source."
)
_NO_DATA = "The project has no tables yet. Start from data files or a warehouse, then add this."


@dataclass
class Ingested:
    rows: dict[str, int | None] = field(default_factory=dict)  # None for one too large to count
    joins: int = 0
    pii: dict[str, str] = field(default_factory=dict)  # by table.column
    warnings: tuple[str, ...] = ()
    sources: list[Summary] = field(default_factory=list)
    changes: Changes = field(default_factory=Changes)

    @property
    def errors(self) -> list[str]:
        return [error for summary in self.sources for error in summary.errors]


def quiet(step: str, done: int = 0, total: int = 0, /) -> None:
    """A `Progress` that reports nothing."""


def ingest(
    root: Path,
    source: Path | Source | None = None,
    progress: Progress = quiet,
    *,
    everything: bool = False,
) -> Ingested:
    """With no source, reads the warehouse and the sources in the settings.

    A source that fails changes nothing. If it is the only one, its error is raised.
    """
    source = Source(path=str(source)) if isinstance(source, Path) else source
    with Project(root) as project, _alone(project) as workshop:
        if project.dialect == "duckdb":
            _adjust(project, timeout_seconds=LOCAL_SCAN_SECONDS)
        found = Ingested()
        jobs = _plan(project, source, progress, found)
        is_alone = source is not None and len(jobs) == 1
        live, facts = _own_file(project), Facts(project.state)
        if source is None and live and live.exists() and not everything:
            jobs = [(k, job) for k, job in jobs if k is not data.KIND or not data.is_loaded(job)]
        built, declared, loaded = _load(jobs, live, workshop, is_alone)
        if built:
            _adjust(project, url=SecretStr(f"duckdb:///{built.absolute()}"))
        if live and not (built or live.exists()):
            raise ConfigError("\n".join(found.errors) or _NO_DATA)
        update = Update(workbench(project, progress))
        is_first = not project.catalogs.current().version
        warehouse = Summary("warehouse", project.dialect)
        with _reported(warehouse, is_alone=bool(source or built or is_first or not jobs)):
            if built or source is None or is_first:
                update.scout(declared, everything=everything)
        _read([pair for pair in jobs if pair[0].order <= LAST_OF_CATALOG], is_alone)
        if warehouse.errors:
            found.sources.append(warehouse)
        else:
            update.add_sql()
        if built and live:
            project.gateway.close()
            built.replace(live)  # after the catalog, so that no data is in reach before its tags
            facts.put(loaded)
        _read([pair for pair in jobs if pair[0].order > LAST_OF_CATALOG], is_alone)
        return _ended(project, update, found, progress)


def forget(root: Path, path: Path, progress: Progress = quiet) -> Ingested:
    """Takes out what a source of SQL said. The PII tags that followed it stay."""
    with Project(root) as project, _alone(project):
        update = Update(workbench(project, progress))
        if not code.forget(project, path):
            raise ConfigError(f"No SQL or query history was ingested from {path}.")
        update.add_sql()
        return _ended(project, update, Ingested(), progress)


def _ended(project: Project, update: Update, found: Ingested, progress: Progress) -> Ingested:
    found.changes = update.finish()
    warnings = [note for summary in found.sources for note in summary.warnings] + update.warnings
    tables = TableSource(project.state, project.catalogs.current())
    ready = project.search.prepare(tables, partial(progress, "Embedding tables"))
    warnings += [ready.warning] if ready.warning else []
    if found.changes.postponed:
        warnings.append(
            f"ingest.budget_minutes ran out with {found.changes.postponed:,} table(s) or join(s) "
            "left to check. Nobody can query a new table until then. Run `steward ingest` again."
        )
    found.warnings = tuple(dict.fromkeys([*found.warnings, *warnings]))
    found.rows, found.joins, found.pii = update.report.rows, update.report.joins, update.report.pii
    return found


def _plan(
    project: Project, named: Source | None, progress: Progress, found: Ingested
) -> list[tuple[Kind, Job]]:
    jobs = []
    for source in [named] if named else project.settings.ingest.sources:
        root = Path(source.path) if named else project.root / Path(source.path).expanduser()
        remote = [k for k in all_kinds() if k.scheme and source.path.startswith(f"{k.scheme}:")]
        root = Path(source.path) if remote else root
        skipped: list[str] = []
        try:
            by_kind = {remote[0]: []} if remote else sort_files(root, source.kind, skipped)
        except StewardError as error:
            if named:
                raise
            found.sources.append(Summary(source.kind or "", str(root), errors=[str(error)]))
            continue
        if len(by_kind) > 1 and data.KIND in by_kind and not _own_file(project):
            del by_kind[data.KIND]
            skipped.append(f"Skipped the data files in {root}. {_NEVER_WRITES}")
        found.warnings += tuple(skipped)
        for kind, paths in by_kind.items():
            found.sources.append(summary := Summary(kind.name, str(root)))
            jobs.append((kind, Job(project, source, root, tuple(paths), progress, summary)))
    return sorted(jobs, key=lambda pair: pair[0].order)


def _load(
    jobs: list[tuple[Kind, Job]], live: Path | None, workshop: Path, is_alone: bool
) -> tuple[Path | None, Declared, list[Fact]]:
    """Each source loads into a copy of the last good file, so that a failure leaves nothing."""
    built, declared, loaded = None, Declared(), []
    for place, (kind, job) in enumerate(jobs):
        if not kind.load or (kind.read and not live):
            continue
        with _reported(job.summary, is_alone):
            if not live:
                raise ConfigError(_NEVER_WRITES)
            copy = workshop / str(place) / live.name  # DuckDB names the database after its file
            copy.parent.mkdir()
            if (built or live).exists():
                shutil.copyfile(built or live, copy)
            marks = [data.mark(job)] if kind is data.KIND else []
            added = kind.load(job, copy)
            loaded += marks
            declared.keys |= added.keys
            declared.references += added.references
            declared.copies |= added.copies
            if copy.exists():
                if built:
                    built.unlink()
                built = copy
    return built, declared, loaded


def _read(jobs: list[tuple[Kind, Job]], is_alone: bool) -> None:
    for kind, job in jobs:
        if kind.read:
            with _reported(job.summary, is_alone):
                kind.read(job)


@contextmanager
def _reported(summary: Summary, is_alone: bool) -> Iterator[None]:
    try:
        yield
    except StewardError as error:
        if is_alone:
            raise
        # Such as a package.json beside the code.
        (summary.warnings if isinstance(error, NotATable) else summary.errors).append(str(error))


def _own_file(project: Project) -> Path | None:
    own = duckdb_path(WarehouseSettings(), project.root)
    return own if duckdb_path(project.settings.warehouse, project.root) == own else None


def _adjust(project: Project, **changes: object) -> None:
    """For this ingest only, and before its gateway opens."""
    warehouse = project.settings.warehouse.model_copy(update=changes)
    project.settings = project.settings.model_copy(update={"warehouse": warehouse})


@contextmanager
def _alone(project: Project) -> Iterator[Path]:
    """Keeps other ingests out, and yields an empty folder beside the data."""
    workshop = project.private_folder / "ingest"
    try:
        project.private_folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(project.private_folder / "ingest.lock", blocking=False):
            shutil.rmtree(workshop, ignore_errors=True)  # left by one that was killed
            workshop.mkdir()
            try:
                yield workshop
            finally:
                shutil.rmtree(workshop, ignore_errors=True)
    except Timeout:
        raise StewardError("Another ingest is running in this project. Wait for it.") from None
    except OSError as error:
        raise StewardError(
            f"Cannot write {error.filename or project.root}: {error.strerror}. "
            "Check its permissions and the free disk space."
        ) from None
