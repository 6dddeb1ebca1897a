"""Applies what a person has taught, and what has been approved, within their own access."""

from collections.abc import Iterator
from functools import cached_property

from steward.agent.documents.shelf import read
from steward.agent.memory.lessons import Lesson, Memory, mentions, phrase_key
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.validity import staleness
from steward.agent.parse.segments import Taught
from steward.agent.parse.tokens import Value
from steward.agent.parse.values import ValueFinder
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.variants import base_of, is_made_of, metrics_behind
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, swap_measure
from steward.agent.wording.wording import Wording
from steward.catalog.documents import document_id
from steward.catalog.terms import Fit, Term
from steward.policy.documents.readers import reads_all

MAX_PROPOSALS_TOLD = 2


def describe(wording: Wording, lesson: Lesson) -> str:
    conditions = wording.listed(map(wording.filter, lesson.filters))
    if lesson.kind == "rule" and lesson.measure:
        name = wording.measure(lesson.measure)
        return wording.say("lesson_rule", name=name, conditions=conditions)
    if lesson.kind == "name":
        meaning = wording.field(lesson.field, in_full=True) if lesson.field else conditions
        meaning = wording.measure(lesson.measure, in_full=True) if lesson.measure else meaning
        return wording.say("lesson_name", name=lesson.phrase, meaning=meaning)
    return wording.say(f"lesson_{lesson.kind}", text=lesson.phrase)


