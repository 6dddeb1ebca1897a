"""Holds a task's query to the parts that its analysis can use."""

from collections.abc import Collection

from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording

# The parts of a query that say what a figure is.
FIGURE = ("measures", "filters", "period", "dated_by", "zone")


def other_parts(query: Query, parts: Collection[str]) -> list[str]:
    """Returns the names of what the query sets besides these parts."""
    return [name for name, value in query if value and name not in (*parts, "kind", "choices")]


def check_parts(wording: Wording, query: Query, parts: Collection[str]) -> None:
    """Stops at a query that sets a part which the analysis would have to ignore."""
    if others := other_parts(query, parts):
        names = wording.listed(wording.say("quoted", text=name) for name in others)
        raise NotUnderstood(wording.say("analysis_cannot_use", parts=names))
