"""Says where a text stays, because it is in something that an erasure must not change."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from steward.audit.tables import records
from steward.bot.service.erasure.administration import proposals
from steward.bot.service.erasure.plan import Plan
from steward.bot.service.project import Project
from steward.catalog import tables as catalog
from steward.catalog.merge import ANNOTATIONS
from steward.policy import tables as policy

LARGEST_SEARCHED = 20_000_000  # bytes; a larger file is the warehouse's data
MOST_NAMED = 10
_TEXT_SUFFIXES = {
    ".yaml",
    ".yml",
    ".json",
    ".jsonl",
    ".csv",
    ".tsv",
    ".md",
    ".html",
    ".txt",
    ".sql",
}
_KEPT: dict[str, sa.Executable] = {
    "the policy or its history, which reviews and rollbacks need": sa.union_all(
        sa.select(policy.versions.c.text), sa.select(proposals.c.text)
    ),
    "a version of the catalog's files": sa.select(catalog.written.c.body).where(
        catalog.written.c.file != ANNOTATIONS
    ),
    "the warehouse's values. Remove it there, then run `steward ingest`": sa.select(
        catalog.values.c.value
    ),
    "the ids and facts of audit records, which the chain covers": sa.select(
        records.c.subject, records.c.facts
    ),
}


def project_files(root: Path) -> list[Path]:
    """The text files in the project's folder, without those in hidden folders."""
    found = []
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not name.startswith(".")]
        found += [Path(folder, name) for name in names]
    return sorted(path for path in found if path.suffix.lower() in _TEXT_SUFFIXES)


def note_leftovers(project: Project, plan: Plan, files: Sequence[Path]) -> None:
    for place, query in _KEPT.items():
        with project.state.connect() as connection:
            streaming = connection.execution_options(yield_per=1000)
            with streaming.execute(query) as rows:
                if any(plan.target.is_in(tuple(row)) for row in rows):
                    plan.notes.append(f"The text stays in {place}.")
    names = [str(path.relative_to(project.root)) for path in _files_with_text(plan, files)]
    if names:
        if len(names) > MOST_NAMED:
            names[MOST_NAMED:] = [f"and {len(names) - MOST_NAMED:,} more"]
        plan.notes.append(f"The text stays in files that are yours to edit: {', '.join(names)}.")


def _files_with_text(plan: Plan, files: Sequence[Path]) -> Iterator[Path]:
    for path in files:
        with suppress(OSError):
            if path in plan.files:
                content = plan.files[path] or b""
            elif path.is_file() and path.stat().st_size <= LARGEST_SEARCHED:
                content = path.read_bytes()
            else:
                continue
            if plan.target.is_in(content.decode(errors="replace")):
                yield path
