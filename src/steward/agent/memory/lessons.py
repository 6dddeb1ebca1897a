"""What one memory holds. This is stored, so a change needs a migration."""

from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from steward.agent.tasks.intent import Field, Filter, Measure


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
    sources: dict[str, tuple[str, ...]] = {}
    metrics: tuple[str, ...] = ()  # those that an example's question names
    digest: str = ""  # see `staleness`
    about: str = ""  # the answer that was corrected or confirmed
    taught_in: str = ""  # the answer that said it back
    quote: str = ""  # the sentence that it was read from, if a document among its sources owns it


class Memory(NamedTuple):
    id: int
    text: str  # as it was shown back to its owner
    owner: str
    lesson: Lesson
    created_at: datetime
    approved_by: str | None  # once approved, it applies to everyone who may see what it names
    share: int = 100  # the percentage of those people, while it is tried out
