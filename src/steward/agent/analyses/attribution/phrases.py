"""The words of a why-question that the parser does not know."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.tokens import Token
from steward.core.documents import parse_yaml, read_text

Direction = Literal["down", "up", "any"]


@cache
def _words() -> dict[str, Any]:
    path = Path(__file__).with_name("phrasings.yaml")
    return dict(parse_yaml(read_text(path), str(path)))


def directions_in(text: str) -> list[tuple[re.Match[str], Direction]]:
    return [
        (match, direction)
        for direction, pattern in _words()["directions"].items()
        for match in re.finditer(pattern, text, re.IGNORECASE)
    ]


def without_direction(inquiry: Inquiry, text: str) -> tuple[str, Direction | None]:
    """A word that is part of a name, as in "drop rate", is a direction only if no other is."""
    text, denials = _without(inquiry, text, "denied")
    direction = None
    if found := directions_in(text):
        names = _names(inquiry, text)
        match, direction = max(found, key=lambda hit: (_is_free(hit[0], names), hit[0].start()))
        text = f"{text[: match.start()]} {text[match.end() :]}"
    text = _without(inquiry, text, "emphasis")[0]
    if not inquiry.parser.tokens(text, search=False).words("gt", "gte", "lt", "lte", "between"):
        text = _without(inquiry, text, "size")[0]
    return re.sub(r"\bthan\b", "vs", text, flags=re.I), "any" if denials else direction


def without_reference(text: str) -> tuple[str, bool]:
    """Also whether it had one, such as "for this group"."""
    rest, count = re.subn(_words()["reference"], " ", text, flags=re.IGNORECASE)
    return rest, bool(count)


def is_ordinary(inquiry: Inquiry) -> bool:
    """The words that seemed to ask why are names in the catalog, such as "return reason"."""
    return not inquiry.parser.tokens(inquiry.text, search=False).of_kind("unknown")


def is_blank(inquiry: Inquiry, text: str) -> bool:
    return all(token.has("filler", "prep", "and", "is") for token in inquiry.parser.tokens(text))


def _without(inquiry: Inquiry, text: str, section: str) -> tuple[str, int]:
    matches = list(re.finditer(_words()[section], text, re.IGNORECASE))
    names = _names(inquiry, text) if matches else []
    free = [match for match in matches if _is_free(match, names)]
    for match in reversed(free):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text, len(free)


def _names(inquiry: Inquiry, text: str) -> list[Token]:
    return inquiry.parser.tokens(text, search=False).of_kind("name", "value")


def _is_free(match: re.Match[str], names: list[Token]) -> bool:
    return not any(name.start < match.end() and match.start() < name.end for name in names)
