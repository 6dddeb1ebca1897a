"""What a column's name says about its values."""

import re
from functools import cache
from pathlib import Path

from inflection import underscore

from steward.core.documents import parse_yaml, read_text


@cache
def word_lists() -> dict[str, frozenset[str]]:
    """Returns the lists of names.yaml."""
    path = Path(__file__).with_suffix(".yaml")
    lists = parse_yaml(read_text(path), str(path))
    return {kind: frozenset(words.split()) for kind, words in lists.items()}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", underscore(name))


def has_word(name: str, kind: str) -> bool:
    """Whether the name has a word of that list in names.yaml."""
    return not word_lists()[kind].isdisjoint(_words(name))


def ends_in(name: str, kind: str) -> bool:
    return not word_lists()[kind].isdisjoint(_words(name)[-1:])
