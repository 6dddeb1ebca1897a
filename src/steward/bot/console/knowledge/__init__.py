"""The catalog as each person may see it, and what waits for a data steward."""

from steward.bot.console.knowledge import catalog, drift, editing, queue
from steward.bot.console.site import Section

SECTION = Section(
    "Knowledge",
    [catalog.router, drift.router, editing.router, queue.router],
    {"/knowledge": "Catalog", editing.HOME: "Definitions", "/knowledge/queue": "Review queue"},
)
