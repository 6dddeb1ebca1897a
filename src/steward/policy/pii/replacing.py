"""Replaces known personal values in a text, in one pass however many there are."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from os.path import commonprefix

_QUOTE = r"(?:''|\\'|')"  # however SQL spells it


def replace_values(text: str, placeholders: Mapping[str, str], *, whole_words: bool = False) -> str:
    """`placeholders` is by value. Letter case is ignored, and the longest value wins."""
    by_value = {_folded(value): name for value, name in placeholders.items() if value}
    if not by_value:
        return text
    by_key = {_key(value): name for value, name in by_value.items()}
    pattern = _any_of(sorted(by_value))
    if whole_words:
        pattern = rf"(?<![a-z0-9<_]){pattern}(?![a-z0-9])"
    return re.sub(pattern, lambda found: by_key.get(_key(found[0]), "<PERSONAL>"), text, flags=re.I)


def _any_of(values: Sequence[str]) -> str:
    """A tree of shared beginnings. A flat list would try every value at every position."""
    shared = commonprefix(values)  # noqa: RUF071 (they are not paths)
    endings = [value[len(shared) :] for value in values if value != shared]
    branches = [_any_of(list(group)) for _, group in groupby(endings, lambda ending: ending[0])]
    rest = f"(?:{'|'.join(branches)}){'?' * (shared in values)}" if branches else ""
    return _QUOTE.join(map(re.escape, shared.split("'"))) + rest


def _folded(text: str) -> str:
    return "".join(lower if len(lower := letter.lower()) == 1 else letter for letter in text)


def _key(text: str) -> str:
    return re.sub(r"(?:\\?')+", "'", _folded(text))
