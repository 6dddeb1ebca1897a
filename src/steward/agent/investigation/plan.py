"""The investigate task, and the numbered steps that it stands for."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import pydantic

from steward.agent.analyses.attribution.analysis import with_comparison
from steward.agent.analyses.attribution.breakdown import Windows, shape_of
from steward.agent.analyses.attribution.dimensions import dimensions_for
from steward.agent.analyses.attribution.run import Premise, closed_intent, mended_query
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.present.sentence import setting
from steward.agent.queries.intents import mended
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import declared_grain
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.period_specs import Rolling, Units
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric

OptionalStep = Literal["season", "factors", "segments", "timing", "related", "model"]
Step = Literal["data", OptionalStep]
DEFAULT_DAYS = 30
DEFAULT_RELATED, MAX_RELATED = 6, 12


class Investigate(Task):
    """A deep look at why a measure changed, ending in a report with next actions.

    query and premise are as for explain; the default period is the last 30 days. related are other
    measures to check, by default a few of the catalog's. skipped leaves steps out. With no
    decision, the answer is a plan. Only the asker can decide to run it.
    """

    kind: Literal["investigate"] = "investigate"
    query: Query
    premise: Premise | None = None
    related: Annotated[tuple[Measure, ...], pydantic.Field(max_length=MAX_RELATED)] | None = None
    skipped: Annotated[tuple[OptionalStep, ...], pydantic.Field(max_length=6)] = ()
    decision: Literal["run", "cancel"] | None = None

    def main_query(self) -> Query:
        return with_comparison(self.query.model_copy(update={"groups": ()}))


@dataclass(frozen=True)
class Plan:
    task: Investigate  # with its defaults filled in, so that what was shown is what runs
    intent: Intent  # with today's dates, before the asker's corrections apply
    offered: tuple[Step, ...]  # a step keeps its number when another is skipped

    @property
    def steps(self) -> list[Step]:
        return [step for step in self.offered if step not in self.task.skipped]

    def subject(self, wording: Wording) -> str:
        return wording.say(
            "deep_subject",
            name=wording.measure(self.intent.measures[0]),
            setting=wording.say("pause").join(setting(wording, self.intent)),
            before=wording.period(Windows.of(self.intent).previous.period),
        )

    def lines(self, wording: Wording) -> list[str]:
        """Returns the numbered steps."""
        dimensions = wording.listed(map(wording.field, self.intent.groups))
        metrics = wording.listed(map(wording.measure, self.task.related or ()))
        lines = []
        for number, step in enumerate(self.offered, 1):
            text = wording.say(f"deep_step_{step}", dimensions=dimensions, metrics=metrics)
            if step in self.task.skipped:
                text = wording.say("deep_skipped", step=text)
            lines.append(f"{number}. {text}")
        return lines

    def announce(self, wording: Wording, step: Step) -> None:
        """Tells the surface which step has begun. A whole channel may read it."""
        if progress := wording.scope.question.progress:
            doing, number = wording.say(f"deep_doing_{step}"), self.offered.index(step) + 1
            count = len(self.offered)
            progress(wording.say("deep_progress", doing=doing, number=number, count=count))


def plan_of(queries: Queries, task: Investigate, has_model: bool) -> Plan:
    """Checks the task and fills in its defaults. It fetches no figures."""
    wording, query = queries.wording, task.query
    if query.period is None:
        query = query.model_copy(update={"period": default_period(wording, query)})
    query = mended_query(queries, query)
    intent = closed_intent(wording, query)
    groups = query.groups
    if "segments" not in task.skipped:
        groups = tuple(dimensions_for(wording, intent).values())
    others = related_measures(wording, intent)
    related = tuple(others[:DEFAULT_RELATED]) if task.related is None else task.related
    for measure in related:
        if measure not in others:  # so that what cannot be run is not proposed
            mended(queries, intent.model_copy(update={"measures": (measure,), "groups": ()}))
    query = query.model_copy(update={"groups": groups})
    task = task.model_copy(update={"query": query, "related": related})
    intent = intent.model_copy(update={"groups": groups})
    return Plan(task, intent, offered_steps(wording, task, has_model))


def default_period(wording: Wording, query: Query) -> Rolling | Units:
    """Returns the last days, or the last whole month of a measure that is kept by month."""
    grain = declared_grain(wording.definitions, *query.measures)
    return (
        Rolling(last=DEFAULT_DAYS, unit="day") if grain == "day" else Units(unit=grain, offset=-1)
    )


def offered_steps(wording: Wording, task: Investigate, has_model: bool) -> tuple[Step, ...]:
    """Returns the steps that apply to a task whose defaults are filled in."""
    metric = wording.definitions.metric(task.query.measures[0])
    current, previous = Windows.of(closed_intent(wording, task.query))
    applies: dict[Step, bool] = {
        "season": (current.start - previous.start).days < 364,
        "factors": bool(metric.factors) or shape_of(wording.definitions, metric).kind == "ratio",
        "segments": bool(task.query.groups),
        "related": bool(task.related),
        "model": has_model,
    }
    return tuple(step for step in get_args(Step) if applies.get(step, True))


def related_measures(wording: Wording, intent: Intent) -> list[Measure]:
    """Returns the other dated metrics that the question's conditions can limit."""
    definitions, own = wording.definitions, wording.definitions.metric(intent.measures[0])
    fields = [condition.field for condition in intent.filters]
    measures = [
        Measure(metric=metric.name)
        for metric in wording.view.metrics()
        if metric.name not in (own.name, *own.factors)
    ]
    # Those that have nothing to do with it by definition can say the most.
    measures.sort(key=lambda other: have_common_part(own, definitions.metric(other)))
    return [
        measure
        for measure in measures
        if all(
            own_time(Compilation(wording), part)
            and all(definitions.reaches(part.table or "", field) for field in fields)
            for part in definitions.aggregates(measure)
        )
    ]


def have_common_part(one: Metric, other: Metric) -> bool:
    """Whether the catalog builds both from a common metric, so they move together anyway."""
    first, second = ({each.name, *each.parts, *each.factors} for each in (one, other))
    return bool(first & second)
