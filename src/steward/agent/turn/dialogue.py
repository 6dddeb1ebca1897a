"""One turn: decide what a message is, and answer it."""

from contextlib import suppress
from dataclasses import replace

from steward.agent.analyses.registry import ANALYSES
from steward.agent.analyses.runner import Runner
from steward.agent.documents.shelf import offer_passage
from steward.agent.language import function_words
from steward.agent.llm.route import ModelRoute
from steward.agent.llm.session import ModelSession
from steward.agent.memory.feedback import Feedback
from steward.agent.memory.reading import looks_like_lesson, read_lesson
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.tasks import Correction, CorrectionScope, Definition
from steward.agent.memory.verified import verified_answer
from steward.agent.parse.message import Message
from steward.agent.parse.offers import UnknownWords
from steward.agent.parse.parser import Parser
from steward.agent.parse.skipped.declining import decline_skipped_name
from steward.agent.parse.validation import validated
from steward.agent.reference.explore.handler import Help
from steward.agent.reference.listing import Listing
from steward.agent.saved.stores import Stores
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Choices, Declined, NotUnderstood
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.query import Query, Sql
from steward.agent.tasks.task import Last, Task, parts_of
from steward.agent.tasks.thread import Asked, Context, Pending, TaskJson
from steward.agent.turn.correcting import Correcting
from steward.agent.turn.handlers import TASKS, handlers_for
from steward.agent.turn.listening import MAX_QUESTION_LENGTH, Listener, asks_to_write, small_talk
from steward.agent.turn.offering.offers import with_offers
from steward.agent.turn.offering.trial import Trial
from steward.agent.turn.typed_sql import statement_in
from steward.catalog.words import value_key
from steward.core.model import ModelClient

# These belong to a conversation, not to one question.
_LASTING_CHOICES = ("route:", "time:", "rows:", "guess:")


