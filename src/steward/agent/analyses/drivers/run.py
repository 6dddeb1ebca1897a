"""Gathers what a figure could vary with, row by row or day by day, and fits a model to it."""

from dataclasses import dataclass
from typing import Literal

from steward.agent.analyses.drivers.analysis import Drivers
from steward.agent.analyses.drivers.by_day import cells_by_day, unlinked_metrics
from steward.agent.analyses.drivers.by_row import cells_by_row
from steward.agent.analyses.drivers.model import Cells, Fit, fit
from steward.agent.analyses.outcomes.outcome import Outcome, outcome_of
from steward.agent.analyses.parts import FIGURE, check_plain, with_settled_sets
from steward.agent.analyses.series.subject import one_figure
from steward.agent.present.notices import assumptions
from steward.agent.queries.intents import prepared
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.wording.wording import Wording


@dataclass(frozen=True)
class Report:
    task: Drivers  # with the figure that the person chose
    intent: Intent
    outcome: Outcome
    unit: Literal["rows", "days"]  # what the model learned from
    cells: Cells
    fit: Fit
    assumptions: list[str]


def run_drivers(task: Drivers, queries: Queries) -> Report:
    wording = queries.wording
    fields = [each for each in task.suspects if isinstance(each, Field)]
    measures = [each for each in task.suspects if isinstance(each, Measure)]
    if fields and measures:
        raise AskBack(wording.say("drivers_two_kinds"))
    target, intent = one_figure(queries, task.target, FIGURE)
    if target.measures[0] in measures:
        raise AskBack(
            wording.say("drivers_cannot_relate", text=wording.measure(target.measures[0]))
        )
    # The days of a level repeat each other, so any two that drift would seem related.
    if fields or not _has_own_days(wording, intent.measures[0]):
        check_plain(wording, intent.measures[0])
    outcome = outcome_of(wording, intent.measures[0])
    unit: Literal["rows", "days"]
    if outcome.fraction and outcome.has_row_figure and not measures:
        unit, cells = (
            "rows",
            cells_by_row(queries, with_settled_sets(wording, intent), outcome.fraction, fields),
        )
        _check_modelled(wording, fields, cells)
    elif fields:
        raise _cannot_relate(wording, fields)
    else:
        unit, cells = "days", _cells_by_day(queries, intent, measures)
    return Report(
        task.model_copy(update={"target": target}),
        intent,
        outcome,
        unit,
        cells,
        fit(cells),
        list(assumptions(queries, intent, cells.evidence[0])),
    )


def _has_own_days(wording: Wording, measure: Measure) -> bool:
    """Whether something in it starts anew each day."""
    return not all(part.timing.spans_periods for part in wording.definitions.aggregates(measure))


def _cells_by_day(queries: Queries, intent: Intent, suspects: list[Measure]) -> Cells:
    others = [
        prepared(queries, intent.model_copy(update={"measures": (measure,), "dated_by": None}))
        for measure in suspects or unlinked_metrics(queries.wording, intent)
    ]
    return cells_by_day(queries, intent, others, is_named=bool(suspects))


def _check_modelled(wording: Wording, suspects: list[Field], cells: Cells) -> None:
    """A suspect that the model never saw must not pass for one that does not matter."""
    if len(set(suspects)) > sum(feature.is_named for feature in cells.features):
        raise _cannot_relate(wording, suspects)


def _cannot_relate(wording: Wording, suspects: list[Field]) -> AskBack:
    names = wording.listed(map(wording.field, suspects))
    return AskBack(wording.say("drivers_cannot_relate", text=names))
