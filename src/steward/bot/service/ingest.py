"""Reads a project's warehouse into its catalog, after adding data files if there are any."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError
from steward.core.settings.warehouse import WarehouseSettings
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.generated import index_values, publish, with_known
from steward.knowledge_ingest.scout.survey import Survey, survey
from steward.policy.request import Request, SystemSubject
from steward.warehouse.dialects import duckdb_path

Progress = Callable[[str], None]
AS_WRITTEN = Spelling()
LOCAL_SCAN_SECONDS = 3600  # a scan of a local file costs nobody else anything


@dataclass(frozen=True)
class Ingested:
    rows: dict[str, int | None]  # by table; None for one too large to count
    joins: int
    pii: dict[str, str]  # by table.column
    warnings: tuple[str, ...]


def quiet(_: str) -> None:
    """A `Progress` that reports nothing."""


def ingest(
    root: Path,
    source: Path | None = None,
    progress: Progress = quiet,
    spelling: Spelling = AS_WRITTEN,
) -> Ingested:
    """On any failure the data and the catalog stay as they were."""
    with Project(root) as project, _alone(project) as workshop:
        if project.dialect == "duckdb":
            _adjust(project, timeout_seconds=LOCAL_SCAN_SECONDS)
        if source is None:
            found = _scout(project, Declared(), progress)
        else:
            live = _own_file(project)
            built = workshop / live.name  # DuckDB names the database after its file
            if live.exists():
                shutil.copyfile(live, built)
            declared, notes = load_files(source, built, spelling, progress)
            _adjust(project, url=SecretStr(f"duckdb:///{built.absolute()}"))
            found = _scout(project, declared, progress)
            found = replace(found, notes=(*notes, *found.notes))
            project.gateway.close()
            built.replace(live)  # after the catalog, so that no data is in reach before its tags
        progress("Indexing values")
        index_values(project.catalogs, found)
        pii = {
            f"{table.name}.{column.name}": ", ".join(column.pii)
            for table in project.catalogs.current().tables()
            for column in table.columns
            if column.pii
        }
    return Ingested(found.rows, len(found.catalog.joins), pii, found.notes)


def _scout(project: Project, declared: Declared, progress: Progress) -> Survey:
    progress("Reading the schema")
    schema = project.gateway.read_schema(Request(SystemSubject("ingest")))
    if not schema:
        raise ConfigError(
            "The warehouse shows this login no table. Check the database in warehouse.url, and "
            "grant the login SELECT (docs/warehouses.md)."
        )
    folder, draft = project.catalog_folder, project.catalogs.draft(schema)
    found = survey(
        project.gateway, draft, project.pii, with_known(declared, schema, folder), progress
    )
    if not found.catalog.tables:
        raise StewardError("\n".join(["No table could be read.", *found.notes[:3]]))
    warnings = publish(project.catalogs, folder, schema, found)
    return replace(found, notes=(*found.notes, *warnings))


def _own_file(project: Project) -> Path:
    own = duckdb_path(WarehouseSettings(), project.root)
    if own is None or duckdb_path(project.settings.warehouse, project.root) != own:
        raise ConfigError(
            "This project reads a warehouse, which Steward never writes to. Load the files there, "
            "then run `steward ingest` with no source."
        )
    return own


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
