"""Applies what a person has taught, and what has been approved, within their own access."""

from collections.abc import Iterator
from functools import cached_property

from steward.agent.definitions import UnknownName
from steward.agent.intent import Field, Filter, Intent, Measure, swap_measure
from steward.agent.memory.lessons import Lesson, Memory
from steward.agent.memory.staleness import staleness
from steward.agent.memory.store import MemoryStore
from steward.agent.naming import Naming
from steward.agent.prose.shelf import read
from steward.agent.understand.segments import Taught
from steward.agent.understand.tokens import Value
from steward.agent.understand.values import ValueFinder
from steward.agent.work import Work
from steward.catalog.documents import document_id
from steward.catalog.terms import Fit, Term
from steward.catalog.words import name_key, value_key
from steward.policy.documents.readers import reads_all

MAX_PROPOSALS_TOLD = 2


def describe(naming: Naming, lesson: Lesson) -> str:
    conditions = naming.listed(map(naming.filter, lesson.filters))
    if lesson.kind == "rule" and lesson.measure:
        name = naming.measure(lesson.measure)
        return naming.say("lesson_rule", name=name, conditions=conditions)
    if lesson.kind == "name":
        meaning = naming.field(lesson.field, in_full=True) if lesson.field else conditions
        meaning = naming.measure(lesson.measure, in_full=True) if lesson.measure else meaning
        return naming.say("lesson_name", name=lesson.phrase, meaning=meaning)
    return naming.say(f"lesson_{lesson.kind}", text=lesson.phrase)


