"""What an erasure was asked to reach, and how stored text is compared with it."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic import BaseModel

from steward.bot.service.erasure.people import Person
from steward.core.errors import ConfigError

ERASED = "[erased]"

_JSON_ESCAPES = re.compile(r"(?:\\+u[0-9a-fA-F]{4})+")
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_APOSTROPHES = re.compile("['\u2018\u2019]+")
_QUOTES = re.compile('["\u201c\u201d]+')


@dataclass(frozen=True)
class Target:
    """Every field that is set must match."""

    person: Person | None = None
    text: str | None = None
    answer: str | None = None
    record: int | None = None
    since: datetime | None = None  # included
    before: datetime | None = None  # left out

    def __post_init__(self) -> None:
        if self.text is not None and not self._wanted:
            raise ConfigError("The text to erase is empty. Give the words to look for.")
        if self.answer is not None and not self.answer.isprintable():
            raise ConfigError(f"{self.answer[:40]!r} is not an answer's id.")

    @property
    def is_period_only(self) -> bool:
        return not (self.person or self.text or self.answer or self.record)

    @property
    def is_text_only(self) -> bool:
        """Whether the text is to go wherever it is, whoever wrote it and whenever."""
        narrowing = (self.person, self.answer, self.record, self.since, self.before)
        return bool(self.text) and not any(narrowing)

    def covers(self, author: str, at: datetime | None, words: object, answer: str = "") -> bool:
        """Whether a stored item is itself asked for. One with no time lies in no period."""
        if self.record or (self.answer and answer != self.answer):
            return False
        if self.person and author not in self.person:
            return False
        return self.is_in_period(at) and self.is_in(words)

    def is_in_period(self, at: datetime | None) -> bool:
        if at is None:
            return not (self.since or self.before)
        return not (self.since and at < self.since) and not (self.before and at >= self.before)

    def is_in(self, words: object) -> bool:
        """Whether any string inside `words` holds the text. True if no text was given."""
        if self.text is None:
            return True
        return any(self._wanted in form for text in strings_in(words) for form in _forms(text))

    @cached_property
    def _wanted(self) -> str:
        return normalized(self.text or "")


def normalized(text: str) -> str:
    """Equal for spellings that differ in case, width, spacing, or how SQL escapes a quote."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = _QUOTES.sub('"', _APOSTROPHES.sub("'", text.replace("\\", "")))
    return " ".join(text.casefold().split())


def has_phrase(words: object, phrase: str) -> bool:
    """Whether any string inside `words` holds the phrase, and not as a part of a longer word."""
    wanted = normalized(phrase)
    pattern = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])")
    forms = (form for text in strings_in(words) for form in _forms(text))
    return bool(wanted) and any(pattern.search(form) for form in forms)


def strings_in(value: object) -> Iterator[str]:
    """The strings inside a model or a JSON value, without the names of its fields."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, BaseModel):
        for name in type(value).model_fields:
            yield from strings_in(getattr(value, name))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if key != "$schema":  # every chart names Vega, which is also a surname
                yield from strings_in(item)
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from strings_in(item)


def _forms(text: str) -> Iterator[str]:
    """A prompt holds JSON and a report holds HTML, so their escapes are undone too."""
    yield normalized(text)
    if "\\" in text or "&" in text:
        decoded = _JSON_ESCAPES.sub(_decoded, html.unescape(text))
        yield normalized(decoded)
        yield normalized(_ESCAPED_SPACE.sub(" ", decoded))


def _decoded(escapes: re.Match[str]) -> str:
    digits = re.sub(r"\\+u", "", escapes[0])
    return bytes.fromhex(digits).decode("utf-16-be", errors="replace")
