"""Joins lines that were only broken to fit a page."""

import re
from collections.abc import Iterator, Sequence

from steward.catalog.words import HAN

FULL_LINE = 0.75  # of the widest
NARROWEST_PAGE = 50  # characters
_BULLET = re.compile(r"(?:[-*•◦▪–]|\(?\d{1,2}[.)])\s")
_HAN = re.compile(f"[{HAN}，。；：、]")


def unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """A paragraph ends at a short line, unless the next one goes on in lower case."""
    lines = [line.strip() for line in lines if line.strip()]
    full = FULL_LINE * max([NARROWEST_PAGE, *map(_width, lines)])
    parts: list[str] = []
    for line in lines:
        last = parts[-1] if parts else ""
        goes_on = _width(last) >= full or (line[0].islower() and not last.endswith("."))
        if parts and (not goes_on or _BULLET.match(line)):
            yield "".join(parts)
            parts = []
        elif last.endswith("-") and last[-2:-1].isalpha() and line[0].islower():
            parts[-1] = last[:-1]
        elif parts and not (_HAN.match(last[-1]) and _HAN.match(line)):
            parts.append(" ")
        parts.append(line)
    if parts:
        yield "".join(parts)


def _width(line: str) -> int:
    return len(line) + len(_HAN.findall(line))
