"""Counts and hashes a table whose first rows are all its rows, to spare the warehouse's time."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import md5
from typing import Any

from steward.catalog.model import Column
from steward.knowledge_ingest.scout.probe import Counts, days_in, is_comparable

_TRAILING_ZEROS = re.compile(r"[.]0+$")


def counts_of(column: Column, values: Sequence[Any], texts: Sequence[str]) -> Counts:
    """Returns what `Probe.counts` would, from the values that are not NULL and their text."""
    distinct = 0
    if is_comparable(column):  # 1.0 and 1.00 are one number, and two texts
        distinct = len(set(values if column.kind == "decimal" else texts))
    if values and column.kind == "integer":
        return Counts(len(values), distinct, int(min(values)), int(max(values)))
    if values and column.kind in ("date", "timestamp", "instant"):
        ordered = sorted(texts)
        return Counts(len(values), distinct, days=days_in((ordered[0], ordered[-1])))
    return Counts(len(values), distinct)


def smallest_hashes(texts: Iterable[str], limit: int) -> list[tuple[str, int]]:
    """Returns what `Probe.smallest_hashes` would, so that a large table's can be compared."""
    plain = (_TRAILING_ZEROS.sub("", text.strip(" ").lower()) for text in texts)
    hashes = Counter(md5(text.encode(), usedforsecurity=False).hexdigest() for text in plain)
    return sorted(hashes.items())[:limit]


def depends_on_collation(texts: Mapping[str, Sequence[str]]) -> bool:
    """Whether a column has two values that the warehouse may take for one, as `a` and `Á`."""
    return any(len(set(map(_folded, own))) < len(own) for own in map(set, texts.values()))


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
