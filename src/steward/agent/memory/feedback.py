"""What a thumb, or an operator's edit, does to memory."""

from steward.agent.memory.corrections import read_lessons
from steward.agent.memory.learning import example_of, learn
from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.parse.parser import Parser
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.thread import Context
from steward.catalog.documents import documents_in


class Feedback:
    def __init__(self, parser: Parser, recall: Recall, memory: MemoryStore, before: Context):
        self._queries, self._parser, self._recall = parser.queries, parser, recall
        self._memory, self._before = memory, before

    def thumbs_up(self, about: Answer) -> Answer:
        queries, before = self._queries, self._before
        wording = queries.wording
        # SQL that drew on a document would outlive the document's text and its access list.
        is_fit = before.logged and not before.has_pii and not documents_in(about.sources)
        if about.status != "answered" or not about.evidence or not is_fit:
            return wording.answer(wording.say("thanks"))
        learn(queries, self._memory, example_of(self._parser, before, about), about.id)
        return wording.answer(wording.say("example_saved"))

    def distrust(self, about: Answer) -> None:
        """The person's own example is dropped once it has given them a wrong answer."""
        queries = self._queries
        used = about.trace.memories if about.trace and about.basis == "verified" else ()
        for memory in (memory for memory in self._recall.templates() if memory.id in used):
            self._memory.forget(memory.id, queries.entry(), owner=queries.access.subject)

    def reteach(self, old: Lesson, text: str) -> Answer:
        queries = self._queries
        wording = queries.wording
        note = old.model_copy(update={"phrase": queries.protected(text)})
        lessons = [note] if old.kind == "note" else read_lessons(self._parser, text, None, True)
        if not lessons:
            raise AskBack(wording.say("what_was_wrong"))
        learned = wording.listed(learn(queries, self._memory, each, old.about) for each in lessons)
        return wording.answer(wording.say("learned", lesson=learned))
