"""The kinds of source that `steward ingest` reads. Each module here that has a `KIND` is one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from steward.bot.service.project import Project
from steward.core.settings.ingest import Source
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.losses import Dropped
from steward.knowledge_ingest.store import Facts
from steward.knowledge_ingest.workbench import Workbench

LAST_OF_CATALOG = 49  # kinds of a higher order add nothing to the catalog


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        """With a total, a bar is drawn."""


@dataclass
class Summary:
    """What came of one kind of file in one source."""

    kind: str
    source: str
    counts: dict[str, int] = field(default_factory=dict)  # such as {"documents added": 2}
    notes: list[str] = field(default_factory=list)  # what a person may want to do next
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # each names a file that could not be read


@dataclass(frozen=True)
class Job:
    project: Project
    source: Source  # its options
    root: Path  # the file or folder that was named
    paths: tuple[Path, ...]  # what this kind claimed there
    progress: Progress
    summary: Summary  # for the reader to fill in
    # For `load` to fill in: why its result is not to be used unless a person confirms it.
    doubts: list[str] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)  # for `load` too


@dataclass(frozen=True)
class Kind:
    """A `StewardError` from `load` or `read` is reported, and the other sources go on."""

    name: str
    order: int  # the lowest is asked first whether a path is its own, and is read first
    claims: Callable[[Path], bool]  # a quick look at a file or folder; a folder is claimed whole
    read: Callable[[Job], None] | None = None  # after the warehouse has been scouted
    # Before it: adds tables to the given DuckDB file. Only where the project keeps its own data.
    load: Callable[[Job, Path], Declared] | None = None
    scheme: str = ""  # it also reads sources that are no path, written as scheme:name


def workbench(project: Project, progress: Progress) -> Workbench:
    # DuckDB spreads one query over the cores. A server keeps a connection free for others.
    workers = 1 if project.dialect == "duckdb" else project.settings.warehouse.pool_size - 1
    return Workbench(
        project.gateway,
        project.catalogs,
        project.policies,
        project.catalog_folder,
        Facts(project.state),
        project.pii,
        project.key("mask"),
        project.settings.ingest,
        max(workers, 1),
        progress,
    )
