"""Reads and answers corrections and definitions."""

from steward.agent.analyses.runner import Runner
from steward.agent.memory.feedback import Feedback, lesson_of
from steward.agent.memory.reading import read_lesson
from steward.agent.memory.recall import describe
from steward.agent.memory.tasks import Correction, CorrectionScope, Definition
from steward.agent.parse.message import Message
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording

MemoryTask = Correction | Definition | CorrectionScope


class MemoryHandler:
    """Its answer says what was remembered. The turn then answers the corrected question again."""

    task_types = (Correction, Definition, CorrectionScope)

    def __init__(self, feedback: Feedback, analyses: Runner) -> None:
        self._feedback, self._analyses = feedback, analyses

    def read(self, message: Message, last: Last) -> Task | None:
        try:
            return read_lesson(message, self._feedback.corrected(last))
        except NotUnderstood as gap:
            raise NotUnderstood(message.wording.say("lesson_unclear", problem=gap.text)) from None

    def describe(self, task: MemoryTask, wording: Wording) -> str:
        if isinstance(task, CorrectionScope):
            return wording.say(f"correction_offer_{task.scope}")
        if isinstance(task, Definition):
            return describe(wording, lesson_of(task))
        parts = [self._analyses.describe(task.task)] if task.task else []
        if task.measures:
            parts.append(wording.listed(map(wording.measure, task.measures)))
        if task.filters:
            conditions = wording.listed(map(wording.filter, task.filters))
            parts.append(wording.say("reading_correction_rows", conditions=conditions))
        if task.once:
            parts.append(wording.say("correction_offer_once"))
        return wording.say("reading_correction", change=wording.say("pause").join(parts))

    def answer(self, task: MemoryTask, queries: Queries) -> Answer:
        if isinstance(task, Correction):
            text = self._feedback.correct(task)
        elif isinstance(task, Definition):
            text = self._feedback.define(task)
        elif task.scope == "once":
            text = self._feedback.undo()
        else:
            text = self._feedback.propose()
        return queries.wording.answer(text)
