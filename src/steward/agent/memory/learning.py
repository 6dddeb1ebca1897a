"""Stores what a person teaches, and says it back as it was understood."""

from steward.agent.asking import AskBack
from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import describe
from steward.agent.memory.store import MemoryStore
from steward.agent.work import Work
from steward.catalog.words import name_key, value_key


def learn(work: Work, store: MemoryStore, lesson: Lesson) -> str:
    filters = [*lesson.filters, *(lesson.measure.filters if lesson.measure else ())]
    is_personal = any(work.definitions.is_personal(f.field) for f in filters if f.test == "in")
    if lesson.kind in ("name", "rule") and (is_personal or work.personal):
        raise AskBack(work.say("no_personal_memory"))
    text = describe(work, lesson)
    sources = lesson.sources or work.naming.sources()
    store.add(lesson.model_copy(update={"sources": sources}), _topic(lesson), text, work.entry())
    return text


def _topic(lesson: Lesson) -> str:
    if lesson.kind != "rule" or lesson.measure is None:
        return name_key(value_key(lesson.phrase).split())
    condition = lesson.filters[0]
    # Exclusions add up; a new "only" on a field replaces the last one.
    about = condition if condition.negated else condition.model_copy(update={"values": ()})
    return " ".join(part.model_dump_json(exclude_defaults=True) for part in (lesson.measure, about))
