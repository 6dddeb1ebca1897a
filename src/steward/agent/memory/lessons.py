"""What one memory holds. This is stored, so a new field needs a default."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from steward.agent.tasks.intent import Field, Filter, Measure
from steward.catalog.words import name_key, value_key


class Template(BaseModel):
    """An example that can be asked again with other dates, values and numbers."""

    model_config = ConfigDict(frozen=True)

    wording: tuple[str, ...]
    columns: tuple[str, ...]  # whose value fills each slot; empty for a number
    sql: str


class Lesson(BaseModel):
    """A name for a measure, a field or values; a rule for a measure; an example; or a note."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["name", "rule", "example", "note"]
    phrase: str = ""  # the name, the example's question, or the note; with PII replaced
    measure: Measure | None = None
    field: Field | None = None
    filters: tuple[Filter, ...] = ()  # a rule's conditions, or the values that a name stands for
    sql: str = ""  # the example's
    template: Template | None = None
    task: dict[str, Any] | None = None  # the example's, if a model read it and it can be reused
    sources: dict[str, tuple[str, ...]] = {}
    metrics: tuple[str, ...] = ()  # those that an example's question names
    digest: str = ""  # see `validity.staleness`
    about: str = ""  # the answer that was corrected or confirmed
    taught_in: str = ""  # the answer that said it back
    quote: str = ""  # the sentence that it was read from, if a document among its sources owns it
    proposed: bool = False  # its owner has asked for it to apply to everyone

    @property
    def is_reusable(self) -> bool:
        """Whether it is an example that can answer its question with no model."""
        return bool(self.template or self.task)


class Memory(NamedTuple):
    id: int
    text: str  # as it was shown back to its owner
    owner: str
    lesson: Lesson
    created_at: datetime
    approved_by: str | None  # once approved, it applies to everyone who may see what it names
    share: int = 100  # the percentage of those people, while it is tried out


def phrase_key(text: str) -> str:
    """Returns a form that is equal for phrases which differ in case, punctuation or number."""
    return name_key(value_key(text).split())


def mentions(text: str, phrase: str) -> bool:
    return f" {phrase_key(phrase)} " in f" {phrase_key(text)} "


def topic_of(lesson: Lesson) -> str:
    """Returns what the lesson is about. A person's newer lesson on a topic replaces their older."""
    if lesson.kind != "rule" or lesson.measure is None:
        return phrase_key(lesson.phrase)
    condition = lesson.filters[0]
    # Exclusions add up; a new "only" on a field replaces the last one.
    about = condition if condition.negated else condition.model_copy(update={"values": ()})
    return " ".join(part.model_dump_json(exclude_defaults=True) for part in (lesson.measure, about))
