"""Video and sound, and their transcripts."""

from steward.bot.service.sources import Job, Kind
from steward.knowledge_ingest.documents import recordings, transcripts


def is_named_so(name: str) -> bool:
    return name.lower().endswith((*recordings.SUFFIXES, *transcripts.SUFFIXES))


def read(job: Job) -> None:
    from steward.bot.service.sources.shelving import Shelving

    shelving, settings = Shelving(job), job.project.settings.documents
    media = [path for path in job.paths if path.suffix.lower() not in transcripts.SUFFIXES]
    paired = set(map(recordings.transcript_of, media))
    paths = [path for path in job.paths if path not in paired]
    for done, path in enumerate(paths):
        job.progress(f"Reading {path.name}", done, len(paths))
        shelving.take(recordings.offered_recording(path, shelving.origin(path), settings))
    shelving.drop_missing(is_named_so)
    shelving.finish()


KIND = Kind("recordings", 60, lambda path: is_named_so(path.name) and path.is_file(), read=read)
