"""How well Steward answers, for data stewards."""

from steward.bot.console.quality import measures, traces
from steward.bot.console.site import Section

SECTION = Section(
    "Quality",
    [measures.router, traces.router],
    {"/quality": "Real use", "/quality/runs": "Eval runs", "/quality/cases": "Bad cases"},
)
