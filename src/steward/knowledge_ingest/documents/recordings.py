"""A recording as what was shown and what was said, in stretches that are cited by their start."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import file_digest, sha256
from pathlib import Path

from steward.catalog.documents import Passage
from steward.catalog.words import has_han
from steward.core.errors import ConfigError
from steward.core.extras import needs_extra
from steward.core.settings.documents import DocumentsSettings
from steward.knowledge_ingest.documents import transcripts
from steward.knowledge_ingest.documents.files import file_errors, read_bytes, read_text
from steward.knowledge_ingest.documents.lines import unwrapped
from steward.knowledge_ingest.documents.passages import Content, Offered
from steward.knowledge_ingest.documents.transcripts import SENTENCE_ENDS, Timed

SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".mp3", ".m4a", ".wav", ".flac", ".ogg")
MAX_GIGABYTES = 4
STRETCH_SECONDS = 20  # after which the next sentence starts a new passage
SLIDE_LAG_SECONDS = 1  # by which a new slide may be noticed late
_TRANSCRIPT_ENDING = r"(?i:(\.[a-z]{2}(-\w+)?|\.transcript)?\.(vtt|srt))"


def offered_recording(path: Path, origin: str, settings: DocumentsSettings) -> Offered:
    """`path` may also be a transcript alone."""
    return Offered(origin, partial(_digest, path, settings), partial(_content, path, settings))


def transcript_of(path: Path) -> Path | None:
    """talk.mp4 goes with talk.vtt, or else with talk.en.vtt."""
    if path.suffix.lower() in transcripts.SUFFIXES:
        return path
    named = re.compile(re.escape(path.stem) + _TRANSCRIPT_ENDING)
    found = sorted(other for other in path.parent.iterdir() if named.fullmatch(other.name))
    return min(found, key=lambda other: len(other.name), default=None)


def aligned(slides: Sequence[Timed], speech: Sequence[Timed]) -> Iterator[Passage]:
    """A sentence stays whole, under the slide that was up when it began."""
    events = [(slide.second - SLIDE_LAG_SECONDS, False, slide) for slide in slides]
    events += [(said.second, True, said) for said in _sentences(speech)]
    place = Passage("", second=-STRETCH_SECONDS)
    for _, is_speech, (second, text) in sorted(events):
        if not is_speech:
            lines = list(unwrapped(text.splitlines()))
            place = Passage("", lines[0] if lines else "", second=int(second))
            text = "\n".join(lines[1:] or lines)
        elif second - (place.second or 0) >= STRETCH_SECONDS:
            place = place._replace(second=int(second))
        yield place._replace(text=text)


def _sentences(speech: Sequence[Timed]) -> list[Timed]:
    found: list[Timed] = []
    for second, text in ((second, text.strip()) for second, text in speech if text.strip()):
        last = found[-1] if found else None
        is_near = last and second - last.second < STRETCH_SECONDS
        if last and is_near and not last.text.endswith(SENTENCE_ENDS):
            found[-1] = Timed(last.second, last.text + ("" if has_han(text[0]) else " ") + text)
        else:
            found.append(Timed(second, text))
    return found


def _digest(path: Path, settings: DocumentsSettings) -> str:
    with file_errors(), path.open("rb") as file:
        if path.stat().st_size > MAX_GIGABYTES * 10**9:
            raise ConfigError(f"it is larger than {MAX_GIGABYTES} GB. Split it.")
        media = file_digest(file, "sha256").digest()
    words = read_bytes(found) if (found := transcript_of(path)) else settings.speech_model.encode()
    return sha256(media + words + settings.slide_languages.encode()).hexdigest()


def _content(path: Path, settings: DocumentsSettings) -> Content:
    transcript = transcript_of(path)
    speech = transcripts.read_transcript(read_text(transcript)) if transcript else None
    slides: list[Timed] = []
    if transcript != path:
        with needs_extra("recordings", "reading a recording"):
            from steward.knowledge_ingest.documents import media

            slides = media.slides(path, settings.slide_languages)
            speech = speech or media.speech(path, settings.speech_model)
    return Content(path.name, aligned(slides, speech or ()))
