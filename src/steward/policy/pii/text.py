"""Finds personal data in free text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from steward.catalog.entries import PiiType
from steward.policy.pii import presidio
from steward.policy.pii.shapes import CUE_REACH, EMAIL, ENOUGH_DIGITS, NUMBER_SHAPES, STREET, Shape

MODEL_WINDOW = 50_000  # characters; spaCy's memory grows with the text


class Finding(NamedTuple):
    start: int
    end: int
    type: PiiType


def find_pii(text: str, language_model: str | None = None) -> list[Finding]:
    """In order, with no overlap."""
    shapes = [EMAIL] if "@" in text else []
    shapes += NUMBER_SHAPES if ENOUGH_DIGITS.search(text) else ()
    shapes += [STREET] if language_model else []
    taken = bytearray(len(text) if shapes else 0)
    found = [f for shape in shapes for f in _claim(_matches(shape, text, taken), taken)]
    if language_model:
        found += _claim(_names(text, language_model), taken)
    return sorted(found)


def _matches(shape: Shape, text: str, taken: bytearray) -> Iterator[Finding]:
    for match in shape.pattern.finditer(text):
        start, end = match.span()
        reach = max(0, start - CUE_REACH)
        if shape.after and not shape.after.search(text, reach, start):
            continue
        if shape.not_after and shape.not_after.search(text, reach, start):
            continue
        if shape.recognizer and not taken[start]:
            end = start + _confirmed_length(shape.recognizer, match[0])
        if end > start:
            yield Finding(start, end, shape.type)


def _confirmed_length(recognizer: str, value: str) -> int:
    """A shape can run on into the next word or number, so the last group may be dropped."""
    shorter = value.rpartition(" ")[0] if recognizer in ("iban", "international") else ""
    return (
        presidio.confirm(recognizer, value)
        or (shorter and presidio.confirm(recognizer, shorter))
        or 0
    )


def _names(text: str, language_model: str) -> Iterator[Finding]:
    find = presidio.name_finder(language_model)
    for offset in range(0, len(text), MODEL_WINDOW):
        for start, end in find(text[offset : offset + MODEL_WINDOW]):
            yield Finding(offset + start, offset + end, "name")


def _claim(findings: Iterable[Finding], taken: bytearray) -> Iterator[Finding]:
    for finding in findings:
        if not any(taken[finding.start : finding.end]):
            taken[finding.start : finding.end] = b"\1" * (finding.end - finding.start)
            yield finding