class Recall:
    def __init__(self, queries: Queries, store: MemoryStore, finder: ValueFinder) -> None:
        self._queries, self._store, self._finder = queries, store, finder
        self._wording, self._person = queries.wording, queries.access.subject
        self._citations: dict[int, str] = {}  # of the documents' rules, by memory

    def names(self, text: str) -> dict[str, Taught]:
        """Returns what each taught name in the text stands for, by its key."""
        taught = {}
        for memory in self._memories:
            is_used = memory.lesson.kind == "name" and mentions(text, memory.lesson.phrase)
            if is_used and (lesson := self._visible(memory)):
                key = phrase_key(lesson.phrase)
                taught[key] = self._as_taught(memory, lesson, key)
        return taught

    def with_rules(self, intent: Intent) -> Intent:
        """Returns the intent with each rule's filter on the measure that it is about."""
        definitions = self._queries.definitions
        rules = [memory for memory in self._memories if memory.lesson.kind == "rule"]
        self._tell_of_proposals(intent)
        for measure in intent.measures if rules else ():
            plain = base_of(measure)
            parts = [Measure(metric=name) for name in metrics_behind(definitions, measure)]
            filters = list(measure.filters)
            about = (plain, *parts)
            for memory in (
                r for r in rules if r.lesson.measure and base_of(r.lesson.measure) in about
            ):
                lesson = self._visible(memory)
                if lesson is None:
                    self._do_without(memory, plain)
                elif not self._follows(plain, lesson) or self._is_overridden(lesson, intent):
                    name, cited = self._wording.measure(plain), self._cited(memory, lesson)
                    self._wording.note("lesson_skipped", name=name, lesson=cited)
                else:
                    filters += lesson.filters
                    self._queries.tracer.lessons_used.append(memory.id)
            changed = measure.model_copy(update={"filters": tuple(dict.fromkeys(filters))})
            intent = swap_measure(intent, measure, changed)
        return intent

    def cite_used(self) -> None:
        for memory in self._memories:
            if memory.id in self._queries.tracer.lessons_used and (lesson := self._visible(memory)):
                key = "lesson_own" if memory.owner == self._person else "lesson_shared"
                parts = {"lesson": self._cited(memory, lesson)}
                if memory.id in self._citations:
                    key = "prose_rule"
                    parts |= {"quote": lesson.quote, "citation": self._citations[memory.id]}
                self._wording.notices.insert(0, self._wording.say(key, **parts))

    def for_model(self) -> list[Memory]:
        """Free text may quote any value, so it needs every row and clear column behind it."""
        access = self._queries.access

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

    def reusable(self) -> list[Memory]:
        return [memory for memory in self._fresh("example") if memory.lesson.is_reusable]

    def _follows(self, measure: Measure, rule: Lesson) -> bool:
        """Whether the measure is the rule's own, or is made of nothing else."""
        definitions = self._queries.definitions
        return rule.measure is not None and is_made_of(definitions, measure, rule.measure)

    def _do_without(self, rule: Memory, measure: Measure) -> None:
        """A shared rule is part of its metric, so whoever cannot apply it gets no other figure."""
        lesson = rule.lesson
        has_ended = staleness(self._queries.access.catalog, lesson) or (
            lesson.quote and not self._is_still_said(rule)
        )
        if rule.approved_by and self._follows(measure, lesson) and not has_ended:
            name = self._wording.measure(measure)
            raise Declined("shared_rule", self._wording.say("shared_rule_closed", name=name))
        if rule.owner == self._person:
            self._wording.note("lesson_unusable", id=rule.id)

    def _fresh(self, *kinds: str) -> list[Memory]:
        return [
            m for m in self._of(*kinds) if not staleness(self._queries.access.catalog, m.lesson)
        ]

    def _of(self, *kinds: str) -> list[Memory]:
        queries = self._queries
        found = self._store.for_person(
            queries.access.subject, *kinds, trial=queries.scope.question.trial
        )
        # A metric has one figure, so an approved rule holds for those who cannot read its source.
        return [
            memory
            for memory in found
            if (memory.approved_by and memory.lesson.kind == "rule")
            or reads_all(queries.access, memory.lesson.sources)
        ]

    def _tell_of_proposals(self, intent: Intent) -> None:
        """Not in a channel, where the mere mention would make the answer private."""
        queries = self._queries
        if queries.scope.question.channel or not queries.access.documents:
            return
        measures = list(map(base_of, intent.measures))
        held = {f for m in self._memories if m.lesson.measure in measures for f in m.lesson.filters}
        held.update(intent.filters)
        waiting = [
            memory
            for memory in self._store.proposed()
            if memory.lesson.measure in measures and not held.issuperset(memory.lesson.filters)
            if reads_all(queries.access, memory.lesson.sources)
        ]
        for memory in filter(self._visible, waiting[-MAX_PROPOSALS_TOLD:]):
            place, quote = self._citations[memory.id], memory.lesson.quote
            queries.wording.note("prose_rule_waits", citation=place, quote=quote, id=memory.id)

    def _is_still_said(self, memory: Memory) -> bool:
        """A document's rule lasts as long as its sentence, which is cited to its readers."""
        if memory.id in self._citations:
            return True
        found = self._queries.documents.holding(document_id(memory.owner) or 0, memory.lesson.quote)
        for quoted in read(self._queries, [found] if found else [], "rule"):
            self._citations[memory.id] = quoted.citation
        return found is not None

    @cached_property
    def _memories(self) -> list[Memory]:
        return self._of("name", "rule")

    def forget_cache(self) -> None:
        vars(self).pop("_memories", None)

    def _cited(self, memory: Memory, lesson: Lesson) -> str:
        text = describe(self._wording, lesson)
        return self._wording.say("lesson_cited", id=memory.id, text=text)

    def _is_overridden(self, lesson: Lesson, intent: Intent) -> bool:
        """A question that asks for the very values that a rule leaves out gets them."""
        return any(
            any((value in rule.values) == rule.negated for value in asked.values)
            for rule in lesson.filters
            for asked in intent.filters
            if (rule.test, asked.test, asked.negated) == ("in", "in", False)
            and self._queries.definitions.same(rule.field, asked.field)
        )

    def _visible(self, memory: Memory) -> Lesson | None:
        """The lesson, cut down to the values that this person sees."""
        lesson, definitions = memory.lesson, self._queries.definitions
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
            self._queries.definitions.dimension(condition.field)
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
