"""Memories that cannot both hold."""

from collections.abc import Iterable

from steward.agent.memory.lessons import Lesson, Memory, phrase_key
from steward.agent.tasks.intent import Filter


def conflicts(memory: Memory, others: Iterable[Memory]) -> list[Memory]:
    """The shared memories that say otherwise."""
    shared = (other for other in others if other.approved_by and other.id != memory.id)
    return [other for other in shared if _clash(memory.lesson, other.lesson)]


def _clash(one: Lesson, other: Lesson) -> bool:
    if one.kind != other.kind or one.kind == "note":
        return False
    if one.kind == "rule":
        pairs = ((a, b) for a in one.filters for b in other.filters)
        return one.measure == other.measure and any(_opposed(*pair) for pair in pairs)
    if one.template and other.template and one.template.wording == other.template.wording:
        return one.template.sql != other.template.sql
    phrases = {phrase_key(lesson.phrase) for lesson in (one, other)}
    meanings = {(each.measure, each.field, each.filters, each.sql) for each in (one, other)}
    return len(phrases) == 1 and len(meanings) == 2


def _opposed(one: Filter, other: Filter) -> bool:
    if one.field != other.field or one == other or (one.negated and other.negated):
        return False
    if one.negated != other.negated:
        return not set(one.values).isdisjoint(other.values)
    return one.test == other.test
