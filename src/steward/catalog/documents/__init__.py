"""A document as its passages, and how one is named among an answer's sources."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_SOURCE = re.compile(r"document:([0-9]{1,9})")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b[a-z]\.[a-z]\.)\s+|(?<=[。！？；])|\n")


class Passage(NamedTuple):
    text: str  # one paragraph a line
    heading: str = ""  # in a chat, the day
    page: int | None = None
    second: int | None = None  # from the start of a recording
    link: str = ""
    version: str = ""  # of a chat's thread, so that an unchanged one is not fetched again


@dataclass(frozen=True)
class Excerpt:
    """A stored passage."""

    key: str
    document: int
    title: str
    passage: Passage


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def source_name(document: int) -> str:
    """It stands beside the names of tables, and unlike a title it gives nothing away."""
    return f"document:{document}"


def document_id(source: str) -> int | None:
    """None for a table."""
    return int(found[1]) if (found := _SOURCE.fullmatch(source)) else None


def documents_in(sources: Iterable[str]) -> set[int]:
    return {found for name in sources if (found := document_id(name)) is not None}
