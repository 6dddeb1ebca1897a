"""The catalog as each person may see it, and what waits for a data steward."""

from steward.bot.console.knowledge import catalog, queue
from steward.bot.console.site import Section

SECTION = Section(
    "Knowledge",
    [catalog.router, queue.router],
    {"/knowledge": "Catalog", "/knowledge/queue": "Review queue"},
)
