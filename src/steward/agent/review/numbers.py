"""Finds the numbers in a model's prose that its evidence does not hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from steward.agent.language import meanings
from steward.agent.parse.numbers import one_of

_WRITTEN = r"(?P<digits>\d+(?:,\d{3})*(?:\.(?P<places>\d+))?)"
# Prose may not state an amount in words, which could not be checked.
_IN_WORDS = re.compile(
    r"\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|dozens?|half"
    r"|twice|doubled?|tripled?|thirds?)\b|[零二两三四五六七八九十百千万亿半倍]+",
    re.IGNORECASE,
)


def ungrounded(prose: str, cells: Iterable[Any]) -> list[str]:
    """A number may be a cell's, rounded, or as a percentage; or stand in a cell's text."""
    cells = list(cells)
    texts = sorted({cell for cell in cells if isinstance(cell, str)}, key=len, reverse=True)
    figures = {abs(Decimal(str(c))) for c in cells if type(c) in (int, float)}
    figures |= {value for text in texts for _, value, _ in _numbers(text)}
    prose = unicodedata.normalize("NFKC", prose)
    found = [
        text
        for text, value, margin in _numbers(prose)
        if not any(
            abs(figure * scale - value) <= margin
            for figure in figures
            for scale in ((1, 100) if text.endswith("%") else (1,))
        )
    ]
    quoted = " ".join(texts).lower()
    words = _IN_WORDS.findall(_pattern().sub(" ", prose))
    return found + [word for word in words if word.lower() not in quoted]


def _pattern() -> re.Pattern[str]:
    return re.compile(
        rf"{_WRITTEN}(?: ?(?P<times>{one_of(meanings('multipliers'))})(?![a-z])| ?%)?",
        re.IGNORECASE,
    )


def _numbers(text: str) -> Iterator[tuple[str, Decimal, Decimal]]:
    """Each as written, its value, and how far rounding may have moved it."""
    for found in _pattern().finditer(text):
        times = meanings("multipliers")[found["times"].lower()] if found["times"] else 1
        margin = Decimal("0.5").scaleb(-len(found["places"] or ""))
        yield found[0], Decimal(found["digits"].replace(",", "")) * times, margin * times
