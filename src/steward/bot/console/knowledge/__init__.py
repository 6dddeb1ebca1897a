"""The catalog as each person may see it, and what waits for a data steward."""

from steward.bot.console.knowledge import catalog, drafting, drift, editing, queue
from steward.bot.console.site import Section

SECTION = Section(
    "Knowledge",
    [catalog.router, drafting.router, drift.router, editing.router, queue.router],
    {
        "/knowledge": "Catalog",
        editing.HOME: "Definitions",
        drafting.HOME: "Draft",
        "/knowledge/queue": "Review queue",
    },
)
