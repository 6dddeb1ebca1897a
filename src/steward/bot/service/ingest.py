"""Builds a project's knowledge: loads data files, scouts the warehouse, reads other sources."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from steward.bot.service.decisions import active_state
from steward.bot.service.drift import fault_warnings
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
from steward.bot.service.unfinished_init import mark_init_finished, read_unfinished_init
from steward.catalog.search.table_items import TableSource
from steward.core.errors import ConfigError, StewardError
from steward.core.settings.ingest import Source
from steward.core.settings.warehouse import WarehouseSettings
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.store import NotATable
from steward.knowledge_ingest.files.swap import Swap
from steward.knowledge_ingest.generated import with_known
from steward.knowledge_ingest.listing import copied_views, last_listed
from steward.knowledge_ingest.store import Fact, Facts
from steward.knowledge_ingest.update import Changes, Update
from steward.policy.admin.cleared_tags import cleared_tag_warnings
from steward.policy.admin.decisions import waiting
from steward.warehouse.dialects import duckdb_path

__all__ = ["Ingested", "Progress", "forget", "ingest", "quiet", "undo"]

LOCAL_SCAN_SECONDS = 3600  # a scan of a local file costs nobody else anything
_NEVER_WRITES = (
    "This project reads a warehouse, which Steward never writes to. Load the files there, then "
    "run `steward ingest` with no source."
)
_NO_DATA = "The project has no tables yet. Start from data files or a warehouse, then add this."
_RERUN = "`steward init` was stopped before this project had any table. Run it again."
_UNCONFIRMED = (
    "Nothing was loaded from {source}. Export it again, or, if it is right as it is, run the same "
    "command with --confirm."
)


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
    confirmed: bool = False,
    for_init: bool = False,
) -> Ingested:
    """With no source, reads the warehouse and the sources in the settings.

    A source that fails changes nothing. If it is the only one, its error is raised. Data that
    looks cut, or that loses much of a table, fails unless it is `confirmed`.
    """
    source = Source(path=str(source)) if isinstance(source, Path) else source
    with _ingesting(root, progress) as (project, workshop, swap):
        found, version = Ingested(), project.catalogs.current().version
        jobs = _plan(project, source, progress, found)
        is_alone = source is not None and len(jobs) == 1
        live, facts = swap.live if swap else None, Facts(project.state)
        if source is None and live and live.exists() and not everything:
            jobs = [(k, job) for k, job in jobs if k is not data.KIND or not data.is_loaded(job)]
        built, declared, loaded = _load(jobs, live, workshop, is_alone, confirmed)
        if live and not (built or live.exists()):
            is_unfinished = read_unfinished_init(root) and not for_init
            raise ConfigError("\n".join(found.errors) or (_RERUN if is_unfinished else _NO_DATA))
        listed = None if swap and swap.stopped_before_swap else last_listed(facts)
        update, declared = _start(project, swap, built, declared, progress)
        is_due = not project.catalogs.current().version or bool(swap and swap.is_unfinished)
        warehouse = Summary("warehouse", project.dialect)
        with _reported(warehouse, is_alone=bool(source or is_due or not jobs)):
            if source is None or is_due:
                with _blaming([job for kind, job in jobs if kind.load and built], version):
                    update.scout(declared, everything=everything)
        _read([pair for pair in jobs if pair[0].order <= LAST_OF_CATALOG], is_alone)
        if warehouse.errors:
            found.sources.append(warehouse)
        else:
            update.add_sql()
        update.recheck()
        if built and swap:
            if last_listed(facts) == listed:  # a bad file loaded twice must not push out the good
                swap.forget_live_file()
            _put_in_place(project, swap, built)
            facts.put(loaded)
        _read([pair for pair in jobs if pair[0].order > LAST_OF_CATALOG], is_alone)
        _ended(project, update, found, progress)
        found.warnings = (*cleared_tag_warnings(project.policies, version), *found.warnings)
    if not for_init:
        mark_init_finished(root)  # so that a later `init` never takes this for one to redo
    return found


def undo(root: Path, progress: Progress = quiet, *, redo: bool = False) -> Ingested:
    """Brings back the tables as they were before the last load, or with `redo` the last undo.

    They are scouted like any new data, so the catalog moves on and keeps every PII tag.
    """
    with _ingesting(root, progress) as (project, _, swap):
        if swap is None:
            raise ConfigError(
                "This project reads a warehouse, which Steward never writes to, so there is no "
                "load to undo."
            )
        if redo:
            kept, declared = swap.before_last_undo()
        elif swap.load_was_stopped:  # it is the last load, and has changed only the catalog
            kept, declared = None, Declared()
        else:
            kept, declared = swap.before_last_load()
        update, declared = _start(project, swap, kept, declared, progress, is_undo=not redo)
        update.scout(declared)
        update.recheck()
        if kept:
            _put_in_place(project, swap, kept)
        return _ended(project, update, Ingested(), progress)


def forget(root: Path, path: Path, progress: Progress = quiet) -> Ingested:
    """Takes out what a source of SQL said. The PII tags that followed it stay."""
    with _ingesting(root, progress) as (project, _, swap):
        update, declared = _start(project, swap, None, Declared(), progress)
        if not code.forget(project, path):
            raise ConfigError(f"No SQL or query history was ingested from {path}.")
        if swap and swap.is_unfinished:
            update.scout(declared)
        update.add_sql()
        update.recheck()
        return _ended(project, update, Ingested(), progress)


@contextmanager
def _ingesting(root: Path, progress: Progress) -> Iterator[tuple[Project, Path, Swap | None]]:
    """Yields the project, an empty folder to work in, and the swap if it has its own data file.

    If the work fails, the catalog is brought back in step with the live file.
    """
    with _opened(root) as project, _alone(project) as workshop:
        live = _own_file(project)
        swap = Swap(live, workshop) if live else None
        if swap:
            swap.settle()  # if the last load was killed just after its swap
        try:
            yield project, workshop, swap
        except StewardError:
            if swap and swap.is_unfinished and swap.live.exists():
                _repair(root, swap, progress)
            raise
        if swap:
            swap.end()


@contextmanager
def _opened(root: Path) -> Iterator[Project]:
    with Project(root) as project:
        if project.dialect == "duckdb":
            _adjust(project, timeout_seconds=LOCAL_SCAN_SECONDS)
        yield project


def _repair(root: Path, swap: Swap, progress: Progress) -> None:
    """Scouts the live file again. If that fails too, the next ingest tries."""
    with suppress(StewardError), _opened(root) as project:
        update, declared = _start(project, swap, None, Declared(), progress)
        update.scout(declared)
        update.recheck()
        update.finish()
        swap.end()


def _start(
    project: Project,
    swap: Swap | None,
    built: Path | None,
    loaded: Declared,
    progress: Progress,
    *,
    is_undo: bool = False,
) -> tuple[Update, Declared]:
    """Prepares to scout the built file, or else the live one. Returns what is declared of it."""
    declared = swap.declared_before() if swap else Declared()
    if swap and built:
        known = _known_of_live_file(project)
        known.add(declared)
        swap.begin(known, is_undo=is_undo)
        _adjust(project, url=SecretStr(f"duckdb:///{built.absolute()}"))
    declared.add(loaded)
    update = Update(workbench(project, progress))
    if swap and swap.is_unfinished:
        update.report.inputs = ""  # a stopped load may have published since the last report
    return update, declared


def _known_of_live_file(project: Project) -> Declared:
    known = with_known(Declared(), (), project.catalog_folder)
    known.copies = {**dict.fromkeys(known.keys), **copied_views(Facts(project.state))}
    return known


def _put_in_place(project: Project, swap: Swap, built: Path) -> None:
    """Call it after the catalog is published, so that no data is in reach before its tags."""
    project.gateway.close()
    built.replace(swap.live)
    swap.settle()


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
    # First, since the list may be cut short, and only an admin can settle these.
    undecided = waiting(active_state(project)).warnings()
    faults = fault_warnings(project)
    found.warnings = tuple(dict.fromkeys([*undecided, *faults, *found.warnings, *warnings]))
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
    jobs: list[tuple[Kind, Job]], live: Path | None, workshop: Path, is_alone: bool, confirmed: bool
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
            if job.doubts and not confirmed:
                raise ConfigError("\n".join([*job.doubts, _UNCONFIRMED.format(source=job.root)]))
            job.summary.warnings += [f"Confirmed: {doubt}" for doubt in job.doubts]
            loaded += marks
            declared.add(added)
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


@contextmanager
def _blaming(loads: list[Job], version: int) -> Iterator[None]:
    """Where the catalog does not fit what was to be loaded, says which file is the cause."""
    try:
        yield
    except ConfigError as error:
        if not (loads and version):
            raise
        lacks = [
            f"{each.file} has no column '{each.column}', which {each.table} had and the catalog "
            "needs."
            for job in loads
            for each in job.dropped
            if f"'{each.column}' in table {each.table}.".lower() in str(error).lower()
        ]
        sources = ", ".join(dict.fromkeys(str(job.root) for job in loads))
        fix = "Export it again with that column, or change this" if lacks else "The cause is"
        outcome = f"Nothing was loaded from {sources}, so answers still use the old data."
        raise ConfigError(" ".join([*lacks, outcome, f"{fix}: {error}"])) from None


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
