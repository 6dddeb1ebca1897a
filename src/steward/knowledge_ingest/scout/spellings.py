"""Finds categories that the data spells in more than one way."""

from collections.abc import Iterator, Mapping, Sequence

from steward.catalog.model import ColumnRef
from steward.catalog.words import spelling_key

MAX_CATEGORIES = 100  # among more values, such as titles, near twins are usually real


def spelling_notes(values: Mapping[ColumnRef, Sequence[str]]) -> Iterator[str]:
    for column, texts in values.items():
        seen: dict[str, str] = {}
        for text in sorted(texts) if len(texts) <= MAX_CATEGORIES else ():
            twin = seen.setdefault(spelling_key(text).strip(" ."), text)
            if twin != text:
                is_one = spelling_key(twin) == spelling_key(text)
                outcome = "count as one value" if is_one else "group apart"
                yield f"{column} has both {twin!r} and {text!r}, which {outcome}."
                break
