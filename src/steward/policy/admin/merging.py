"""Puts one admin's draft of the policy on top of what others have saved since it was begun."""

from collections.abc import Iterator
from typing import Any

import yaml

from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.policy.admin.line_edits import LineEdit, apply_edits, edits_between, lines_of
from steward.policy.admin.rewriting import rewritten

_SOURCE = "The policy"
_MISSING = object()


def merged_text(base: str, mine: str, theirs: str) -> tuple[str, list[str]]:
    """Returns YAML with both sides' changes and comments, and the entries that both changed.

    The entries decide what the policy says. The lines are merged only for comments and layout.
    """
    data, clashes = merged(*(parse_yaml(text, _SOURCE) for text in (base, mine, theirs)))
    lines = lines_of(base)
    my_edits, their_edits = (edits_between(lines, lines_of(text)) for text in (mine, theirs))
    try:
        text = rewritten(apply_edits(lines, their_edits, my_edits), data)
    except ConfigError:  # together the lines are not YAML, as when both added one key
        text = rewritten(theirs, data)
    return _with_new_comments(_with_new_comments(text, base, theirs), base, mine), clashes


def merged(base: Any, mine: Any, theirs: Any, place: tuple[str, ...] = ()) -> tuple[Any, list[str]]:
    """Returns both sides' changes, and the entries that both changed, in which mine win."""
    if mine in (base, theirs):
        return theirs, []
    if theirs == base:
        return mine, []
    if place == ("not_pii",):
        return _merged_columns(base, mine, theirs), []
    sides: list[Any] = [{} if side in (None, _MISSING) else side for side in (base, mine, theirs)]
    # Never inside an entry: two sound edits to one role can add up to one that neither meant.
    if len(place) == 2 or not all(isinstance(side, dict) for side in sides):
        return mine, [".".join(place)]
    parts = {}
    for key in sides[2] | sides[1]:
        old, own, other = (side.get(key, _MISSING) for side in sides)
        parts[key] = merged(old, own, other, (*place, str(key)))
    kept = {key: value for key, (value, _) in parts.items() if value is not _MISSING}
    return kept, [clash for _, clashes in parts.values() for clash in clashes]


def _merged_columns(base: Any, mine: Any, theirs: Any) -> list[Any]:
    """Each column of `not_pii` is a decision of its own, so the two sides never clash."""
    old, own, other = map(_by_lower_case, (base, mine, theirs))
    removed = old.keys() - (own.keys() & other.keys())
    return [name for key, name in (other | own).items() if key not in removed]


def _by_lower_case(names: Any) -> dict[str, Any]:
    if names is None or names is _MISSING:
        return {}
    return {str(name).lower(): name for name in (names if isinstance(names, list) else [names])}


def _with_new_comments(text: str, base: str, side: str) -> str:
    """Restores the comments that `side` added and `text` lacks, above the nearest line."""
    known = {comment for each in (base, text) for _, comment in _comments(each)}
    lost = [(number, comment) for number, comment in _comments(side) if comment not in known]
    if not lost:
        return text
    lines = lines_of(text)
    moves = edits_between(lines_of(side), lines)
    # Only above a line on which a token starts: elsewhere it would be part of a longer value.
    starts = {token.start_mark.line for token in yaml.scan(text, yaml.CSafeLoader)}
    insertions = []
    for number, comment in lost:
        number = min([number, *(m.start for m in moves if m.start <= number < m.end)])
        number += sum(len(m.lines) - (m.end - m.start) for m in moves if m.end <= number)
        number = max(start for start in starts if start <= number)
        below = "".join(lines[number : number + 1])
        margin = below[: len(below) - len(below.lstrip(" "))]
        insertions.append(LineEdit(number, number, (f"{margin}{comment}\n",)))
    restored = apply_edits(lines, insertions)
    return restored if parse_yaml(restored, _SOURCE) == parse_yaml(text, _SOURCE) else text


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Yields each comment with the number of its line: it is whatever follows the last token."""
    code_ends: dict[int, int] = {}
    for token in yaml.scan(text, yaml.CSafeLoader):
        code_ends |= dict.fromkeys(range(token.start_mark.line, token.end_mark.line), len(text))
        code_ends[token.end_mark.line] = token.end_mark.column
    for number, line in enumerate(lines_of(text)):
        if (rest := line[code_ends.get(number, 0) :].strip()).startswith("#"):
            yield number, rest
