"""The stored form of a question. A change needs a migration."""

from pydantic import BaseModel, ConfigDict

from steward.agent.tasks.answer import Language


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class SavedQuestion(Stored):
    """Kept in words and read again each time, so that "last week" moves with the calendar."""

    messages: tuple[str, ...]  # each may edit the one before
    chosen: dict[str, str] = {}  # what its author picked when asked back
    language: Language = "en"  # of those choices
