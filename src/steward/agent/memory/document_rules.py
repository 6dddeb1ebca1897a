"""Reads a document's sentences as corrections. None applies before a person has approved it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from steward.agent.memory.feedback import lessons_in, names_a_person
from steward.agent.memory.lessons import Lesson, Memory, topic_of
from steward.agent.memory.reading import has_cue, looks_like_lesson, read_lesson
from steward.agent.memory.recall import describe
from steward.agent.memory.store import MemoryStore
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.task import Last
from steward.agent.wording.wording import Wording
from steward.catalog.documents import sentences, source_name
from steward.catalog.documents.store import Stored

LONGEST_RULE = 200
MAX_SENTENCES_PARSED = 500  # in one document; each may cost a lookup in the warehouse
# A list's marker, or a label that says no more than that a rule follows.
_MARKER = re.compile(
    r"^(?:[-*•◦▪–] |\(?\d{1,2}[.)] "
    r"|(?:important|decision|agreed|policy|(?:new )?rule(?: \d+)?|fyi): )+",
    re.IGNORECASE,
)
# What stands between a term and its meaning in a glossary or a table.
_SEPARATORS = (": ", " | ", " – ", " — ", " - ")


def propose(queries: Queries, store: MemoryStore, document: Stored) -> list[Memory]:
    """Each sentence is proposed once, so one that was turned down does not come back."""
    owner, parser, found = source_name(document.id), Parser(queries), {}
    actor = replace(queries.entry(), subject=owner)
    said = [
        text for each in queries.documents.of(document.id) for text in sentences(each.passage.text)
    ]
    proposed = set(document.rules).intersection(said)
    for sentence, messages in _likely(parser, (text for text in said if text not in proposed)):
        for lesson in _lessons(messages):
            if not names_a_person(queries.scope, lesson):
                wording = Wording(queries.scope, "en")  # which gathers what this one rests on
                text = describe(wording, lesson)
                origin = {"quote": sentence, "sources": {**wording.sources(), owner: ()}}
                lesson = lesson.model_copy(update=origin)
                found[store.add(lesson, topic_of(lesson), text, actor)] = sentence
    rules, version = sorted({*proposed, *found.values()}), queries.access.catalog.version
    queries.documents.remember(document.id, rules=rules, rules_catalog=version)
    return [memory for memory in store.every(owner) if memory.id in found]


def _likely(parser: Parser, said: Iterable[str]) -> list[tuple[str, list[Message]]]:
    """Returns the sentences that are phrased like a rule, and name something in the catalog."""
    found = {}
    for sentence in (each for each in said if len(each) <= LONGEST_RULE):
        messages = [Message(parser, text) for text in _wordings(sentence) if has_cue(text)]
        phrased = [each for each in messages if looks_like_lesson(each, "document")]
        if phrased and phrased[0].tokens().of_kind("name", "value"):
            found[sentence] = phrased
    return list(found.items())[-MAX_SENTENCES_PARSED:]


def _wordings(sentence: str) -> Iterator[str]:
    """Yields the sentence, and a glossary's line as the sentence that it stands for."""
    text = _MARKER.sub("", unicodedata.normalize("NFKC", sentence))
    yield text
    for separator in _SEPARATORS:
        if separator in text:
            yield text.replace(separator, " is ", 1)


def _lessons(messages: list[Message]) -> list[Lesson]:
    for message in messages:
        with suppress(AskBack, Declined, UnknownName):
            if lessons := lessons_in(message.wording, read_lesson(message, Last(), "document")):
                return lessons
    return []
