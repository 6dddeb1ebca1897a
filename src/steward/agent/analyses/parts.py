"""Holds a task's query to the parts and the kinds of metric that its analysis can use."""

from collections.abc import Collection
from typing import TypeVar

from steward.agent.compile.blocks import settled
from steward.agent.compile.compilation import Compilation
from steward.agent.scope.over_time import kind_of
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording

# The parts of a query that say what a figure is.
FIGURE = ("measures", "filters", "period", "dated_by", "zone")
Filtered = TypeVar("Filtered", Intent, Measure)


def other_parts(query: Query, parts: Collection[str]) -> list[str]:
    """Returns the names of what the query sets besides these parts."""
    return [name for name, value in query if value and name not in (*parts, "kind", "choices")]


def check_parts(wording: Wording, query: Query, parts: Collection[str]) -> None:
    """Stops at a query that sets a part which the analysis would have to ignore."""
    if others := other_parts(query, parts):
        names = wording.listed(wording.say("quoted", text=name) for name in others)
        raise NotUnderstood(wording.say("analysis_cannot_use", parts=names))


def unfit_kind(wording: Wording, measure: Measure) -> str:
    """Says why an analysis of single rows cannot use a measure. It is empty for a plain one."""
    kind = kind_of(wording.definitions, measure)
    if not kind:
        return ""
    parts = {"name": wording.measure(measure), "kind": wording.say(f"analysis_kind_{kind}")}
    return wording.say("analysis_unfit_kind", **parts)


def check_plain(wording: Wording, measure: Measure) -> None:
    """Stops at a level, a window or the like, whose rows the analysis would simply add up."""
    if reason := unfit_kind(wording, measure):
        raise AskBack(reason)


def with_settled_sets(wording: Wording, intent: Intent) -> Intent:
    """Returns the intent with each set of entities taken once, in its whole period."""
    compilation = Compilation(wording)

    def settle(holder: Filtered) -> Filtered:
        filters = tuple(settled(compilation, intent, each) for each in holder.filters)
        return holder.model_copy(update={"filters": filters})

    return settle(intent).model_copy(update={"measures": tuple(map(settle, intent.measures))})
