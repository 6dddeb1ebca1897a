"""Finds names that are no terms of the catalog, such as a saved query's, in a message."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from steward.agent.parse.message import Message
from steward.catalog.words import WORD, fold, identifier_key, name_key, value_key


class Named(NamedTuple):
    """Where a name stands in the message, in characters."""

    start: int
    end: int


def spans_naming(message: Message, names: Iterable[str]) -> Iterator[Named]:
    """Yields each stretch of the words not yet taken that is one of the names, in any number."""
    words = _words(message.text)
    for name in names:
        for key in _keys(name):
            for first in range(len(words) - len(key) + 1):
                run = words[first : first + len(key)]
                if tuple(word for word, _ in run) == key and all(
                    message.part(*span).written() for _, span in run
                ):
                    yield Named(run[0][1].start, run[-1][1].end)


@lru_cache(maxsize=16)
def _words(text: str) -> list[tuple[str, Named]]:
    return [(name_key([fold(word[0])]), Named(*word.span())) for word in WORD.finditer(text)]


@lru_cache(maxsize=10_000)
def _keys(name: str) -> set[tuple[str, ...]]:
    keys = (identifier_key(name), name_key(value_key(name).split()))
    return {tuple(key.split()) for key in keys if key}
