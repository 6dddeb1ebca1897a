"""How well Steward answers, for data stewards."""

from steward.bot.console.quality import inbox, measures, traces
from steward.bot.console.site import Section

SECTION = Section(
    "Quality",
    [measures.router, traces.router, inbox.router],
    {
        "/quality": "Real use",
        "/quality/runs": "Eval runs",
        "/quality/cases": "Bad cases",
        inbox.PATH: "Inbox",
    },
)
