"""A question from which an analysis takes its own words. What is left keeps its positions."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from steward.agent.parse.parser import Parser
from steward.catalog.words import WORD, fold, identifier_key, name_key
from steward.core.documents import parse_yaml, read_text

T = TypeVar("T")
LONGEST_NAME = 8  # words, or Chinese characters


@cache
def words() -> dict[str, Any]:
    path = Path(__file__).with_name("words.yaml")
    return dict(parse_yaml(read_text(path), str(path)))


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(words()[name], re.IGNORECASE)


def count_and_unit(match: re.Match[str]) -> tuple[int, str] | None:
    """From whichever pair of groups, `x` and `x_unit`, took part in the match."""
    for name, unit in match.groupdict().items():
        if unit and name.endswith("_unit"):
            count = match[name.removesuffix("_unit")].lower()
            return int(words()["counts"].get(count, count)), words()["units"].get(
                unit.lower(), unit.lower()
            )
    return None


class Mention(NamedTuple, Generic[T]):
    start: int
    end: int
    meanings: list[T]


class Phrase:
    def __init__(self, parser: Parser, text: str) -> None:
        self._parser = parser
        self.typed = self.rest = text

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def take(self, name: str) -> list[re.Match[str]]:
        found = list(pattern(name).finditer(self.rest))
        for match in found:
            self.blank(*match.span())
        return found

    def take_filler(self, name: str) -> None:
        """Only where the words are no part of a name, a value or a date."""
        tokens = self._parser.tokens(self.rest, search=False)
        kept = [t for t in tokens if t.kind not in ("word", "unknown")]
        for match in pattern(name).finditer(self.rest):
            start, end = match.span()
            touched = [t for t in tokens if t.start < end and start < t.end]
            is_cut = any(t.start < start or end < t.end for t in touched if t.kind != "unknown")
            if not is_cut and not (touched and all(token in kept for token in touched)):
                self.blank(start, end)

    def lead(self, name: str, position: int) -> re.Match[str] | None:
        """Those words, if they stand just before the position."""
        found = pattern(name).search(self.typed[:position])
        return found if found and self.rest[found.start() : position].strip() else None

    def take_lead(self, name: str, position: int) -> bool:
        if found := self.lead(name, position):
            self.blank(*found.span())
        return bool(found)

    def mentions(self, meanings_of: Callable[[Sequence[str]], list[T]]) -> list[Mention[T]]:
        """The longest runs of words that mean something, except within a longer name or value."""
        found: list[Mention[T]] = []
        parts = list(WORD.finditer(self.rest))
        for first, part in enumerate(parts):
            for last in reversed(range(first, min(first + LONGEST_NAME, len(parts)))):
                start, end = part.start(), parts[last].end()
                is_unbroken = re.fullmatch(r"[\w \-]+", self.rest[start:end])
                if (found and start < found[-1].end) or not is_unbroken:
                    continue
                if meanings := meanings_of([fold(p[0]) for p in parts[first : last + 1]]):
                    found.append(Mention(start, end, meanings))
        return [mention for mention in found if not self.is_inside_name(mention.start, mention.end)]

    def is_inside_name(self, start: int, end: int) -> bool:
        tokens = self._parser.tokens(self.rest, search=False).of_kind("name", "value")
        return any(
            t.start <= start
            and end <= t.end
            and t.end - t.start > end - start
            and self.rest[t.start : t.end] == self.typed[t.start : t.end]
            for t in tokens
        )


def called(named: Iterable[tuple[Iterable[str], T]]) -> Callable[[Sequence[str]], list[T]]:
    """Finds things by any of their names, singular or plural."""
    index: dict[str, list[T]] = {}
    for names, thing in named:
        for key in {identifier_key(name) for name in names}:
            index.setdefault(key, []).append(thing)
    return lambda said: index.get(name_key(said), [])
