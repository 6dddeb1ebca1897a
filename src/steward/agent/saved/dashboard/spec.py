"""What a dashboard asks, never what was answered. This is stored, so a change needs a migration."""

from typing import Self

from steward.agent.saved.spec import SavedQuestion, Stored
from steward.agent.tasks.intent import Filter, Intent
from steward.catalog.words import name_key, value_key

MAX_TILES = 20
MAX_NAME_LENGTH = 60


class Tile(Stored):
    """An intent that takes the dashboard's period, or a question with dates or an analysis."""

    intent: Intent | None = None
    is_trend: bool = False  # over days, weeks or months, whichever suits the period
    question: SavedQuestion | None = None
    is_analysis: bool = False
    chosen: dict[str, str] = {}  # what its author picked when asked back


class Dashboard(Stored):
    name: str
    tiles: tuple[Tile, ...]
    period: str = ""  # in its author's words; empty for the default
    filters: tuple[Filter, ...] = ()

    def changed(self, **parts: object) -> Self:
        return self.model_copy(update=parts)


def key_of(name: str) -> str:
    return name_key(value_key(name).split())