class Dialogue:
    def __init__(
        self,
        parser: Parser,
        recall: Recall,
        context: Context,
        memory: MemoryStore,
        stores: Stores,
        model: ModelClient | None,
    ) -> None:
        queries = self._queries = parser.queries
        self.parser, self._recall, self._stores = parser, recall, stores
        self._model = ModelSession(model, queries) if model else None
        self._wording, self._before = queries.wording, context
        self.asked: Asked | None = None  # the question of this turn, with any reply filled in
        self.unknown: UnknownWords | None = None  # also if a model then read on
        # What the next message builds on. A failure leaves the last good question in place.
        self.context = context.model_copy(
            update={
                "language": queries.wording.language,
                "pending": None,
                "awaits_correction": False,
            }
        )
        queries.view.in_thread.update(context.sources)
        self._last = Last(
            task=_task(context.task),
            subject=_task(context.subject),
            answer_id=context.answer_id,
            has_pii=context.has_pii,
        )
        self.feedback = Feedback(self.parser, self._recall, memory, context, self._last)
        self._analyses = Runner(ANALYSES, queries)
        handlers = handlers_for(
            parser=parser,
            recall=recall,
            feedback=self.feedback,
            stores=stores,
            model=self._model,
            analyses=self._analyses,
            last=self._last,
            before=context,
        )
        self._runner = Runner(handlers, queries)
        self.listener = Listener(self.parser, self._runner, context, self._last)

    def respond(self, text: str, *, is_correction: bool = False) -> Answer:
        queries, before = self._queries, self._before
        queries.tracer.trace.message = "question"
        if resumed := self.listener.resumed(text):
            queries.tracer.trace.message = "reply"
            queries.rulings.replied_to = before.pending.key if before.pending else ""
            return queries.rulings.told(self._answer(resumed))
        if self.listener.declines(text):
            queries.tracer.trace.message = "reply"
            return self._wording.answer(self._wording.say("declined"))
        if statement := statement_in(text):
            self.context = Context(language=queries.wording.language)
            by_agent = bool(queries.scope.question.client)
            return self._runner.run(Sql(sql=statement, as_written=not by_agent, by_agent=by_agent))
        if len(text) > MAX_QUESTION_LENGTH:
            raise Declined("too_long", queries.wording.say("too_long", limit=MAX_QUESTION_LENGTH))
        text = " ".join(text.split())
        if "help" in function_words().get(value_key(text), ()) or not text:
            return self._runner.run(Help())
        is_correction = is_correction or before.awaits_correction
        lasting = before.asked.chosen if before.asked else {}
        chosen = {key: label for key, label in lasting.items() if key.startswith(_LASTING_CHOICES)}
        asked = Asked(text=text, after=before.subject, chosen=chosen, is_correction=is_correction)
        if filled := self.listener.filling(text):
            queries.tracer.trace.message = "reply"
        if is_correction:
            queries.tracer.trace.message = "other"
        return self._answer(filled or asked)

    def run(self, task: Task, text: str) -> Answer:
        """Answers a task that came as JSON or from a form, with no words to read."""
        self._queries.tracer.trace.message = "question"
        return self._answer(Asked(text=text, task=task.to_json()))

    def again(self, asked: Asked) -> Answer:
        """Answers a question that once got no answer, with the choices that were made for it."""
        asked = asked.unread() if asked.by_model else asked
        if not (asked.after or asked.chosen or asked.task):
            return self.respond(asked.text)
        self._queries.tracer.trace.message = "question"
        return self._answer(asked)

    def listing(self, words: str) -> Listing:
        self._queries.tracer.trace.message = "other"
        return Listing(self.parser, self._recall, words)

    def thumbs_down(self) -> Answer:
        self.context.awaits_correction = True
        self.context.pending = self._before.pending
        return self._wording.answer(self._wording.say("what_was_wrong"), "clarify")

    def _answer(self, asked: Asked) -> Answer:
        self.asked = asked
        self._take_up(asked)
        try:
            return self._finish(asked, self._read_and_run(asked))
        except AskBack as back:
            self.context.pending = Pending.of(asked, back)
            return self._wording.answer(back.text, "clarify", options=self.context.pending.options)

    def _take_up(self, asked: Asked) -> None:
        self._wording.choices = Choices(asked.chosen)
        self._queries.take_up(asked.text)

    def _reread(self, asked: Asked) -> Answer:
        """Answers an earlier question afresh, and not from the example that may have misled it."""
        self._take_up(asked)
        return self._read_and_run(asked, may_reuse=False)

    def _read_and_run(self, asked: Asked, *, may_reuse: bool = True) -> Answer:
        if asked.by_model:
            return self._by_model(asked, None)
        if asked.task:
            return self._run(validated(TASKS.validate_python(asked.task), self.parser))
        try:
            return self._by_parser(asked)
        except NotUnderstood as gap:
            may_edit = self._model is not None and self._last.task is not None
            if asks_to_write(Message(self.parser, asked.text), may_edit=may_edit):
                raise Declined("read_only", self._wording.say("read_only")) from None
            if may_reuse and not asked.is_correction:
                verified = verified_answer(self.parser, self._recall, self._analyses, asked.text)
                if verified:
                    return verified
            return self._by_model(asked, gap)

    def _by_parser(self, asked: Asked) -> Answer:
        message, last = Message(self.parser, asked.text), self._last_for(asked)
        if self._model is None and (reply := small_talk(message)):
            return self._wording.answer(reply)
        corrected = Feedback.corrected(last)
        if asked.is_correction and (lesson := read_lesson(message.copy(), corrected, "correction")):
            return self._run(lesson)
        if self.parser.queries.access.catalog.skipped and not looks_like_lesson(message.copy()):
            decline_skipped_name(message)
        try:
            return self._run(self._trial(asked).read(message))
        except AskBack as back:
            if self._model and back.model_first:
                raise NotUnderstood(back.text, key=back.key, choices=back.choices) from None
            raise

    def _by_model(self, asked: Asked, gap: NotUnderstood | None) -> Answer:
        gap = gap or NotUnderstood("")
        self.unknown = gap if isinstance(gap, UnknownWords) else None
        if self._model is None and self._teaches(asked):
            self.feedback.keep_note(asked.text)
            self.context.awaits_correction, self.context.learned = True, self.feedback.learned
            raise AskBack(self._wording.say("note_saved", problem=gap.text)) from None
        if self._model is None:
            offered = with_offers(self._trial(asked), gap)
            raise offer_passage(self._queries, offered, asked.text) from None
        route = ModelRoute(
            queries=self._queries,
            model=self._model,
            parser=self.parser,
            recall=self._recall,
            stores=self._stores,
            before=self._before,
            last=self._last_for(asked),
            runner=self._runner,
            is_small_talk=bool(small_talk(Message(self.parser, asked.text))),
        )
        return route.answer(asked, None if asked.by_model else gap)

    def _run(self, task: Task) -> Answer:
        self._queries.protect_values(parts_of(task, Filter))
        told = self._queries.protected(task.model_dump_json(exclude_defaults=True))
        self._queries.tracer.add("intent", "vocabulary", intent=told)
        return self._runner.run(task)

    def _trial(self, asked: Asked) -> Trial:
        last = self._last_for(asked)
        is_list = isinstance(last.subject, Query) and not last.subject.measures
        has_figure = asked.is_correction or (bool(self._before.sources) and not is_list)
        return Trial(self.parser, self._runner, last, has_figure=has_figure)

    def _last_for(self, asked: Asked) -> Last:
        """Returns the thread as it was when this was first asked."""
        if asked.after == self._before.subject:
            return self._last
        return replace(self._last, task=_task(asked.after), subject=_task(asked.after))

    def _finish(self, asked: Asked, answer: Answer) -> Answer:
        """Learns from a correction, and leaves in the thread what the next message builds on."""
        task, context, feedback = _task(answer.task), self.context, self.feedback
        correcting = Correcting(self.parser, feedback, self._before)
        answered: Asked | None = asked
        if isinstance(task, Correction | Definition | CorrectionScope):
            self._queries.tracer.trace.message = "other"
        if isinstance(task, CorrectionScope):
            if task.scope == "once" and context.learned:
                context.subject, context.learned = context.learned.task or context.subject, None
            return answer
        if isinstance(task, Correction | Definition):
            answer, answered = correcting.redo(asked, task, answer, self._run, self._reread)
        elif self._teaches(asked) and not (task and task.is_command):
            answer, answered = correcting.learn_from(asked, task, answer)
        if answered:
            self._remember(answered, answer)
        if feedback.learned.memories:
            context.learned = feedback.learned
            if answered and feedback.task and answered is self._before.asked:
                context.task = context.subject = feedback.task.to_json()
        return correcting.with_offers(answer)

    def _teaches(self, asked: Asked) -> bool:
        question = self._queries.scope.question
        may_correct = question.allowed_tasks is None or Correction in question.allowed_tasks
        return asked.is_correction and may_correct and not question.rerun

    def _remember(self, asked: Asked, answer: Answer) -> None:
        queries, context, before = self._queries, self.context, self._before
        self._recall.cite_used()
        if not (answer.task or answer.evidence):  # small talk
            return
        task = _task(answer.task)
        context.task = answer.task
        if task and task.is_command:
            return
        context.asked = asked.model_copy(update={"candidates": {}})
        context.subject, context.answer_id, context.learned = answer.task, answer.id, None
        context.has_pii = bool(queries.request.placeholders)
        if before.asked and (before.asked.text, before.asked.after) == (asked.text, asked.after):
            context.has_pii = context.has_pii or before.has_pii  # it is answered again
        else:
            earlier = f"{before.logged}; " if self._builds_on_last(asked, task) else ""
            context.logged = (earlier + queries.protected(asked.text))[-MAX_QUESTION_LENGTH:]
            context.is_opening = not before.logged
        if answer.evidence and self._model:
            context.keep(answer.evidence[0])

    def _builds_on_last(self, asked: Asked, task: Task | None) -> bool:
        """Whether the message, as "only web" does, means nothing without the one before it."""
        last, message = self._last_for(asked), Message(self.parser, asked.text)
        if last.subject is None or asked.is_correction:
            return last.subject is not None
        if asked.by_model or asked.task:
            return False
        if isinstance(task, Query):
            with suppress(AskBack):  # another handler has read it
                return message.query(last.query).is_edit
        return type(task) is type(last.subject) or not message.tokens().of_kind("name")


def _task(stored: TaskJson | None) -> Task | None:
    return TASKS.validate_python(stored) if stored else None