class Recall:
    def __init__(self, work: Work, store: MemoryStore, finder: ValueFinder) -> None:
        self._work, self._store, self._finder = work, store, finder
        self._citations: dict[int, str] = {}  # of the documents' rules, by memory

    def names(self, text: str) -> dict[str, Taught]:
        said = f" {name_key(value_key(text).split())} "
        taught = {}
        for memory in self._memories:
            key = name_key(value_key(memory.lesson.phrase).split())
            if (
                memory.lesson.kind == "name"
                and f" {key} " in said
                and (lesson := self._visible(memory))
            ):
                taught[key] = self._as_taught(memory, lesson, key)
        return taught

    def with_rules(self, intent: Intent) -> Intent:
        definitions = self._work.definitions
        rules = [memory for memory in self._memories if memory.lesson.kind == "rule"]
        self._tell_of_proposals(intent)
        for measure in intent.measures if rules else ():
            plain = measure.model_copy(update={"filters": (), "waived": ()})
            parts = [Measure(metric=part.name) for part in definitions.aggregates(measure)]
            filters = list(measure.filters)
            for memory in (rule for rule in rules if rule.lesson.measure in (plain, *parts)):
                lesson = self._visible(memory)
                if lesson is None:
                    if memory.owner == self._work.access.subject:
                        self._work.note("lesson_unusable", id=memory.id)
                elif lesson.measure != plain or self._is_overridden(lesson, intent):
                    name, cited = self._work.naming.measure(plain), self._cited(memory, lesson)
                    self._work.note("lesson_skipped", name=name, lesson=cited)
                else:
                    filters += lesson.filters
                    self._work.lessons_used.append(memory.id)
            changed = measure.model_copy(update={"filters": tuple(dict.fromkeys(filters))})
            intent = swap_measure(intent, measure, changed)
        return intent

    def cite_used(self) -> None:
        for memory in self._memories:
            if memory.id in self._work.lessons_used and (lesson := self._visible(memory)):
                key = "lesson_own" if memory.owner == self._work.access.subject else "lesson_shared"
                parts = {"lesson": self._cited(memory, lesson)}
                if lesson.quote:
                    key = "prose_rule"
                    parts |= {"quote": lesson.quote, "citation": self._citations[memory.id]}
                self._work.notices.insert(0, self._work.say(key, **parts))

    def for_model(self) -> list[Memory]:
        """Free text may quote any value, so it needs every row and clear column behind it."""
        access = self._work.access

        def is_readable(memory: Memory) -> bool:
            is_own = memory.owner == access.subject
            sees = access.sees_column if is_own else access.sees_clear
            return all(
                access.sees_table(table)
                and (is_own or access.sees_all_rows(table))
                and all(sees(table, column) for column in columns)
                for table, columns in memory.lesson.sources.items()
            )

        return list(filter(is_readable, self._fresh("example", "note")))

    def templates(self) -> list[Memory]:
        return [memory for memory in self._fresh("example") if memory.lesson.template]

    def _fresh(self, *kinds: str) -> list[Memory]:
        return [m for m in self._of(*kinds) if not staleness(self._work.access.catalog, m.lesson)]

    def _of(self, *kinds: str) -> list[Memory]:
        work = self._work
        found = self._store.for_person(work.access.subject, *kinds, trial=work.question.trial)
        return [memory for memory in found if reads_all(work.access, memory.lesson.sources)]

    def _tell_of_proposals(self, intent: Intent) -> None:
        """Not in a channel, where the mere mention would make the answer private."""
        work = self._work
        if work.question.channel or not work.access.documents:
            return
        measures = [m.model_copy(update={"filters": (), "waived": ()}) for m in intent.measures]
        held = {f for m in self._memories if m.lesson.measure in measures for f in m.lesson.filters}
        held.update(intent.filters)
        waiting = [
            memory
            for memory in self._store.proposed()
            if memory.lesson.measure in measures and not held.issuperset(memory.lesson.filters)
            if reads_all(work.access, memory.lesson.sources)
        ]
        for memory in filter(self._visible, waiting[-MAX_PROPOSALS_TOLD:]):
            place, quote = self._citations[memory.id], memory.lesson.quote
            work.note("prose_rule_waits", citation=place, quote=quote, id=memory.id)

    def _is_still_said(self, memory: Memory) -> bool:
        """A document's rule lasts as long as its sentence, and to use it is to read that."""
        if memory.id not in self._citations:
            found = self._work.documents.holding(
                document_id(memory.owner) or 0, memory.lesson.quote
            )
            for quoted in read(self._work, [found] if found else [], "rule"):
                self._citations[memory.id] = quoted.citation
        return memory.id in self._citations

    @cached_property
    def _memories(self) -> list[Memory]:
        return self._of("name", "rule")

    def forget_cache(self) -> None:
        vars(self).pop("_memories", None)

    def _cited(self, memory: Memory, lesson: Lesson) -> str:
        text = describe(self._work.naming, lesson)
        return self._work.say("lesson_cited", id=memory.id, text=text)

    def _is_overridden(self, lesson: Lesson, intent: Intent) -> bool:
        """A question that asks for the very values that a rule leaves out gets them."""
        return any(
            any((value in rule.values) == rule.negated for value in asked.values)
            for rule in lesson.filters
            for asked in intent.filters
            if (rule.test, asked.test, asked.negated) == ("in", "in", False)
            and self._work.definitions.same(rule.field, asked.field)
        )

    def _visible(self, memory: Memory) -> Lesson | None:
        """The lesson, cut down to the values that this person sees."""
        lesson, definitions = memory.lesson, self._work.definitions
        try:
            if lesson.field:
                definitions.dimension(lesson.field)
            measure = lesson.measure
            if measure:
                definitions.aggregates(measure)
                measure = measure.model_copy(update={"filters": tuple(self._seen(measure.filters))})
            filters = tuple(self._seen(lesson.filters))
        except UnknownName:
            return None
        if (lesson.filters and not filters) or (lesson.quote and not self._is_still_said(memory)):
            return None
        return lesson.model_copy(update={"filters": filters, "measure": measure})

    def _seen(self, filters: tuple[Filter, ...]) -> Iterator[Filter]:
        for condition in filters:
            self._work.definitions.dimension(condition.field)
            if condition.test != "in":
                yield condition
            elif seen := self._finder.confirmed(Value(condition.field, condition.values)):
                yield condition.model_copy(update={"values": seen.values})
            elif not (condition.negated and self._finder.is_clear(condition.field)):
                raise UnknownName

    def _as_taught(self, memory: Memory, lesson: Lesson, key: str) -> Taught:
        if lesson.filters:
            condition = lesson.filters[0]
            return Taught(memory.id, value=Value(condition.field, condition.values, memory.id))
        measure = lesson.measure or Measure()
        field: Field | None = lesson.field or measure.of
        if field:
            term = Term(
                key, "column" if field.table else "dimension", field.table, field.name, Fit.CURATED
            )
        else:
            name = measure.metric or measure.rows_of
            term = Term(key, "metric" if measure.metric else "table", "", name, Fit.CURATED)
        return Taught(memory.id, (term,), measure=lesson.measure)
