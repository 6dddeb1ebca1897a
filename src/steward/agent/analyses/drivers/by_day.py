"""Cells of days, for a count or for metrics whose rows cannot be matched.

Each figure is taken as its distance from its own recent level. Otherwise any two things that grow
would seem related.
"""

from datetime import date

import numpy as np
from babel.dates import get_day_names

from steward.agent.analyses.drivers.model import Binned, Cells
from steward.agent.analyses.series.baseline import Values
from steward.agent.analyses.series.extent import extent_of, grain_for
from steward.agent.analyses.series.history import History, read_history, require_history
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_standing
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import DAY, Period
from steward.agent.wording.wording import Wording

DAYS_READ, LEAST_DAYS = 730, 120
LEVEL_DAYS = 28
MOST_METRICS = 8
LEVELS = ("well_below", "below", "usual", "above", "well_above")


def cells_by_day(queries: Queries, intent: Intent, others: list[Intent], is_named: bool) -> Cells:
    wording = queries.wording
    extent, period = extent_of(queries, intent), intent.period or Period()
    grain_for(wording, intent.model_copy(update={"grain": "day"}), extent)
    end = min(period.end or date.max, extent.whole_until, extent.today - DAY)
    start = min(period.start or end - DAY * DAYS_READ, end)
    target = read_history(queries, intent, extent, "day", start, end)
    gaps = _from_level(target.values)
    known = ~np.isnan(gaps)
    require_history(
        wording, target, int((~np.isnan(target.values)).sum()), LEAST_DAYS, "drivers_few_days"
    )
    days = int(known.sum())
    is_held_out = np.arange(days) >= days * 3 // 4

    weekdays = get_day_names(locale=wording.language)
    features = [Binned("weekday", wording.say("drivers_weekday"), [weekdays[n] for n in range(7)])]
    codes = [np.array([time.weekday() for time in target.times])[known]]
    levels = [wording.say(f"drivers_{level}") for level in LEVELS] + [wording.say("no_value")]
    histories = [found for other in others if (found := _history(queries, other, target, is_named))]
    for history in histories:
        by_day = dict(zip(history.times, history.values, strict=True))
        own = _from_level(np.array([by_day.get(time, np.nan) for time in target.times]))[known]
        learned = own[~is_held_out & ~np.isnan(own)]
        edges = np.quantile(learned, [0.2, 0.4, 0.6, 0.8]) if len(learned) else np.empty(0)
        code = (np.searchsorted(edges, own) + np.searchsorted(edges, own, "right")) // 2
        codes.append(np.where(np.isnan(own), len(LEVELS), code))
        key = queries.definitions.metric(history.intent.measures[0]).name
        features.append(Binned(key, history.name, levels, is_named, has_empty=True))
    # One extraordinary day must not outweigh all the others.
    means = np.clip(gaps[known], *np.quantile(gaps[known], [0.01, 0.99]))
    evidence = tuple(history.evidence for history in (target, *histories))
    results = tuple(history.result for history in (target, *histories))
    ones = np.ones(days)
    return Cells(
        features,
        np.array(codes).T,
        is_held_out,
        ones,
        ones,
        means,
        0 * ones,
        [],
        results,
        evidence,
        tuple(history.intent for history in histories),
    )


def unlinked_metrics(wording: Wording, intent: Intent) -> list[Measure]:
    """Not those tied to it by a formula, nor amounts of the same events, which grow together."""
    definitions, measure = wording.definitions, intent.measures[0]

    def family(member: Measure) -> set[str]:
        metric = definitions.metric(member)
        return {
            metric.name,
            *metric.factors,
            *(part.name for part in definitions.aggregates(member)),
        }

    def times(member: Measure) -> set[str | None]:
        return {own_time(Compilation(wording), part) for part in definitions.aggregates(member)}

    def is_free(other: Measure) -> bool:
        if is_standing(definitions, other):  # its days repeat each other
            return False
        are_amounts = all(definitions.is_amount(definitions.metric(m)) for m in (measure, other))
        reaches = (
            definitions.reaches(t, f.field)
            for t in definitions.tables(other)
            for f in intent.filters
        )
        is_tied = family(other) & family(measure) or (are_amounts and times(other) & times(measure))
        return not is_tied and None not in times(other) and all(reaches)

    others = (Measure(metric=metric.name) for metric in wording.view.metrics() if not metric.grain)
    return list(filter(is_free, others))[:MOST_METRICS]


def _history(queries: Queries, intent: Intent, target: History, is_named: bool) -> History | None:
    try:
        extent = extent_of(queries, intent)
        grain_for(queries.wording, intent.model_copy(update={"grain": "day"}), extent)
        end = min(target.times[-1], extent.whole_until)
        return read_history(queries, intent, extent, "day", min(target.times[0], end), end)
    except (AskBack, Declined) as error:
        if is_named or (isinstance(error, AskBack) and error.key):
            raise
        return None


def _from_level(values: Values) -> Values:
    gaps = np.full(len(values), np.nan)
    for at in range(LEVEL_DAYS, len(values)):
        before = values[at - LEVEL_DAYS : at]
        if not np.isnan(before).all():
            gaps[at] = values[at] - np.nanmean(before)
    return gaps
