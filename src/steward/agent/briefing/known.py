"""The confirmed questions that resemble a new one."""

from collections.abc import Sequence

from steward.agent.memory.lessons import Memory
from steward.agent.work import Work
from steward.catalog.search import Item

ALIKE = 0.5  # the share of the new question's words that a known one holds
MAX_ALIKE = 3


class Known:
    """`memories` are those that the asker may read."""

    def __init__(self, work: Work, text: str, memories: Sequence[Memory]) -> None:
        known = {str(m.id): m for m in reversed(memories) if m.lesson.kind == "example"}
        items = [Item(key, "", memory.lesson.phrase, "") for key, memory in known.items()]
        hits = work.search.rank(work.protected(text), items) if items else []
        self.examples = [known[key] for key in dict.fromkeys([*(h.item.key for h in hits), *known])]
        self.alike = [known[hit.item.key] for hit in hits[:MAX_ALIKE] if hit.coverage >= ALIKE]
        self.tables = [table for memory in self.alike for table in memory.lesson.sources]
