"""Reads a document's sentences as corrections. None applies before a person has approved it."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from steward.agent.memory.corrections import looks_like_lesson, read_lessons
from steward.agent.memory.learning import names_a_person, topic_of
from steward.agent.memory.lessons import Lesson, Memory
from steward.agent.memory.recall import describe
from steward.agent.memory.store import MemoryStore
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.saved.grammar import Grammar
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.wording.wording import Wording
from steward.catalog.documents import sentences, source_name
from steward.catalog.documents.store import Stored

LONGEST_RULE = 200
MAX_SENTENCES_PARSED = 500  # in one document; each may cost a lookup in the warehouse
_GRAMMAR = Grammar(__file__)
# Each kind of sentence, as the correction that a person would type.
_AS_TYPED = {
    "exclusion": "{subject} should exclude {what}",
    "limit": "{subject} should only count {what}",
    "meaning": "{name} means {meaning}",
}


def propose(queries: Queries, store: MemoryStore, document: Stored) -> list[Memory]:
    """Each sentence is proposed once, so one that was turned down does not come back."""
    owner, parser, found = source_name(document.id), Parser(queries), {}
    actor = replace(queries.entry(), subject=owner)
    said = [
        text for each in queries.documents.of(document.id) for text in sentences(each.passage.text)
    ]
    proposed = set(document.rules).intersection(said)
    for sentence, typed in _likely(parser, (text for text in said if text not in proposed)):
        for lesson in _lessons(parser, typed):
            if not names_a_person(queries.scope, lesson):
                wording = Wording(queries.scope, "en")  # which gathers what this one rests on
                text = describe(wording, lesson)
                origin = {"quote": sentence, "sources": {**wording.sources(), owner: ()}}
                lesson = lesson.model_copy(update=origin)
                found[store.add(lesson, topic_of(lesson), text, actor)] = sentence
    rules, version = sorted({*proposed, *found.values()}), queries.access.catalog.version
    queries.documents.remember(document.id, rules=rules, rules_catalog=version)
    return [memory for memory in store.every(owner) if memory.id in found]


def _likely(parser: Parser, said: Iterable[str]) -> list[tuple[str, list[str]]]:
    """The sentences that are phrased like a rule, and name something in the catalog."""
    found = {}
    for sentence in (each for each in said if len(each) <= LONGEST_RULE):
        typed = list(_as_typed(sentence))
        if typed and parser.tokens(typed[0], search=False).of_kind("name", "value"):
            found[sentence] = typed
    return list(found.items())[-MAX_SENTENCES_PARSED:]


def _as_typed(sentence: str) -> Iterator[str]:
    text = _GRAMMAR.every("opening")[0].sub("", unicodedata.normalize("NFKC", sentence))
    for kind, phrasing in _AS_TYPED.items() if not text.endswith("?") else ():
        if parts := _GRAMMAR.whole(kind, text):
            yield phrasing.format(**parts)
    if looks_like_lesson(text):
        yield text


def _lessons(parser: Parser, typed: list[str]) -> list[Lesson]:
    for text in typed:
        with suppress(AskBack, Declined, UnknownName):
            if lessons := read_lessons(parser, text, None, is_correction=False):
                return lessons
    return []
