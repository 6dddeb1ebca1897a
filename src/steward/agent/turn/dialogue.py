"""One turn: decide what a message is, and answer it."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial

from steward.agent.analyses.dispatch import analyse
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.registry import ANALYSES
from steward.agent.analyses.runner import Runner
from steward.agent.documents.shelf import offer_passage
from steward.agent.language import function_words
from steward.agent.llm.route import ModelRoute
from steward.agent.llm.session import ModelSession
from steward.agent.memory.corrections import looks_like_lesson, read_lessons
from steward.agent.memory.feedback import Feedback
from steward.agent.memory.learning import learn
from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.verified import verified_answer
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.validation import validated
from steward.agent.present.overview import help_answer
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import prepared
from steward.agent.queries.queries import Queries
from steward.agent.saved.stores import Stores
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Choices, Declined, NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.query import Query, Sql
from steward.agent.tasks.task import Last, Task
from steward.agent.tasks.thread import Asked, Context, Pending, TaskJson
from steward.agent.turn.handlers import TASKS, outer_handlers
from steward.agent.turn.listening import MAX_QUESTION_LENGTH, Listener
from steward.catalog.words import value_key
from steward.core.model import ModelClient

_SQL = re.compile(r"\(*(?:select\b.*\bfrom\b|with\s+(?:recursive\s+)?\S+\s+as\s*\()", re.I | re.S)
# These belong to a conversation, not to one question.
_LASTING_CHOICES = ("route:", "time:")


class Dialogue:
    def __init__(
        self,
        queries: Queries,
        context: Context,
        memory: MemoryStore,
        stores: Stores,
        model: ModelClient | None,
    ) -> None:
        self._queries, self._memory, self._stores = queries, memory, stores
        self._model = ModelSession(model, queries) if model else None
        self._before = context
        self._dispatched: tuple[str, Inquiry] | None = None
        self._may_reuse = True  # not the very answer that is being corrected
        # What the next message builds on. A failure leaves the last good question in place.
        self.context = context.model_copy(
            update={
                "language": queries.wording.language,
                "pending": None,
                "awaits_correction": False,
            }
        )
        queries.view.in_thread.update(context.sources)
        self._parser = Parser(queries)
        self._recall = Recall(queries, memory, self._parser.finder)
        self._parser.taught = self._recall.names
        queries.with_corrections = self._recall.with_rules
        self._last = Last(
            task=_task(context.task),
            subject=_task(context.subject),
            answer_id=context.answer_id,
            has_pii=context.has_pii,
        )
        self._analyses = Runner(ANALYSES, queries)
        self._outer = outer_handlers(
            parser=self._parser,
            recall=self._recall,
            memory=memory,
            dashboards=stores.dashboards,
            schedules=stores.schedules,
            recipes=stores.recipes,
            model=self._model,
            analyses=self._analyses,
            last=self._last,
            before=context,
        )
        self._runner = Runner([*self._outer, *ANALYSES], queries)
        self.listener = Listener(self._parser, context, self._last)
        self.feedback = Feedback(self._parser, self._recall, memory, context)

    def respond(self, text: str, *, is_correction: bool = False) -> Answer:
        queries, before = self._queries, self._before
        queries.tracer.trace.message = "question"
        if resumed := before.pending and before.pending.resumed(text):
            queries.tracer.trace.message = "reply"
            return self._answer(resumed)
        if _SQL.match(statement := text.strip("`; \n").removeprefix("sql\n")):
            self.context = Context(language=queries.wording.language)
            return self._runner.run(Sql(sql=statement, as_written=True))
        if len(text) > MAX_QUESTION_LENGTH:
            raise Declined("too_long", queries.wording.say("too_long", limit=MAX_QUESTION_LENGTH))
        text = " ".join(text.split())
        if "help" in function_words().get(value_key(text), ()) or not text:
            return help_answer(queries)
        is_correction = is_correction or before.awaits_correction
        lasting = before.asked.chosen if before.asked else {}
        chosen = {key: label for key, label in lasting.items() if key.startswith(_LASTING_CHOICES)}
        asked = Asked(text=text, after=before.subject, chosen=chosen, is_correction=is_correction)
        if filled := self.listener.filling(text):
            queries.tracer.trace.message = "reply"
        if is_correction:
            queries.tracer.trace.message = "other"
        return self._answer(filled or asked)

    def perform(self, task: Callable[[Inquiry], Answer], text: str) -> Answer:
        """Work that no message asks for now, such as a digest."""
        inquiry = self._inquiry(Asked(text=text))
        answer = task(inquiry)
        self._recall.cite_used()
        subject = answer.task or (Query.of(inquiry.intent).to_json() if inquiry.intent else None)
        self.context.task = self.context.subject = subject
        return answer

    def run(self, task: Task, text: str) -> Answer:
        """Answers a task that came as JSON or from a form, with no words to read."""
        self._queries.tracer.trace.message = "question"
        return self._answer(Asked(text=text, task=task.to_json()))

    def thumbs_down(self) -> Answer:
        self.context.awaits_correction = True
        self.context.pending = self._before.pending
        return self._queries.wording.answer(self._queries.wording.say("what_was_wrong"), "clarify")

    def _answer(self, asked: Asked) -> Answer:
        queries = self._queries
        queries.wording.choices = Choices(asked.chosen)
        queries.take_up(asked.text)
        try:
            return self._learn(asked) or self._ask(asked)
        except AskBack as back:
            self.context.pending = Pending.of(asked, back)
            return queries.wording.answer(
                back.text, "clarify", options=self.context.pending.options
            )

    def _learn(self, asked: Asked) -> Answer | None:
        queries = self._queries
        if queries.scope.question.rerun or asked.task:
            return None
        lessons = read_lessons(self._parser, asked.text, self._earlier(asked), asked.is_correction)
        if not lessons:
            return None
        about, queries.tracer.trace.message = self._before.answer_id, "other"
        learned = queries.wording.listed(
            learn(queries, self._memory, each, about) for each in lessons
        )
        self._recall.forget_cache()
        self._parser.forget_lookups()
        return self._redo(queries.wording.say("learned", lesson=learned))

    def _redo(self, opening: str) -> Answer:
        queries, before = self._queries, self._before
        wording = queries.wording
        waiting = before.pending.asked if before.pending else None
        last = (
            waiting
            if waiting and not looks_like_lesson(waiting.text) and not waiting.is_correction
            else before.asked
        )
        if last is None:
            return wording.answer(opening)
        wording.choices, self._may_reuse = Choices(last.chosen), False
        queries.take_up(last.text)
        try:
            answer = self._ask(
                last.model_copy(
                    update={"task": None, "queued": (), "by_model": False, "is_correction": False}
                )
            )
        except (AskBack, Declined):
            wording.notices.clear()
            return wording.answer(opening)
        return answer.model_copy(update={"text": opening + wording.say("gap") + answer.text})

    def _ask(self, asked: Asked) -> Answer:
        if asked.by_model:
            answer = self._by_model(asked, None)
        elif asked.task:
            answer = self._run(validated(TASKS.validate_python(asked.task), self._parser))
        else:
            try:
                answer = self._by_parser(asked)
            except NotUnderstood as gap:
                self._refuse_writes(asked.text)
                if asked.is_correction and not self._queries.scope.question.rerun:
                    return self._keep_as_note(asked, gap)
                verified = self._may_reuse and verified_answer(
                    self._parser, self._recall, asked.text
                )
                answer = verified or self._by_model(asked, gap)
        self._remember(asked.model_copy(update={"candidates": {}}), answer)
        return answer

    def _by_parser(self, asked: Asked) -> Answer:
        message, last = Message(self._parser, asked.text), self._last_for(asked)
        for handler in self._outer:
            if task := handler.read(message.copy(), last):
                return self._run(task)
        return self._analyse(asked) or self._run(self._analyses.read(message, last))

    def _by_model(self, asked: Asked, gap: NotUnderstood | None) -> Answer:
        if self._model is None:
            raise offer_passage(self._queries, gap or NotUnderstood(""), asked.text) from None
        route = ModelRoute(
            queries=self._queries,
            model=self._model,
            parser=self._parser,
            recall=self._recall,
            recipes=self._stores.recipes,
            before=self._before,
            last=self._last_for(asked),
            runner=self._runner,
        )
        return route.answer(asked, gap)

    def _run(self, task: Task) -> Answer:
        told = self._queries.protected(task.model_dump_json(exclude_defaults=True))
        self._queries.tracer.add("intent", "vocabulary", intent=told)
        return self._runner.run(task)

    def _last_for(self, asked: Asked) -> Last:
        """Returns the thread as it was when this was first asked."""
        if asked.after == self._before.subject:
            return self._last
        return replace(self._last, task=_task(asked.after), subject=_task(asked.after))

    def _earlier(self, asked: Asked) -> Intent | None:
        query = self._last_for(asked).query
        return intent_of(self._queries.wording, query) if query else None

    def _inquiry(self, asked: Asked) -> Inquiry:
        return Inquiry(
            self._queries,
            self._parser,
            asked.text,
            self._earlier(asked),
            partial(prepared, self._queries),
            self._model,
            self._stores,
            self._before,
        )

    def _analyse(self, asked: Asked) -> Answer | None:
        before, inquiry = self._before, self._inquiry(asked)
        inquiry.state = deepcopy(before.state)
        found = analyse(inquiry, before.analysis)
        if found is None:
            return None
        self._queries.tracer.add("intent", "analysis", analysis=found[0])
        self._dispatched = (found[0], inquiry)
        return found[1]

    def _remember(self, asked: Asked, answer: Answer) -> None:
        queries, context = self._queries, self.context
        self._recall.cite_used()
        task = _task(answer.task)
        context.task, context.analysis, context.state = answer.task, "", {}
        if task and task.is_command:
            return
        context.asked, context.subject = asked, answer.task
        if self._dispatched:
            context.analysis, inquiry = self._dispatched
            context.state = inquiry.state
            context.subject = Query.of(inquiry.intent).to_json() if inquiry.intent else None
            context.asked = None if inquiry.is_command else asked
        context.answer_id, context.is_opening = answer.id, self._is_opening(asked)
        context.has_pii = bool(queries.request.placeholders)
        # "Only web" means nothing without the question before it.
        is_edit = context.subject and asked.after and queries.is_follow_up
        earlier = f"{self._before.logged}; " if is_edit else ""
        context.logged = (earlier + queries.protected(asked.text))[-MAX_QUESTION_LENGTH:]
        if answer.evidence and self._model:
            context.keep(answer.evidence[0])

    def _is_opening(self, asked: Asked) -> bool:
        before = self._before
        is_redone = before.asked is not None and before.asked.text == asked.text
        return before.is_opening if is_redone else not before.logged

    def _keep_as_note(self, asked: Asked, gap: NotUnderstood) -> Answer:
        queries, before = self._queries, self._before
        note = Lesson(kind="note", phrase=queries.protected(asked.text), sources=before.sources)
        learn(queries, self._memory, note, before.answer_id)
        if self._model is None:
            self.context.awaits_correction = True
            raise AskBack(queries.wording.say("note_saved", problem=gap.text))
        return self._redo(queries.wording.say("note_saved_for_model"))

    def _refuse_writes(self, text: str) -> None:
        tokens = self._parser.tokens(text, search=False)
        first = next((t for t in tokens if not t.has("filler", "again", "and", "until")), None)
        if first and "write" in first.classes:
            raise Declined("read_only", self._queries.wording.say("read_only"))


def _task(stored: TaskJson | None) -> Task | None:
    return TASKS.validate_python(stored) if stored else None
