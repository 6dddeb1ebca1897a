"""Data files, which become tables in the project's own DuckDB file."""

from pathlib import Path

from steward.bot.service.sources import Job, Kind
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.build import is_data, load_files
from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark, Spelling
from steward.knowledge_ingest.files.store import Naming
from steward.knowledge_ingest.store import Fact, Facts, digest


def load(job: Job, database: Path) -> Declared:
    dates, decimal = job.source.dates, job.source.decimal
    spelling = Spelling(
        DateOrder(dates) if dates else None,
        DecimalMark(decimal) if decimal else None,
        job.source.years_from,
    )
    naming = Naming(job.source.table, job.source.separate)
    declared, notes = load_files(
        job.root,
        database,
        spelling,
        job.progress,
        job.paths,
        naming=naming,
        doubts=job.doubts,
        dropped=job.dropped,
    )
    job.summary.warnings += notes
    return declared


def mark(job: Job) -> Fact:
    """Stored once the files are loaded."""
    stats = [(path.name, path.stat().st_size, path.stat().st_ctime_ns) for path in job.paths]
    stamp = digest(stats, job.source.dates, job.source.decimal)
    if job.source.years_from:
        stamp = digest(stamp, job.source.years_from)
    if job.source.table:
        stamp = digest(stamp, job.source.table)
    return Fact("run", f"data {digest(str(job.root.resolve()))}", stamp, "")


def is_loaded(job: Job) -> bool:
    now = mark(job)
    return Facts(job.project.state).one("run", now.name) == now


KIND = Kind("data", order=100, claims=is_data, load=load)
