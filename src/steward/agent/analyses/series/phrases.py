"""Separates the words that ask for an analysis from those that the parser has to account for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.tasks.asking import AskBack
from steward.core.documents import parse_yaml, read_text


@cache
def words_of(analysis: str) -> dict[str, Any]:
    path = Path(__file__).parents[1] / analysis / "phrasings.yaml"
    return dict(parse_yaml(read_text(path), str(path)))


def free_matches(inquiry: Inquiry, text: str, pattern: str) -> list[re.Match[str]]:
    """Those that are not part of a name or a value in the catalog."""
    names = inquiry.parser.tokens(text, search=False).of_kind("name", "value")
    return [
        match
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if not any(name.start <= match.start() and match.end() <= name.end for name in names)
    ]


def blanked(text: str, *spans: tuple[int, int]) -> str:
    """Every other word keeps its place, so a reply can still stand in for one of them."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def without(inquiry: Inquiry, text: str, *patterns: str) -> str:
    for pattern in patterns:
        text = blanked(text, *(match.span() for match in free_matches(inquiry, text, pattern)))
    return text


def is_blank(inquiry: Inquiry, text: str) -> bool:
    tokens = inquiry.parser.tokens(text, search=False)
    return all(token.has("filler", "prep", "and", "again", "is", "with", "all") for token in tokens)


def is_ordinary(inquiry: Inquiry) -> bool:
    """The parser knows every word, so those that seemed to ask are names or filler."""
    return not inquiry.parser.tokens(inquiry.text, search=False).of_kind("unknown")


def is_edit(inquiry: Inquiry) -> bool:
    """Such as "only web" or "and profit?", which asks for the last analysis again."""
    return bool(inquiry.last) and reads_as_edit(inquiry)


def reads_as_edit(inquiry: Inquiry) -> bool:
    tokens = inquiry.parser.tokens(inquiry.text, search=False)
    is_led = bool(tokens) and (tokens[0].has("and", "again", "only", "not") or "呢" in inquiry.text)
    return is_led and not any(requests_in(inquiry.text))


@contextmanager
def asking_as(opening: str, keeps_places: bool = True) -> Iterator[None]:
    """The parser's options are questions without the analysis's words, so these are put back.

    The result is no longer `NotUnderstood`: a model could only answer some other question.
    """
    try:
        yield
    except AskBack as back:
        questions = {
            label: f"{opening} {' '.join(text.split())}" for label, text in back.questions.items()
        }
        blank = back.blank if keeps_places else None
        raise AskBack(
            back.text, key=back.key, choices=back.choices, questions=questions, blank=blank
        ) from None
