"""The second half of a correction: answering again, and saying what did and did not change."""

from collections.abc import Callable
from typing import NamedTuple

from steward.agent.memory.difference import is_same
from steward.agent.memory.feedback import Feedback
from steward.agent.memory.lessons import mentions
from steward.agent.memory.reading import looks_like_lesson
from steward.agent.memory.tasks import Correction, Definition
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Task
from steward.agent.tasks.thread import Asked, Context
from steward.agent.turn.listening import small_talk
from steward.policy.request import QueryFailed, Refused


class Corrected(NamedTuple):
    answer: Answer
    asked: Asked | None  # what it answers; None if it only says what was learned


class Correcting:
    def __init__(self, parser: Parser, feedback: Feedback, before: Context) -> None:
        self._parser, self._wording = parser, parser.queries.wording
        self._feedback, self._before = feedback, before

    def learn_from(self, asked: Asked, task: Task | None, answer: Answer) -> Corrected:
        """Takes the answer to a correction as what the corrected answer should have been."""
        feedback, said = self._feedback, ""
        if feedback.learned.memories or small_talk(Message(self._parser, asked.text)):
            return Corrected(answer, asked)  # a model has run a correction too, or it is none
        if asked.by_model and (task is None or isinstance(task, Sql)):
            feedback.keep_note(asked.text)
            is_changed = answer.evidence and answer.task != self._before.subject
            said = self._wording.say(f"correction_note_{'guides' if is_changed else 'idle'}")
        elif task and answer.evidence and feedback.old_task:
            said = feedback.compare(task, by_model=asked.by_model)
        return self._corrected(asked, said, answer)

    def redo(
        self,
        asked: Asked,
        lesson: Correction | Definition,
        said: Answer,
        run: Callable[[Task], Answer],
        reread: Callable[[Asked], Answer],
    ) -> Corrected:
        """Answers the corrected question again, unless what was learned does not bear on it."""
        feedback = self._feedback
        learned, question = set(feedback.learned.memories), self._question_to_reread(lesson)
        try:
            if question:
                answer = reread(question)
            elif feedback.task:
                answer = run(feedback.task)
            elif asked.is_correction and feedback.old_task:
                return self._not_redone(said, "correction_no_effect")
            else:
                return Corrected(said, None)
        except (AskBack, Declined, Refused, QueryFailed):
            if not learned:
                raise
            return self._not_redone(said, "correction_not_redone")
        if self._is_only_learned() and learned.isdisjoint(self._parser.queries.tracer.lessons_used):
            return self._not_redone(said, "correction_no_effect")
        if question:
            return Corrected(self._with_opening(said.text, answer), question)
        if asked.by_model or (self._before.asked and self._before.asked.by_model):
            answer = answer.model_copy(update={"basis": "model_intent"})
        return self._corrected(asked, said.text, answer)

    def with_offers(self, answer: Answer) -> Answer:
        """Offers to forget what this turn has learned, or to propose it for everyone."""
        wording = self._wording
        if not self._feedback.learned.memories:
            return answer
        once, everyone = (wording.say(f"correction_offer_{each}") for each in ("once", "everyone"))
        wording.note("correction_offers", once=once, everyone=everyone)
        return answer.model_copy(update={"suggestions": (once, everyone)})

    def _corrected(self, asked: Asked, said: str, answer: Answer) -> Corrected:
        """Once all of a change is remembered, it is the earlier question that has this answer."""
        earlier = self._before.asked if self._is_only_learned() else None
        question = earlier or asked.model_copy(update={"is_correction": True})
        return Corrected(self._with_opening(said, answer), question)

    def _is_only_learned(self) -> bool:
        """Whether the task is the same as before, and only memory can change its answer."""
        new, old = self._feedback.task, self._feedback.old_task
        return bool(self._feedback.learned.memories and new and old and is_same(new, old))

    def _question_to_reread(self, lesson: Correction | Definition) -> Asked | None:
        """Returns the question that has the new name in it, or whose SQL lacks the new rule."""
        before = self._before
        if not self._feedback.learned.memories:
            return None
        if isinstance(lesson, Correction):
            is_sql = isinstance(self._feedback.task, Sql)
            was_read = before.asked and (before.asked.by_model or not before.asked.task)
            candidates = [before.asked] if is_sql and was_read else []
        else:
            asked = (before.pending.asked if before.pending else None, before.asked)
            candidates = [each for each in asked if each and mentions(each.text, lesson.name)]
        for each in filter(None, candidates):
            if not (each.is_correction or looks_like_lesson(Message(self._parser, each.text))):
                return each.unread()
        return None

    def _not_redone(self, said: Answer, why: str) -> Corrected:
        self._wording.notices.clear()
        self._feedback.learned.task = None
        answer = said.model_copy(update={"text": self._wording.say(why)})
        return Corrected(self._with_opening(said.text, answer), None)

    def _with_opening(self, opening: str, answer: Answer) -> Answer:
        text = self._wording.say("gap").join(filter(None, (opening, answer.text)))
        return answer.model_copy(update={"text": text})
