"""Reads a request that wraps a topic in fixed words, such as "what does churn mean"."""

from collections.abc import Collection
from typing import Annotated

from pydantic import StringConstraints

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.segments import QUOTES
from steward.catalog.words import fold

CUES = Cues(__file__)
SLOT = "#"  # in a cue, where the topic stands
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000)]


def topic_in(text: str, frames: Collection[Phrase]) -> str | None:
    """Returns the topic as typed, if the rest of the text is one of these frames.

    The longest frame wins. One with no slot must be the whole text, and has an empty topic.
    """
    return _inside(without(text, CUES["courtesy"]), frames)


def without(text: str, frames: Collection[Phrase]) -> str:
    """Returns the text with these frames taken off it, as often as they fit."""
    while inner := _inside(text, frames):
        text = inner
    return text


def _inside(text: str, frames: Collection[Phrase]) -> str | None:
    atoms = list(ATOM.finditer(text))
    words = tuple(fold(atom[0]) for atom in atoms)
    if not words:
        return None
    likely = [
        each for each in frames if each[0] in (SLOT, words[0]) and each[-1] in (SLOT, words[-1])
    ]
    for frame in sorted(likely, key=lambda frame: (-len(frame), frame)):
        if SLOT not in frame:
            if words == frame:
                return ""
            continue
        before, after = frame[: frame.index(SLOT)], frame[frame.index(SLOT) + 1 :]
        end = len(words) - len(after)
        if len(before) < end and words[: len(before)] == before and words[end:] == after:
            first = atoms[len(before) - 1].end() if before else 0
            last = atoms[end].start() if after else len(text)
            if topic := text[first:last].strip(QUOTES + " ,:?.!。"):
                return topic
    return None
