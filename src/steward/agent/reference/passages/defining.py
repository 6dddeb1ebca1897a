"""How surely a passage defines a term, where a search knows only that it mentions it."""

import re

from steward.agent.saved.grammar import Grammar
from steward.catalog.documents import Passage, sentences
from steward.catalog.search.text import keywords

SURE = 2
_GRAMMAR = Grammar(__file__)
_FRAMING = set(keywords("definition define defined meaning 定义 口径 的"))
_NUMBERING = re.compile(r"^[\W\d]+")


def strength(passage: Passage, term: str) -> int:
    """0 if it does not."""
    words = set(keywords(term))
    if not words:
        return 0
    is_its_heading = set(keywords(_NUMBERING.sub("", passage.heading))) - _FRAMING == words
    said = max((_of_sentence(each, words) for each in sentences(passage.text)), default=0)
    return said + SURE * is_its_heading


def entry_for(passage: Passage, term: str) -> Passage:
    """Of a list of definitions, its own, up to the next. A thread stays whole: replies correct."""
    lines = passage.text.splitlines()
    is_own = [strength(Passage(line), term) >= SURE for line in lines]
    if passage.link or not any(is_own):
        return passage
    patterns, start = _GRAMMAR.every("definition"), is_own.index(True)
    others = (at for at in range(start + 1, len(lines)) if not is_own[at])
    end = next((at for at in others if any(p.fullmatch(lines[at]) for p in patterns)), None)
    is_list = end or any(p.fullmatch(line) for line in lines[:start] for p in patterns)
    return passage._replace(text="\n".join(lines[start:end])) if is_list else passage


def _of_sentence(sentence: str, words: set[str]) -> int:
    for points, kind in ((SURE + 1, "definition"), (1, "description")):
        for pattern in _GRAMMAR.every(kind):
            if found := pattern.fullmatch(_NUMBERING.sub("", sentence)):
                named = set(keywords(found["term"]))
                if named == words:
                    return points
                # "A customer has churned when…" is about churn, but so is "Churn rate is…".
                if words < named and len(named - words) <= 1:
                    return 1
    return 0
