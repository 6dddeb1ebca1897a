"""Answers "what do the docs say about…" with the passage that fits best."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.queries.queries import Queries
from steward.agent.reference.frames import Words, topic_in
from steward.agent.reference.glossary.topic import topic_of
from steward.agent.reference.passages.defining import closest, defining, quoted, search_names
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording

CUES = Cues(__file__)


class SearchDocuments(Task):
    """Quotes the passage of the company's documents that best fits the words, with its source."""

    is_command: ClassVar[bool] = True
    is_look_up: ClassVar[bool] = True

    kind: Literal["search_documents"] = "search_documents"
    words: Annotated[Words, Field(min_length=1)]


class Passages:
    task_types = (SearchDocuments,)

    def read(self, message: Message, last: Last) -> SearchDocuments | None:
        words = topic_in(message.text, CUES["search"])
        return SearchDocuments(words=words.removesuffix("的") or words) if words else None

    def describe(self, task: SearchDocuments, wording: Wording) -> str:
        return wording.say("passages_reading", words=task.words)

    def answer(self, task: SearchDocuments, queries: Queries) -> Answer:
        wording = queries.wording
        names = search_names(task.words, topic_of(queries, task.words).metrics)
        found = defining(queries, names) or closest(queries, names)
        if not found:
            return wording.answer(wording.say("prose_nothing", topic=task.words), "clarify")
        return wording.answer(quoted(queries, found), steps=(wording.say("prose_step"),))
