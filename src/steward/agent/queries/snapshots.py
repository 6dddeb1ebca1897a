"""Stops what a question may ask of a flow and not of a level, and the other way round."""

from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.wording.wording import Wording


def check_levels(wording: Wording, intent: Intent) -> None:
    """Raises `NotUnderstood` with the cause, where a figure would add up or misread a level."""
    totals_periods = intent.running or (
        intent.share and intent.grain and not (intent.groups or intent.filters)
    )
    for measure in (*intent.measures, *(threshold.measure for threshold in intent.thresholds)):
        problem = _misread(wording, measure)
        if totals_periods and any(p.timing.level for p in wording.definitions.aggregates(measure)):
            problem = "level_no_running"
        if problem:
            name = wording.measure(measure.model_copy(update={"over_time": None}))
            raise NotUnderstood(wording.say(problem, name=name))
    _check_tested_levels(wording, intent)


def _check_tested_levels(wording: Wording, intent: Intent) -> None:
    """An account has a row for every date, and is not over a limit because one of them once was."""
    definitions = wording.definitions
    tables = [table for each in intent.measures for table in definitions.tables(each)]
    for condition in (*intent.filters, *(f for each in intent.measures for f in each.filters)):
        column = definitions.column(condition.field)
        if not (column and column.kind in ("integer", "decimal")) or condition.among:
            continue
        if all(definitions.reaches(table, condition.field) for table in tables):
            continue
        if definitions.metric(Measure(function="sum", of=condition.field)).timing.level:
            raise NotUnderstood(wording.say("level_tested", name=wording.field(condition.field)))


def _misread(wording: Wording, measure: Measure) -> str:
    """Returns the key of the reason why the measure's `over_time` cannot be heeded, if any."""
    if not (measure.over_time and measure.metric):
        return ""
    definitions, plain = wording.definitions, Measure(metric=measure.metric)
    levels = [part.timing.level for part in definitions.aggregates(plain)]
    if measure.over_time == "sum":
        return "level_no_sum" if any(each and (each.active or each.per) for each in levels) else ""
    if not all(levels):
        return "level_not_one"
    metric = definitions.metric(plain)
    is_ratio = metric.formula and not definitions.is_additive(metric)
    return "level_no_average" if measure.over_time == "average" and is_ratio else ""
