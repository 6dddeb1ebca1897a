"""What a thumb, a correction or an operator's edit does to memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from steward.agent.memory.difference import (
    Limit,
    Swap,
    added_limits,
    is_same,
    measures_of,
    plain,
    swap_between,
    with_filters,
    without_limits,
)
from steward.agent.memory.lessons import Lesson, mentions, topic_of
from steward.agent.memory.reading import MAX_NAME_WORDS, is_fit_name, read_lesson
from steward.agent.memory.recall import Recall, describe
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.tasks import Correction, CorrectionScope, Definition
from steward.agent.memory.validity import schema_digest
from steward.agent.memory.verified import example_of
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.task import Last, Task
from steward.agent.tasks.thread import Context, Learned, Replaced, TaskJson
from steward.agent.wording.wording import Wording
from steward.catalog.documents import document_id, documents_in
from steward.catalog.words import identifier_key


class Feedback:
    """One turn's changes to memory. Its methods return what the person is told of them."""

    def __init__(
        self, parser: Parser, recall: Recall, memory: MemoryStore, before: Context, last: Last
    ) -> None:
        self._parser, self._queries = parser, parser.queries
        self._wording = parser.queries.wording
        self._recall, self._memory, self._before = recall, memory, before
        self.old_task = self.corrected(last).subject
        self.learned = Learned()  # in this turn
        # The corrected task, less what is remembered now, since that is added as it runs.
        self.task: Task | None = None

    @staticmethod
    def corrected(last: Last) -> Last:
        """Returns what a correction is about, which is never an answer from before a command."""
        is_lesson = isinstance(last.task, Correction | Definition | CorrectionScope)
        if last.task and last.task.is_command and not is_lesson:
            return replace(last, subject=None)
        return last

    def thumbs_up(self, about: Answer) -> Answer:
        wording, before = self._wording, self._before
        # SQL that drew on a document would outlive the document's text and its access list.
        is_fit = before.logged and not before.has_pii and not documents_in(about.sources)
        if about.status != "answered" or not about.evidence or not is_fit:
            return wording.answer(wording.say("thanks"))
        self._store(example_of(self._parser, before, about, self.old_task), about.id)
        return wording.answer(wording.say("example_saved"))

    def distrust(self, about: Answer) -> None:
        """Drops the person's own example once it has given them a wrong answer."""
        queries = self._queries
        used = about.trace.memories if about.trace and about.basis == "verified" else ()
        for memory in (memory for memory in self._recall.reusable() if memory.id in used):
            self._memory.forget(memory.id, queries.entry(), owner=queries.access.subject)

    def reteach(self, old: Lesson, text: str) -> Answer:
        """Stores what an operator has written in place of a memory."""
        wording = self._wording
        if old.kind == "note":
            lessons = [old.model_copy(update={"phrase": self._queries.protected(text)})]
        else:
            task = read_lesson(Message(self._parser, text), Last(), "correction")
            lessons = lessons_in(wording, task)
        if not lessons:
            raise AskBack(wording.say("what_was_wrong"))
        return wording.answer(self._learn(lessons, old.about))

    def define(self, definition: Definition) -> str:
        wording, before = self._wording, self._before
        lesson = lesson_of(definition)
        values = definition.values
        is_one = sum(map(bool, (definition.measure, definition.field, values))) == 1
        is_list = values is None or (values.test == "in" and not values.negated)
        if not (is_one and is_list) or (definition.field and definition.field.via):
            raise NotUnderstood(wording.say("name_one_thing"))
        if not is_fit_name(definition.name):
            raise NotUnderstood(wording.say("definition_bad_name", limit=MAX_NAME_WORDS))
        # A model may have read rows and documents, whose words must not pass for the person's.
        waiting = self._queries.protected(before.pending.asked.text) if before.pending else ""
        if not any(
            mentions(text, lesson.phrase) for text in (wording.typed, before.logged, waiting)
        ):
            raise NotUnderstood(wording.say("definition_unsaid", name=definition.name))
        if wording.scope.question.rerun:
            return wording.say("correction_rerun")
        return self._learn([lesson], before.answer_id)

    def correct(self, correction: Correction) -> str:
        """Remembers the change, and leaves the task to answer in `task`."""
        wording, filters = self._wording, correction.filters
        task = correction.task or self.old_task
        if not (filters or correction.task) or (correction.measures and not filters):
            raise NotUnderstood(wording.say("correction_empty"))
        if any(measure != plain(measure) for measure in correction.measures):
            raise NotUnderstood(wording.say("correction_empty"))
        measures = correction.measures or measures_of(task)
        if filters and not measures and not (task and task.main_query()):
            raise NotUnderstood(wording.say("correction_of_what"))
        stated = [Limit(measure, each) for measure in measures for each in filters]
        check_reach(wording, stated)
        if task and filters:
            task = with_filters(task, measures, filters)
        return self._keep(task, stated, correction.word, once=correction.once)

    def compare(self, task: Task, *, by_model: bool) -> str:
        """Remembers how a task that was given for a correction differs from the corrected one."""
        once = self._may_be_new_question(task, by_model)
        return self._keep(task, [], "", once=once)

    def keep_note(self, text: str) -> None:
        """Stores words that could not be turned into a rule or a name."""
        before = self._before
        note = Lesson(kind="note", phrase=self._queries.protected(text), sources=before.sources)
        self._store(note, before.answer_id)

    def undo(self) -> str:
        """Forgets what was just learned, and brings back what that replaced."""
        wording, entry = self._wording, self._queries.entry()
        learned = self._before.learned or Learned()
        gone = [n for n in learned.memories if self._memory.forget(n, entry, owner=entry.subject)]
        if not gone:
            raise AskBack(wording.say("correction_none"))
        restored = [each for each in learned.replaced if each.by in gone]
        for each in restored:
            lesson = Lesson.model_validate(each.lesson)
            self._memory.add(lesson, topic_of(lesson), each.text, entry)
        keys = ["correction_undone", "correction_restored"] if restored else ["correction_undone"]
        return wording.say("gap").join(map(wording.say, keys))

    def propose(self) -> str:
        """Puts what was just learned before the reviewers."""
        wording, entry = self._wording, self._queries.entry()
        learned = self._before.learned or Learned()
        proposed = [n for n in learned.memories if self._memory.propose(n, entry)]
        if not proposed:
            raise AskBack(wording.say("correction_none"))
        return wording.say("correction_proposed", ids=wording.listed(map(str, proposed)))

    def _keep(self, task: Task | None, stated: Sequence[Limit], word: str, *, once: bool) -> str:
        wording, old = self._wording, self.old_task
        found = added_limits(wording.definitions, old, task) if old and task else []
        limits = list(dict.fromkeys([*stated, *filter(self._is_lasting, found)]))
        swap = swap_between(old, task) if old and task and not limits else None
        names = list(self._names_for(swap, word)) if swap else []
        lessons = [*map(_rule, limits), *names]
        why_not = "correction_not_kept" if once or wording.scope.question.rerun else ""
        if lessons and self._is_personal(lessons):
            why_not = "correction_personal"
        if why_not or not lessons:
            return self._keep_nothing(task, why_not or "correction_once")
        self.task = task and without_limits(task, limits)
        self.learned.task = _json(task)
        text = self._learn(lessons, self._before.answer_id)
        if old and self.task and not names and not is_same(self.task, without_limits(old, limits)):
            text += wording.say("gap") + wording.say("correction_partly_once")
        return text

    def _keep_nothing(self, task: Task | None, why: str) -> str:
        wording = self._wording
        if task is None:
            is_personal = why == "correction_personal"
            raise AskBack(wording.say("no_personal_memory" if is_personal else "what_was_wrong"))
        self.task = task
        return wording.say(
            "correction_same" if self.old_task and is_same(task, self.old_task) else why
        )

    def _may_be_new_question(self, task: Task, by_model: bool) -> bool:
        """Whether the task could as well be the next question, which must leave no rule behind.

        The parser has read no word that makes it a correction, so it gets less credit than a model.
        """
        old = self.old_task
        if old is None or (not by_model and measures_of(task) != measures_of(old)):
            return True
        limits = added_limits(self._wording.definitions, old, task)
        signs = (
            all(limit.filter.negated for limit in limits),
            not limits or is_same(without_limits(task, limits), old),
        )
        return not (any(signs) if by_model else all(signs))

    def _is_lasting(self, limit: Limit) -> bool:
        """Whether it could hold for every question. What the question itself named does not."""
        condition = limit.filter
        was_asked = not condition.negated and any(
            mentions(self._before.logged, str(value)) for value in condition.values
        )
        return not was_asked and not self._parser.meanings.is_time(condition.field)

    def _names_for(self, swap: Swap, word: str) -> Iterator[Lesson]:
        """Yields the name that makes the word which was misread mean the new thing."""
        meanings, question = self._parser.meanings, self._before.logged
        for token in Message(self._parser, question).tokens().of_kind("name"):
            fields = [field for _, field in meanings.groups(token)]
            meant = [token.taught] if token.taught else [*meanings.metrics(token), *fields]
            if not word and swap.old in meant:
                word = token.text
        own_name = swap.old.metric if isinstance(swap.old, Measure) else swap.old.name
        # Whoever asked for a metric or a dimension by its own name, and wants another, misspoke.
        is_column = not isinstance(swap.old, Measure) and bool(swap.old.table)
        is_new_name = not isinstance(swap.new, Measure) and mentions(swap.new.name, word)
        if identifier_key(word) == identifier_key(own_name) and not (is_column and is_new_name):
            return
        if is_fit_name(word) and mentions(question, word):
            if isinstance(swap.new, Measure):
                yield Lesson(kind="name", phrase=word, measure=swap.new)
            elif not swap.new.via:  # a name cannot hold a join
                yield Lesson(kind="name", phrase=word, field=swap.new)

    def _is_personal(self, lessons: Sequence[Lesson]) -> bool:
        scope = self._wording.scope
        return bool(self._queries.personal) or any(names_a_person(scope, each) for each in lessons)

    def _learn(self, lessons: Sequence[Lesson], about: str) -> str:
        wording = self._wording
        if lessons[0].kind != "note" and self._is_personal(lessons):
            raise AskBack(wording.say("no_personal_memory"))
        texts = [self._store(lesson, about) for lesson in lessons]
        self._recall.forget_cache()
        self._parser.forget_lookups()
        return wording.say("learned", lesson=wording.listed(texts))

    def _store(self, lesson: Lesson, about: str) -> str:
        """Stores the lesson with where it came from, and returns it in words."""
        queries, wording = self._queries, self._wording
        text = describe(wording, lesson)
        cited = lesson.sources or wording.sources()
        # The words are the person's own, whichever documents the thread has drawn on.
        sources = {name: columns for name, columns in cited.items() if document_id(name) is None}
        taught_in = queries.scope.question.answer_id
        lesson = lesson.model_copy(
            update={"sources": sources, "about": about, "taught_in": taught_in, "proposed": False}
        )
        lesson = lesson.model_copy(update={"digest": schema_digest(queries.access.catalog, lesson)})
        topic, entry = topic_of(lesson), queries.entry()
        older = self._memory.on_topic(entry.subject, lesson.kind, topic)
        memory_id = self._memory.add(lesson, topic, text, entry)
        queries.tracer.trace.learned.append(memory_id)
        self.learned.memories.append(memory_id)
        self.learned.replaced += [
            Replaced(by=memory_id, text=each.text, lesson=each.lesson.model_dump(mode="json"))
            for each in older
        ]
        return text


