"""Finds a phrase such as "7-day moving average" in a message."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from steward.agent.language import LANGUAGES, meanings
from steward.agent.parse.message import Message
from steward.agent.parse.numbers import one_of, spelt_number, whole
from steward.agent.tasks.periods import Span
from steward.catalog.words import HAN
from steward.core.documents import parse_yaml, read_text

Kind = Literal["moving_average", "rolling", "trailing", "average_per"]
_LETTER = rf"[^\W{HAN}]"


class Phrase(NamedTuple):
    kind: Kind
    span: Span | None
    pieces: tuple[tuple[int, int], ...]  # its characters, on either side of any subject within it
    is_beside: bool
    text: str


def phrase_in(message: Message) -> Phrase | None:
    """Returns the first such phrase that no reader has taken and no catalog name holds."""
    for kind in get_args(Kind):
        for pattern in _patterns(kind):
            for found in pattern.finditer(message.text):
                parts = found.groupdict()
                pieces: tuple[tuple[int, int], ...] = (found.span(),)
                if parts.get("subject"):
                    opening, closing = found.span("subject")
                    pieces = (found.start(), opening), (closing, found.end())
                if all(_is_free(message, *piece) for piece in pieces):
                    return Phrase(kind, _span(parts), pieces, bool(parts.get("beside")), found[0])
    return None


def _span(parts: dict[str, Any]) -> Span | None:
    if parts.get("each"):
        return Span(unit=_adjectives()[parts["each"].lower()])
    count = whole(parts["count"]) if parts.get("count") else 1
    if not (parts.get("unit") and count):
        return None
    return Span(unit=meanings("units")[parts["unit"].lower()], count=count)


def _is_free(message: Message, start: int, end: int) -> bool:
    words = message.text[start:end].strip()
    if message.part(start, end).written() != words:
        return False
    for token in message.tokens().of_kind("name", "value"):
        overlaps = token.start < end and start < token.end
        if overlaps and (token.start < start or token.end > end or token.text == words):
            return False
    return True


@cache
def _files() -> list[dict[str, Any]]:
    paths = (Path(__file__).with_name(f"{language}.patterns.yaml") for language in LANGUAGES)
    return [parse_yaml(read_text(path), str(path)) for path in paths]


@cache
def _adjectives() -> dict[str, Any]:
    return {word: unit for file in _files() for unit, word in file["each"].items()}


@cache
def _patterns(kind: Kind) -> list[re.Pattern[str]]:
    unit = f"(?P<unit>{one_of(meanings('units'))})"
    parts = {
        "length": rf"(?P<count>\d{{1,4}}|{spelt_number()})[\s-]*个?{unit}",
        "unit": unit,
        "each": f"(?P<each>{one_of(_adjectives())})",
    }
    edge = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    written = (text.replace(" ", r"(?:[\s-]+)") for file in _files() for text in file[kind])
    return [re.compile(edge + text.format(**parts) + edge, re.IGNORECASE) for text in written]
