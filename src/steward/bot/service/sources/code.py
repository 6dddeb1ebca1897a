"""Pipeline SQL, and what other sources of SQL share with it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import sqlglot
from sqlglot import exp

from steward.bot.service.project import Project
from steward.bot.service.sources import Job, Kind, workbench
from steward.core.documents import read_text
from steward.core.errors import ConfigError
from steward.knowledge_ingest.listing import remember_sql
from steward.knowledge_ingest.sql.known import find_table
from steward.knowledge_ingest.sql.reading import Statement
from steward.knowledge_ingest.sql.scripts import split_script
from steward.knowledge_ingest.sql.trust import JOB, trust_of
from steward.knowledge_ingest.store import Facts
from steward.warehouse.activity import PastQuery

SUFFIXES = (".sql", ".hql", ".ddl")
LARGEST_SCRIPT = 20_000_000
_WRITES = re.compile(r"^\s*(create|insert|merge|update)\b", re.IGNORECASE | re.MULTILINE)
T = TypeVar("T")


def read(job: Job) -> None:
    called = job.project.catalogs.current().tables_called

    def statements(path: Path) -> list[Statement]:
        parts, found = script(job, path), []
        table = find_table(exp.table_(path.stem), called, path.parent.name)
        for line, sql in parts:
            defines = table if len(parts) == 1 else None
            query = PastQuery(sql, label=os.path.relpath(path.parent, job.root.parent))
            trust = JOB if defines or _WRITES.search(sql) else trust_of(query, ())
            found.append(Statement(sql, f"{path}, line {line}", defines, "", 1, trust, True))
        return found

    record(job, [each for found in each_file(job, statements) for each in found], summaries=True)


def record_definitions(job: Job, queries: Mapping[str, str], dialect: str | None = None) -> None:
    """For another kind of source that knows each table's query. Names are the catalog's."""
    catalog = job.project.catalogs.current()
    tables = {name: table for name in queries if (table := catalog.table(name))}
    statements = [Statement(queries[n], n, table, table.path[-2]) for n, table in tables.items()]
    record(job, statements, dialect, summaries=True)


def record(
    job: Job,
    statements: Sequence[Statement],
    dialect: str | None = None,
    *,
    summaries: bool = False,
) -> None:
    """Replaces what the source said before. The catalog takes it in when the ingest ends."""
    project, summary = job.project, job.summary
    if summary.errors and not statements:
        return
    bench = workbench(project, job.progress)
    name = f"{summary.kind} {_place(project, job.root)}"
    bench.facts.drop("sql", [n for n in bench.facts.marks("sql") if n.startswith(f"{name}/")])
    catalog = project.catalogs.current()
    dialect = dialect or _dialect(job)
    found = remember_sql(bench, name, statements, lambda: catalog.tables_called, dialect)
    counts = {
        "statements read": found.statements,
        "tables traced": len(found.derivations),
        "tables used": len(found.uses),
        "hints": len({hint for use in found.uses.values() for hint in use.hints}),
    }
    if summaries and project.settings.model.name:
        from steward.core.model import ModelClient
        from steward.knowledge_ingest.sql.summaries import summarise

        model = ModelClient(project.settings.model, project.state)
        counts["summaries"] = summarise(bench, model, found.derivations, summary.warnings)
    summary.counts |= {what: count for what, count in counts.items() if count}
    if found.unread:
        summary.warnings.append(
            f"{len(found.unread):,} statement(s) in {job.root} could not be read as {dialect} SQL, "
            f"so no PII tag follows them: {'; '.join(found.unread[:5])}. If the dialect is "
            "another, pass --dialect."
        )
    elif not (found.derivations or found.uses):
        summary.warnings.append(f"No SQL in {job.root} names a table of the catalog.")


def forget(project: Project, path: Path) -> int:
    """Drops what was read from the SQL at or under the path. Returns how many sources that was."""
    facts, place = Facts(project.state), _place(project, path)
    names = [n for n in facts.marks("sql") if f"{n.partition(' ')[2]}/".startswith(f"{place}/")]
    facts.drop("sql", names)
    return len(names)


def each_file(job: Job, read_one: Callable[[Path], T]) -> Iterator[T]:
    """A file that cannot be read is reported. If it is the whole source, that fails."""
    _dialect(job)
    for done, path in enumerate(job.paths):
        job.progress(f"Reading {path.name}", done, len(job.paths))
        try:
            yield read_one(path)
        except ConfigError as error:
            if path == job.root:
                raise
            job.summary.errors.append(str(error))


def script(job: Job, path: Path) -> list[tuple[int, str]]:
    if path.exists() and path.stat().st_size > LARGEST_SCRIPT:
        raise ConfigError(
            f"{path} is over {LARGEST_SCRIPT // 10**6} MB. Split it, or move it away."
        )
    return list(split_script(read_text(path), _dialect(job), path))


def _dialect(job: Job) -> str:
    name = (job.source.dialect or job.project.dialect).lower().replace("postgresql", "postgres")
    try:
        sqlglot.Dialect.get_or_raise(name)
    except ValueError as error:
        raise ConfigError(f"{job.root}: {error}") from None
    return name


def _place(project: Project, path: Path) -> str:
    """The same wherever the command runs, and after the project's folder has moved."""
    path, root = path.resolve(), project.root.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


KIND = Kind(
    "code",
    order=40,
    claims=lambda path: path.suffix.lower() in SUFFIXES and path.is_file(),
    read=read,
)
