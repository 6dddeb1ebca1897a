"""Query history that was exported to a file."""

from pathlib import Path

from steward.bot.service.sources import Job, Kind, code
from steward.knowledge_ingest.sql.exports import looks_like_history, read_export
from steward.knowledge_ingest.sql.trust import ranked
from steward.warehouse.activity import PastQuery


def read(job: Job) -> None:
    def queries(path: Path) -> list[PastQuery]:
        if path.suffix.lower() not in (*code.SUFFIXES, ".txt", ".log"):
            return read_export(path, job.project.private_folder / "ingest")
        return [PastQuery(sql) for _, sql in code.script(job, path)]

    settings = job.project.settings.ingest
    past = [query for found in code.each_file(job, queries) for query in found]
    statements = ranked(past, settings.trusted_users)
    job.summary.counts["queries"] = sum(query.runs for query in past)
    if len(statements) > settings.max_queries:
        job.summary.warnings.append(
            f"{job.root} holds {len(statements):,} different statements. Only the "
            f"{settings.max_queries:,} most trusted were read (ingest.max_queries)."
        )
    code.record(job, statements[: settings.max_queries])


KIND = Kind("history", order=30, claims=looks_like_history, read=read)
