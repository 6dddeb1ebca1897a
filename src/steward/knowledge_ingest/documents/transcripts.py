"""What is said in a recording, from a WebVTT or SubRip file."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from steward.core.errors import ConfigError

SUFFIXES = (".vtt", ".srt")
SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
_TIMING = re.compile(r"\s*(?:(\d{1,3}):)?(\d\d?):(\d\d)[.,](\d{1,3})\s*-->")
_TAG = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")  # with the speaker's name


class Timed(NamedTuple):
    second: float
    text: str


def read_transcript(text: str) -> list[Timed]:
    if not (cues := sorted(_cues(text), key=lambda cue: cue.second)):
        raise ConfigError("its transcript has no line such as 00:00:01.000 --> 00:00:04.000.")
    return cues


def _cues(text: str) -> Iterator[Timed]:
    before: list[str] = []
    for block in re.split(r"\n\s*\n", text):
        lines = block.splitlines()
        for position, line in enumerate(lines):
            if timing := _TIMING.match(line):
                hours, minutes, seconds, part = timing.groups("0")
                start = int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{part}")
                said = [html.unescape(_TAG.sub("", each)).strip() for each in lines[position + 1 :]]
                # Rolling captions repeat the line before.
                yield Timed(start, " ".join(each for each in said if each not in before))
                before = said
                break
