"""Questions in threads: each person's own context, the audience rule, and the stored answer."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from threading import Lock

import structlog

from steward.agent.tasks.answer import Answer, Language, Question, new_answer_id
from steward.agent.tasks.task import Task
from steward.bot.service.history import History, shown_by
from steward.bot.service.options import is_reply
from steward.bot.service.phrases import phrase
from steward.bot.service.project import Project
from steward.bot.service.turns import REPLY, Turn, TurnStore
from steward.bot.service.unanswered.ledger import Ledger
from steward.core.errors import ConfigError
from steward.core.telemetry import stage
from steward.policy.access import Access
from steward.policy.audience import may_post
from steward.policy.request import Refused

# Through `logging`, so that a program which never sets up logs is not told of each answer.
log = structlog.wrap_logger(logging.getLogger(__name__))


class Conversations:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sealer = project.sealer
        self.turns = TurnStore(project.state, self.sealer)
        self.history = History(project)
        self.unanswered = Ledger(project.state, self.turns)
        self._refreshing = Lock()
        self._logged: list[str] = []

    def ask(
        self,
        asked: str | Task,
        asker: str,
        *,
        thread: str | None = None,
        channel: str = "",
        today: date | None = None,
        surface: str = "cli",
        operator: str = "",
        progress: Callable[[str], None] | None = None,
    ) -> Answer:
        """Answers a message, or a task that is given whole."""
        self.refresh()
        text = asked if isinstance(asked, str) else asked.to_text()
        key = None if thread is None else f"{surface}:{thread}"
        question = Question(text, asker, surface, operator, channel, today, progress=progress)
        after = self.turns.latest(key, self.person(asker)) if key else None
        if isinstance(asked, str):
            return self.take_turn(question, key, after).answer
        respond = partial(self.project.analyst.run, task=asked)
        return self._turn(respond, question, key, after, ()).answer

    def feedback(
        self, answer_id: str, asker: str, up: bool, correction: str = "", operator: str = ""
    ) -> Answer:
        self.refresh()
        about = self.own_turn(answer_id, asker)
        question = Question(correction, asker, operator=operator, today=about.today)
        return self.take_feedback(question, about.thread, about, up).answer

    def own_turn(self, answer_id: str, asker: str) -> Turn:
        about = self.turns.get(answer_id)
        if about is None or about.asker != self.person(asker):
            raise ConfigError(
                f"{asker} has no answer with the id '{answer_id}'. Give the `id` of an answer to "
                "their own question, as `steward ask --json` prints it."
            )
        return about

    def take_turn(
        self, question: Question, thread: str | None, after: Turn | None, script: Sequence[str] = ()
    ) -> Turn:
        """Answer a question that may follow `after`, an earlier turn of the same person."""
        turn = self._turn(self.project.analyst.answer, question, thread, after, script)
        if after and turn.answer.trace and turn.answer.trace.learned:  # a typed correction
            about = (after.answer.context or {}).get("answer_id", after.answer.id)
            self.turns.record_signal(about, turn.asker, "correction")
        return turn

    def take_task_turn(
        self, question: Question, task: Task, thread: str, after: Turn | None, language: Language
    ) -> Turn:
        """For a task from a form. Nobody saw it being made, so others cannot run it again.

        A refusal or a question back would repeat the picks, so it is for the asker alone.
        """

        def respond(question: Question) -> Answer:
            answer = self.project.analyst.run(question, task, language)
            is_personal = answer.personal or answer.status != "answered"
            return answer.model_copy(update={"personal": is_personal})

        return self._turn(respond, question, thread, after, ())

    def take_agent_turn(
        self, respond: Callable[[Question], Answer], question: Question, after: Turn | None
    ) -> Turn:
        """For an outside program. It tries again by itself, so no late answer is ever owed."""

        def respond_once(question: Question) -> Answer:
            return respond(question).model_copy(update={"gap": None})

        return self._turn(respond_once, question, None, after, ())

    def take_saved_turn(self, respond: Callable[[Question], Answer], question: Question) -> Turn:
        """For a digest or an alert, which follows nothing."""
        return self._turn(respond, question, None, None, ())

    def take_late_turn(
        self, respond: Callable[[Question], Answer], question: Question, about: Turn
    ) -> Turn:
        """For a question that `about` did not answer. It is in no thread until it is delivered."""
        assert about.answer.gap is not None
        question = replace(question, text=about.answer.gap.question)
        return self._turn(respond, question, None, None, about.script, about.answer.id)

    def take_feedback(self, question: Question, thread: str | None, about: Turn, up: bool) -> Turn:
        """The question's text is the correction, or empty."""
        signal = "up" if up else "correction" if question.text else "down"
        self.turns.record_signal(about.answer.id, about.asker, signal)

        def respond(question: Question) -> Answer:
            return self.project.analyst.feedback(question, about.answer, up)

        # Thanks for a thumbs-up is no turn of the conversation.
        return self._turn(respond, question, None if up else thread, about, about.script)

    def rerun(self, question: Question, thread: str | None, script: Sequence[str]) -> Turn:
        """Ask a thread's public messages again, as this asker and from no context but their own."""
        last = replace(question, text=script[-1], rerun=True)
        return self.take_turn(self.caught_up(last, script[:-1]), thread, None, script)

    def caught_up(self, question: Question, script: Sequence[str]) -> Question:
        """The question with the context that its asker gets by sending these messages first."""
        context = None
        for text in script:
            step = replace(
                question, text=text, context=context, answer_id=new_answer_id(), rerun=True
            )
            context = self.project.analyst.answer(step).context
        return replace(question, context=context)

    def readdressed(self, turn: Turn) -> Answer:
        """Its answer under the policy as it is now: time passes between a query and the reply."""
        if turn.answer.delivery == "private":
            return turn.answer
        self.refresh()
        asker = self.access(turn.asker)
        return self._addressed(turn, asker)

    def refresh(self) -> None:
        """Import changed files. For a broken one, log it once and keep the last good version."""
        with self._refreshing:
            problems = self.project.import_catalog_files() + self.project.import_policy_file()
            if problems != self._logged:
                for problem in problems:
                    log.warning("project_file_problem", problem=problem)
            self._logged = problems

    def person(self, *ids: str) -> str:
        """The id in the policy, or the first of these if it knows none of them."""
        return self.project.policies.identify(*ids) or ids[0]

    def access(self, person: str) -> Access | None:
        try:
            return self.project.policies.access(person)
        except Refused:
            return None

    def is_current(self, turn: Turn) -> bool:
        """Whether its asker's access and the catalog are exactly as they were when they asked.

        An answer that was never delivered is otherwise worked out again. One that was delivered
        is opened through `history`. During a pause it raises `Paused`.
        """
        self.project.policies.pause.check(language=turn.answer.language)
        return turn.fingerprint == _fingerprint(self.access(turn.asker))

    def _turn(
        self,
        respond: Callable[[Question], Answer],
        question: Question,
        thread: str | None,
        after: Turn | None,
        script: Sequence[str],
        late_for: str = "",
    ) -> Turn:
        person = self.person(question.asker)
        if after is not None and after.asker == person:
            question = replace(question, context=after.answer.context)
        before = self.access(person)
        with stage("answer", question.answer_id) as answering:
            answer = respond(question)
            answering.outcome = answer.status
            answering.note(surface=question.surface, route=answer.route)
            log.info("answered", status=answer.status, surface=question.surface)
        now = self.access(person)  # it may have changed between two of the answer's queries
        longest = self.project.settings.guard.max_sql_length
        turn = Turn(
            asker=person,
            fingerprint=_fingerprint(before),
            question=self.project.pii.protect(question.text[:longest])[0],
            answer=answer,
            thread=thread,
            channel=question.channel,
            today=question.today,
            script=tuple(script),
            shown=shown_by(answer, before, now),
            surface=question.surface,
            origin=question.origin,
            corrects=_corrected(after, question, answer),
            late_for=late_for,
        )
        turn = turn.model_copy(update={"answer": self._addressed(turn, now)})
        self.turns.add(turn)
        if after and after.asker == person and is_reply(turn, after):
            self.turns.continue_in(turn, REPLY + after.answer.id)
        if not late_for:
            self.unanswered.note(turn, after, before)
        return turn

    def _addressed(self, turn: Turn, asker: Access | None) -> Answer:
        answer, channel = turn.answer, turn.channel
        if not channel:
            return answer
        # The audience rule compares the asker's access now, which must cover what the queries had.
        if asker is None or answer.personal or not self.history.may_see(asker, turn):
            return answer.model_copy(update={"delivery": "private"})
        clearance = self.project.policies.channel_access(channel)
        if clearance is not None and may_post(asker, clearance, answer.sources):
            return answer
        why = "channel_uncleared" if clearance is None else "channel_narrower"
        return made_private(answer, phrase(why, answer.language, channel=channel))


def made_private(answer: Answer, why: str) -> Answer:
    return answer.model_copy(update={"delivery": "private", "notices": (*answer.notices, why)})


def _corrected(after: Turn | None, question: Question, answer: Answer) -> str:
    """Returns the id of the answer that the message corrects, if it is a correction."""
    if not (after and question.text and answer.trace and answer.trace.message == "other"):
        return ""
    return str((after.answer.context or {}).get("answer_id", after.answer.id))


def _fingerprint(access: Access | None) -> str:
    return access.fingerprint if access else ""
