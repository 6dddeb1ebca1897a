"""An outlook in sentences."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from steward.agent.analyses.forecast.candidates import NAIVE
from steward.agent.analyses.forecast.outlook import Estimate, Outlook
from steward.agent.analyses.series.history import end_of, estimate, note_gaps
from steward.agent.present.notices import assumptions
from steward.agent.present.sentence import finished, setting
from steward.agent.queries.queries import Queries
from steward.agent.tasks.periods import between
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

MOST_LISTED = 12
ROUGH = 0.5  # an error above this share of the actual values gets a warning
FEW_ORIGINS = 10


def lines_of(wording: Wording, found: Outlook, scope: str) -> Iterator[str]:
    history, points = found.history, found.points
    (first, opening), (last, closing) = min(points.items()), max(points.items())
    if found.total or first == last:
        key = "forecast_total" if found.total else "forecast_one"
        body = wording.say(
            key, name=history.name, figure=_figure(wording, found, found.total or opening)
        )
    else:
        mean = estimate(wording, history, float(np.mean([each.value for each in points.values()])))
        body = wording.say(
            "forecast_mean", name=history.name, unit=wording.say(history.grain), mean=mean
        )
    yield finished(
        wording,
        body,
        setting(wording, history.intent.model_copy(update={"period": found.period}), scope),
    )
    if found.so_far is not None:
        yield wording.say(
            "forecast_so_far",
            value=format_cell(found.so_far, history.format, wording.language),
            day=wording.day(end_of(history.times[history.whole - 1], history.grain)),
        )
    listed = points if len(points) <= MOST_LISTED else {first: opening, last: closing}
    for time, each in listed.items() if points != {first: opening} or found.total else ():
        yield wording.say(
            "forecast_point", days=_days(wording, found, time), figure=_figure(wording, found, each)
        )
    if found.errors:
        yield wording.say(
            "forecast_by_naive" if found.model == NAIVE else "forecast_by",
            model=wording.say(f"forecast_model_{found.model}"),
            origins=found.origins,
            error=_percent(wording, found.errors[found.model]),
            naive=_percent(wording, found.errors[NAIVE]),
        )


def note_caveats(queries: Queries, found: Outlook) -> None:
    history, wording = found.history, queries.wording
    if found.errors.get(found.model, 0) > ROUGH:
        wording.note("forecast_rough", unit=wording.say(history.grain))
    if found.origins < FEW_ORIGINS:
        wording.note("forecast_few_tries", origins=found.origins)
    learned = between(
        history.times[found.first], end_of(history.times[history.whole - 1], history.grain)
    )
    wording.note("forecast_learned", days=wording.period(learned), unit=wording.say(history.grain))
    if found.errors:
        ranked = sorted(found.errors.items(), key=lambda item: item[1])
        errors = (f"{wording.say(f'forecast_model_{n}')} {_percent(wording, e)}" for n, e in ranked)
        wording.note("forecast_errors", errors=wording.listed(errors))
    wording.note("forecast_assumes")
    note_gaps(wording, history)
    plain = history.intent.model_copy(update={"period": learned, "grain": None})
    wording.notices += assumptions(queries, plain, history.evidence)


def _figure(wording: Wording, found: Outlook, figure: Estimate) -> str:
    value, low, high = (estimate(wording, found.history, number) for number in figure)
    return wording.say("forecast_figure", value=value, low=low, high=high)


def _days(wording: Wording, found: Outlook, time: date) -> str:
    return wording.period(between(time, end_of(time, found.history.grain)))


def _percent(wording: Wording, share: float) -> str:
    return format_cell(round(share, 3), "percent", wording.language)
