"""One turn: decide what a message is, and answer it."""

import re
from collections.abc import Callable
from copy import deepcopy

from steward.agent.analyses.dispatch import RECIPES, analyse
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.query.answer import answer_intent
from steward.agent.documents.shelf import offer_passage
from steward.agent.language import function_words
from steward.agent.llm.route import ModelRoute, confirm_reading
from steward.agent.llm.session import ModelSession
from steward.agent.memory.corrections import looks_like_lesson, read_lessons
from steward.agent.memory.feedback import Feedback
from steward.agent.memory.learning import learn
from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.verified import verified_answer
from steward.agent.parse.parser import Parser
from steward.agent.present.overview import help_answer
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.checks import checked
from steward.agent.queries.hidden_cells import without_hidden_cells
from steward.agent.queries.queries import Queries
from steward.agent.saved.stores import Stores
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Choices, Declined, NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.thread import Asked, Context, Pending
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
        self.listener = Listener(self._parser, context)
        self.feedback = Feedback(self._parser, self._recall, memory, context)

    def respond(self, text: str, *, is_correction: bool = False) -> Answer:
        queries, before = self._queries, self._before
        queries.tracer.trace.message = "question"
        if resumed := before.pending and before.pending.resumed(text):
            queries.tracer.trace.message = "reply"
            return self._answer(resumed)
        if _SQL.match(statement := text.strip("`; \n").removeprefix("sql\n")):
            self.context = Context(language=queries.wording.language)
            return answer_sql(queries, queries.run(statement, "sql", as_written=True), "own_sql")
        if len(text) > MAX_QUESTION_LENGTH:
            raise Declined("too_long", queries.wording.say("too_long", limit=MAX_QUESTION_LENGTH))
        text = " ".join(text.split())
        if "help" in function_words().get(value_key(text), ()) or not text:
            return help_answer(queries)
        is_correction = is_correction or before.awaits_correction
        lasting = before.asked.chosen if before.asked else {}
        chosen = {key: label for key, label in lasting.items() if key.startswith(_LASTING_CHOICES)}
        asked = Asked(text=text, after=before.intent, chosen=chosen, is_correction=is_correction)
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
        self.context.intent = inquiry.intent
        return answer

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
        if queries.scope.question.rerun:
            return None
        lessons = read_lessons(self._parser, asked.text, asked.after, asked.is_correction)
        if not lessons:
            return None
        about, queries.tracer.trace.message = self._before.answer_id, "other"
        learned = queries.wording.listed(
            learn(queries, self._memory, each, about) for each in lessons
        )
        self._recall.forget_cache()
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
            answer = self._ask(last.model_copy(update={"reading": None, "is_correction": False}))
        except (AskBack, Declined):
            wording.notices.clear()
            return wording.answer(opening)
        return answer.model_copy(update={"text": opening + wording.say("gap") + answer.text})

    def _ask(self, asked: Asked) -> Answer:
        queries = self._queries
        try:
            if asked.reading is None:
                return self._analyse(asked) or self._run(
                    asked, self._parser.intent(asked.text, asked.after)
                )
        except NotUnderstood as gap:
            self._refuse_writes(asked.text)
            if asked.is_correction and not queries.scope.question.rerun:
                return self._keep_as_note(asked, gap)
            if answer := self._may_reuse and verified_answer(
                self._parser, self._recall, asked.text
            ):
                self._remember(asked, None, answer)
                return answer
            if self._model is None:
                raise offer_passage(queries, gap, asked.text) from None
            queries.tracer.add("intent", "vocabulary", message=queries.protected(gap.text))
            means = (self._parser, self._recall, self._before, self._recipe)
            found = ModelRoute(queries, self._model, *means).understand(asked, gap)
            if isinstance(found, Answer):
                self._remember(asked.model_copy(update={"candidates": {}}), None, found)
                return found
            asked.reading = found
        confirm_reading(queries.wording, self._parser, asked)
        return self._run(asked, asked.reading or Intent())

    def _recipe(self, text: str) -> Answer:
        """A model's question, to the workflows that only read."""
        found = analyse(self._inquiry(Asked(text=text)), "", only=RECIPES)
        if found:
            return found[1]
        return answer_intent(
            self._queries, self._prepared(self._parser.intent(text)), by_model=True
        )

    def _inquiry(self, asked: Asked) -> Inquiry:
        means = (self._prepared, self._model, self._stores)
        return Inquiry(self._queries, self._parser, asked.text, asked.after, *means, self._before)

    def _analyse(self, asked: Asked) -> Answer | None:
        before, inquiry = self._before, self._inquiry(asked)
        inquiry.state = deepcopy(before.state)
        found = analyse(inquiry, before.analysis)
        if found is None:
            return None
        self._queries.tracer.add("intent", "analysis", analysis=found[0])
        self._remember(asked, inquiry.intent, found[1])
        self.context.analysis, self.context.state = found[0], inquiry.state
        if inquiry.is_command:
            self.context.asked = None
        return found[1]

    def _run(self, asked: Asked, intent: Intent) -> Answer:
        intent = self._checked(intent)
        applied = self._applied(intent)
        reader = "vocabulary" if asked.reading is None else "model"
        told = self._queries.protected(applied.model_dump_json(exclude_defaults=True))
        self._queries.tracer.add("intent", reader, intent=told)
        answer = answer_intent(self._queries, applied, by_model=asked.reading is not None)
        self._remember(asked, intent, answer)
        return answer

    def _prepared(self, intent: Intent) -> Intent:
        return self._applied(self._checked(intent))

    def _applied(self, intent: Intent) -> Intent:
        """With the filters that hold for this asker alone, which a follow-up does not carry on."""
        return without_hidden_cells(self._queries.wording, self._recall.with_rules(intent))

    def _checked(self, intent: Intent) -> Intent:
        self._queries.protect_values(intent.filters)
        return checked(self._queries, intent)

    def _remember(self, asked: Asked, intent: Intent | None, answer: Answer) -> None:
        queries, context = self._queries, self.context
        self._recall.cite_used()
        context.asked, context.intent, context.analysis, context.state = asked, intent, "", {}
        context.answer_id, context.is_opening = answer.id, self._is_opening(asked)
        context.has_pii = bool(queries.request.placeholders)
        # "Only web" means nothing without the question before it.
        is_edit = intent and asked.after and queries.is_follow_up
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
