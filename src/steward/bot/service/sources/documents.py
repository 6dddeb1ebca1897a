"""Markdown, text, HTML, PDF and Word, also in a ZIP archive, and Slack exports."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from steward.bot.service.sources import Job, Kind, recordings
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents import files, slack
from steward.knowledge_ingest.documents.passages import Offered


def claims(path: Path) -> bool:
    if path.is_dir():
        return slack.is_export(path)
    if path.suffix.lower() != ".zip":
        return path.suffix.lower() in files.SUFFIXES
    with suppress(ConfigError), files.file_errors(), zipfile.ZipFile(path) as archive:
        return bool(_export_in(archive) or files.archived_files(archive))
    return False


def read(job: Job) -> None:
    from steward.bot.service.sources.shelving import Shelving

    shelving = Shelving(job)
    for done, path in enumerate(job.paths):
        job.progress(f"Reading {path.name}", done, len(job.paths))
        with shelving.reporting(origin := shelving.origin(path)):
            for offered in _offered(path, origin):
                shelving.take(offered)
    shelving.drop_missing(lambda origin: not recordings.is_named_so(origin))
    shelving.finish()


def _offered(path: Path, origin: str) -> Iterator[Offered]:
    """Each must be read before the next is asked for, while its archive is open."""
    if path.is_dir():
        yield from slack.offered_channels(path, origin)
    elif path.suffix.lower() != ".zip":
        yield files.offered_file(path, origin)
    else:
        with files.file_errors(), zipfile.ZipFile(path) as archive:
            if export := _export_in(archive):
                yield from slack.offered_channels(export, origin)
                return
            for name in files.archived_files(archive):
                yield files.offered_file(zipfile.Path(archive, name), f"{origin}/{name}")


def _export_in(archive: zipfile.ZipFile) -> zipfile.Path | None:
    """Someone may have unpacked it and zipped the folder."""
    root = zipfile.Path(archive)
    return next(filter(slack.is_export, [root, *(p for p in root.iterdir() if p.is_dir())]), None)


KIND = Kind("documents", order=50, claims=claims, read=read)
