"""Cuts what a dashboard is to show into questions."""

import re
from typing import NamedTuple

from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.grammar import Grammar, trimmed
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent

GRAMMAR = Grammar(__file__)


class Part(NamedTuple):
    text: str
    is_topic: bool = False  # it is followed by "showing" or the like, so it bears on the rest


def parts_of(inquiry: Inquiry, text: str) -> list[Part]:
    """ "Revenue and orders by region" is one; "revenue by region and monthly orders" is two."""
    cuts = _separators(inquiry, text)
    parts: list[Part] = []
    start = 0
    for cut, end in zip(cuts, [*(cut.start() for cut in cuts[1:]), len(text)], strict=False):
        before, after = trimmed(text[start : cut.start()]), trimmed(text[cut.end() : end])
        if not before:
            start = cut.end()
        elif after and _begins_anew(inquiry, before, cut, after):
            parts.append(Part(before, not parts and bool(cut["showing"] or cut["with"])))
            start = cut.end()
    return [part for part in (*parts, Part(trimmed(text[start:]))) if part.text]


def is_analysis(inquiry: Inquiry, text: str) -> bool:
    """A metric's name may fit an analysis's phrasing too."""
    return any(requests_in(text)) and _read(inquiry, text) is None


def _separators(inquiry: Inquiry, text: str) -> list[re.Match[str]]:
    """Not those inside a name, a value or a number."""
    tokens = inquiry.parser.tokens(text, search=False).of_kind("name", "value", "number", "date")
    return [
        cut
        for cut in GRAMMAR.every("separator")[0].finditer(text)
        if not any(token.start < cut.end() and cut.start() < token.end for token in tokens)
    ]


def _begins_anew(inquiry: Inquiry, before: str, cut: re.Match[str], after: str) -> bool:
    if cut["showing"] or _stands_alone(inquiry, after):
        return True
    following = _read(inquiry, after)
    if following is None or not following.measures or following.thresholds:
        return False
    # With no list before it, ", and" joins two questions, not two measures.
    if ";" in cut[0] or (cut[0] != "," and cut[0].startswith(",") and "," not in before):
        return True
    earlier = None if _stands_alone(inquiry, before) else _read(inquiry, before)
    return bool(cut["with"]) or earlier is None or earlier != Intent(measures=earlier.measures)


def _stands_alone(inquiry: Inquiry, text: str) -> bool:
    return is_analysis(inquiry, text) or GRAMMAR.search("key_metrics", text) is not None


def _read(inquiry: Inquiry, text: str) -> Intent | None:
    try:
        return inquiry.parser.intent(text)
    except NotUnderstood:
        return None
    except AskBack as back:  # which meaning is meant decides where the cut goes
        if back.key:
            raise
        return None
