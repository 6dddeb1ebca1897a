"""What a thumb, or an operator's edit, does to memory."""

from steward.agent.answer import Answer
from steward.agent.asking import AskBack
from steward.agent.context import Context
from steward.agent.memory.corrections import read_lessons
from steward.agent.memory.learning import example_of, learn
from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.understand.parser import Parser
from steward.catalog.documents import documents_in


class Feedback:
    def __init__(self, parser: Parser, recall: Recall, memory: MemoryStore, before: Context):
        self._work, self._parser, self._recall = parser.work, parser, recall
        self._memory, self._before = memory, before

    def thumbs_up(self, about: Answer) -> Answer:
        work, before = self._work, self._before
        # SQL that drew on a document would outlive the document's text and its access list.
        is_fit = before.logged and not before.has_pii and not documents_in(about.sources)
        if about.status != "answered" or not about.evidence or not is_fit:
            return work.answer(work.say("thanks"))
        learn(work, self._memory, example_of(self._parser, before, about), about.id)
        return work.answer(work.say("example_saved"))

    def distrust(self, about: Answer) -> None:
        """The person's own example is dropped once it has given them a wrong answer."""
        work = self._work
        used = about.trace.memories if about.trace and about.basis == "verified" else ()
        for memory in (memory for memory in self._recall.templates() if memory.id in used):
            self._memory.forget(memory.id, work.entry(), owner=work.access.subject)

    def reteach(self, old: Lesson, text: str) -> Answer:
        work = self._work
        note = old.model_copy(update={"phrase": work.protected(text)})
        lessons = [note] if old.kind == "note" else read_lessons(self._parser, text, None, True)
        if not lessons:
            raise AskBack(work.say("what_was_wrong"))
        learned = work.naming.listed(learn(work, self._memory, each, old.about) for each in lessons)
        return work.answer(work.say("learned", lesson=learned))