def lesson_of(definition: Definition) -> Lesson:
    return Lesson(
        kind="name",
        phrase=definition.name,
        measure=definition.measure,
        field=definition.field,
        filters=(definition.values,) if definition.values else (),
    )


def lessons_in(wording: Wording, task: Task | None) -> list[Lesson]:
    """Returns what a task teaches when there is no answer that it corrects."""
    if isinstance(task, Definition):
        return [lesson_of(task)]
    if not isinstance(task, Correction) or task.once:
        return []
    limits = [Limit(measure, each) for measure in task.measures for each in task.filters]
    check_reach(wording, limits)
    return [_rule(limit) for limit in limits]


def check_reach(wording: Wording, limits: Sequence[Limit]) -> None:
    """Asks back if a filter's field has no single value for the rows of its measure."""
    definitions = wording.definitions
    for measure, condition in limits:
        if not all(definitions.reaches(t, condition.field) for t in definitions.tables(measure)):
            name, tables = wording.measure(measure), definitions.tables(measure)
            raise AskBack(wording.cannot_split(name, tables, condition.field))


def names_a_person(scope: Scope, lesson: Lesson) -> bool:
    filters = [*lesson.filters, *(lesson.measure.filters if lesson.measure else ())]
    return any(scope.definitions.is_personal(f.field) for f in filters if f.test == "in")


def _rule(limit: Limit) -> Lesson:
    return Lesson(kind="rule", measure=limit.measure, filters=(limit.filter,))


def _json(task: Task | None) -> TaskJson | None:
    return task.to_json() if task else None
