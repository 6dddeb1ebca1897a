"""Slide text by OCR, and speech to text. Both run on this machine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np

from steward.catalog.words import HAN, value_key
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.transcripts import SENTENCE_ENDS, Timed

MAX_HOURS = 4
MAX_KEYFRAMES = 2_000
LOOK_SECONDS = 1
THUMBNAIL = (160, 90)
GRID = (9, 10, 16, 10)  # the thumbnail as 9 by 16 tiles of 10 by 10 points
VISIBLE_STEP = 24  # of 255 greys
CHANGED_TILES = 2
RECENT_LOOKS = 20
RESTLESS = 0.3  # the share of those in which a tile moved
SURE = 60  # Tesseract's confidence in a line, of 100
OCR_SECONDS = 60
_BETWEEN_HAN = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def slides(path: Path, languages: str) -> list[Timed]:
    found: list[Timed] = []
    with _opened(path) as container:
        for count, (second, frame) in enumerate(_keyframes(container), 1):
            if count > MAX_KEYFRAMES:
                raise ConfigError(
                    f"its picture changes over {MAX_KEYFRAMES:,} times. Split it, or ingest its "
                    "sound or its transcript alone."
                )
            text = _read(frame.to_image(), languages)
            if value_key(text) != value_key(found[-1].text if found else ""):
                found.append(Timed(second, text))
    return found


def speech(path: Path, model: str) -> list[Timed]:
    with _opened(path) as container:
        if not container.streams.audio:
            return []
    listener = _listener(model)
    with _opened(path), path.open("rb") as file:
        # Without the filter and with its own text as a prompt, Whisper invents words in silence.
        segments, _ = listener.transcribe(
            file, vad_filter=True, condition_on_previous_text=False, word_timestamps=True
        )
        return [said for segment in segments for said in _by_sentence(segment.words)]


def _by_sentence(words: list[Any]) -> Iterator[Timed]:
    """A segment can span a long silence, and with it a change of slide."""
    ends = [at for at, word in enumerate(words, 1) if word.word.endswith(SENTENCE_ENDS)]
    for start, end in pairwise(sorted({0, *ends, len(words)})):
        yield Timed(float(words[start].start), "".join(word.word for word in words[start:end]))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        # As a stream and with no protocol, so that a playlist in disguise can open nothing else.
        with (
            path.open("rb") as file,
            av.open(file, options={"protocol_whitelist": "none"}) as found,
        ):
            if (getattr(found, "duration", 0) or 0) > MAX_HOURS * 3600 * av.time_base:
                raise ConfigError(f"it is longer than {MAX_HOURS} hours. Split it.")
            yield found
    except av.FFmpegError as error:
        raise ConfigError(f"it is not a readable recording ({error.strerror}).") from None


def _keyframes(container: Any) -> Iterator[tuple[float, Any]]:
    """Each picture that is new, once it holds still. What keeps moving, such as a face, is not."""
    if not container.streams.video:
        return
    stream = container.streams.video[0]
    stream.thread_type = "AUTO"
    kept, restless = None, np.zeros(GRID[::2])
    looks: Iterator[Any] = chain(_looks(container.decode(stream)), [None])
    for (second, frame, small), after in pairwise(looks):
        moving = _changed(small, after[2] if after else small)
        new = _changed(small if kept is None else kept, small) & ~moving & (restless < RESTLESS)
        if kept is None or new.sum() >= CHANGED_TILES:
            kept = small
            yield second, frame
        restless += (moving - restless) / RECENT_LOOKS


def _looks(frames: Iterator[Any]) -> Iterator[Any]:
    """The time, the frame and its thumbnail."""
    due = 0.0
    for frame in frames:
        if (second := frame.time or 0) >= due:
            due = second + LOOK_SECONDS
            small = frame.reformat(*THUMBNAIL, "gray", interpolation="AREA").to_ndarray()
            yield second, frame, small.astype(np.int16)


def _changed(one: Any, other: Any) -> Any:
    return (abs(one - other) > VISIBLE_STEP).reshape(GRID).any(axis=(1, 3))


def _read(image: Any, languages: str) -> str:
    import pytesseract  # type: ignore[import-untyped]

    try:
        data = pytesseract.image_to_data(image, languages, output_type="dict", timeout=OCR_SECONDS)
    except pytesseract.TesseractNotFoundError:
        raise ConfigError("slide text needs the program tesseract. Install it.") from None
    except RuntimeError:
        raise ConfigError(
            f"Tesseract failed. Check that it has documents.slide_languages ({languages})."
        ) from None
    lines: dict[tuple[int, ...], list[tuple[str, float]]] = {}
    for at, word in enumerate(data.get("text", ())):
        if str(word).strip():
            line = tuple(data[name][at] for name in ("block_num", "par_num", "line_num"))
            lines.setdefault(line, []).append((str(word), data["conf"][at]))
    # A line goes whole or not at all: dropping one word, such as "not", would change its meaning.
    sure = (line for line in lines.values() if np.mean([conf for _, conf in line]) >= SURE)
    texts = (_BETWEEN_HAN.sub("", " ".join(word for word, _ in line)) for line in sure)
    return "\n".join(text for text in texts if len(text) > 1)  # a lone sign is from a picture


@cache
def _listener(model: str) -> Any:
    from faster_whisper import WhisperModel  # type: ignore[import-untyped]

    try:
        return WhisperModel(model, device="cpu", compute_type="int8")
    except Exception:  # the hub's client and the runtime each have their own errors
        raise ConfigError(
            f"the speech model '{model}' cannot be loaded. Set documents.speech_model to a "
            "model's folder, or put a .vtt or .srt transcript beside the recording."
        ) from None
