"""Finds and quotes the passage that defines a term, among the many that mention it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from steward.agent.documents.shelf import candidates, fitting, read
from steward.agent.queries.queries import Queries
from steward.catalog.documents import Excerpt, Passage, sentences
from steward.catalog.model import Metric
from steward.catalog.search.text import keywords
from steward.catalog.words import spoken

SURE = 2
MAX_WEIGHED = 60
MAX_RIVALS = 2
MAX_OTHER_NAMES = 4
LONGEST_RIVAL = 300
# Added to a search, these bring up the definition among hundreds of mentions.
_DEFINING_WORDS = "defined means definition"
_FRAMING = set(keywords("definition define defined meaning 定义 口径 的"))
_NUMBERING = re.compile(r"^[\W\d]+")
# A document's sentence that gives the meaning of `term`, and one that only describes it.
_DEFINITIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r".*?\b(?:defines?|counts?|calls?|considers?) (?P<term>.{1,60}?) (?:as|when|if) .+",
        r"(?P<term>.{1,60}?)(?: (?:is|are) (?:defined|calculated|computed|measured|counted)"
        r"| means?| refers? to| stands for|:| =| [–—|-]) .+",
        r"(?P<term>.{1,30}?)(?:是指|指的是|的?定义[为是]|即|[:：]|=).+",
    )
]
_DESCRIPTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<term>.{1,60}?) (?:is|are|happens|occurs|excludes?|includes?|counts?|covers?|should"
        r"|must|when|if) .+",
        r"(?P<term>.{1,30}?)(?:是|指|为|不含|包括).+",
    )
]


def search_names(term: str, metrics: Iterable[Metric]) -> list[str]:
    """Adds the other names of a term's metrics, which find a document in another language."""
    others = [spoken(name) for metric in metrics for name in (metric.name, *metric.synonyms)]
    return list(dict.fromkeys([term, *others[:MAX_OTHER_NAMES]]))


def defining(queries: Queries, names: Iterable[str]) -> list[Excerpt]:
    """Returns the surest passage and then its rivals, for the first name that any defines."""
    for name in names:
        near = [
            found.excerpt
            for words in (name, f"{name} {_DEFINING_WORDS}")
            for found in candidates(queries, words, 0, MAX_WEIGHED)
        ]
        points = {excerpt: _strength(excerpt.passage, name) for excerpt in near}
        if ranked := sorted(filter(points.get, points), key=lambda excerpt: -points[excerpt]):
            rivals = [excerpt for excerpt in ranked[1:] if points[excerpt] >= SURE][:MAX_RIVALS]
            return [replace(e, passage=_entry_for(e.passage, name)) for e in (ranked[0], *rivals)]
    return []


def closest(queries: Queries, names: Iterable[str]) -> list[Excerpt]:
    """Returns the one passage that best fits the first name that any fits."""
    for name in names:
        if found := fitting(queries, name):
            return found[:1]
    return []


def quoted(queries: Queries, excerpts: list[Excerpt]) -> str:
    """Returns the first passage with its citation, and adds the others as notices."""
    best, *rivals = read(queries, excerpts, "quote")
    for rival in rivals:
        text = rival.text if len(rival.text) <= LONGEST_RIVAL else f"{rival.text[:LONGEST_RIVAL]}…"
        queries.wording.note("prose_also", citation=rival.citation, text=text)
    return queries.wording.say("prose_passage", text=best.text, citation=best.citation)


def _strength(passage: Passage, term: str) -> int:
    """Returns how surely the passage defines the term, or 0 if it at most mentions it."""
    words = set(keywords(term))
    if not words:
        return 0
    is_its_heading = set(keywords(_NUMBERING.sub("", passage.heading))) - _FRAMING == words
    said = max((_of_sentence(each, words) for each in sentences(passage.text)), default=0)
    return said + SURE if is_its_heading else said


def _entry_for(passage: Passage, term: str) -> Passage:
    """Cuts a list of definitions to the term's own. A thread stays whole, since replies correct."""
    lines = passage.text.splitlines()
    is_own = [_strength(Passage(line), term) >= SURE for line in lines]
    if passage.link or not any(is_own):
        return passage
    patterns, start = _DEFINITIONS, is_own.index(True)
    others = (at for at in range(start + 1, len(lines)) if not is_own[at])
    end = next((at for at in others if any(p.fullmatch(lines[at]) for p in patterns)), None)
    is_list = end or any(p.fullmatch(line) for line in lines[:start] for p in patterns)
    return passage._replace(text="\n".join(lines[start:end])) if is_list else passage


def _of_sentence(sentence: str, words: set[str]) -> int:
    for points, patterns in ((SURE + 1, _DEFINITIONS), (1, _DESCRIPTIONS)):
        for pattern in patterns:
            if found := pattern.fullmatch(_NUMBERING.sub("", sentence)):
                named = set(keywords(found["term"]))
                if named == words:
                    return points
                # "A customer has churned when…" is about churn, but so is "Churn rate is…".
                if words < named and len(named - words) <= 1:
                    return 1
    return 0
