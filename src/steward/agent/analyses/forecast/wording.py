"""An outlook in sentences."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from steward.agent.analyses.forecast.candidates import NAIVE
from steward.agent.analyses.forecast.outlook import Estimate, Outlook
from steward.agent.analyses.series.history import end_of, estimate, note_gaps
from steward.agent.periods import between
from steward.agent.reply.cells import format_cell
from steward.agent.reply.notices import assumptions
from steward.agent.reply.sentence import finished, setting
from steward.agent.work import Work

MOST_LISTED = 12
ROUGH = 0.5  # an error above this share of the actual values gets a warning
FEW_ORIGINS = 10


def lines_of(work: Work, found: Outlook, scope: str) -> Iterator[str]:
    history, points = found.history, found.points
    (first, opening), (last, closing) = min(points.items()), max(points.items())
    if found.total or first == last:
        key = "forecast_total" if found.total else "forecast_one"
        body = work.say(key, name=history.name, figure=_figure(work, found, found.total or opening))
    else:
        mean = estimate(work, history, float(np.mean([each.value for each in points.values()])))
        body = work.say("forecast_mean", name=history.name, unit=work.say(history.grain), mean=mean)
    yield finished(
        work, body, setting(work, history.intent.model_copy(update={"period": found.period}), scope)
    )
    if found.so_far is not None:
        yield work.say(
            "forecast_so_far",
            value=format_cell(found.so_far, history.format, work.naming.language),
            day=work.naming.day(end_of(history.times[history.whole - 1], history.grain)),
        )
    listed = points if len(points) <= MOST_LISTED else {first: opening, last: closing}
    for time, each in listed.items() if points != {first: opening} or found.total else ():
        yield work.say(
            "forecast_point", days=_days(work, found, time), figure=_figure(work, found, each)
        )
    if found.errors:
        yield work.say(
            "forecast_by_naive" if found.model == NAIVE else "forecast_by",
            model=work.say(f"forecast_model_{found.model}"),
            origins=found.origins,
            error=_percent(work, found.errors[found.model]),
            naive=_percent(work, found.errors[NAIVE]),
        )


def note_caveats(work: Work, found: Outlook) -> None:
    history, naming = found.history, work.naming
    if found.errors.get(found.model, 0) > ROUGH:
        work.note("forecast_rough", unit=work.say(history.grain))
    if found.origins < FEW_ORIGINS:
        work.note("forecast_few_tries", origins=found.origins)
    learned = between(
        history.times[found.first], end_of(history.times[history.whole - 1], history.grain)
    )
    work.note("forecast_learned", days=naming.period(learned), unit=work.say(history.grain))
    if found.errors:
        ranked = sorted(found.errors.items(), key=lambda item: item[1])
        errors = (f"{work.say(f'forecast_model_{n}')} {_percent(work, e)}" for n, e in ranked)
        work.note("forecast_errors", errors=naming.listed(errors))
    work.note("forecast_assumes")
    note_gaps(work, history)
    plain = history.intent.model_copy(update={"period": learned, "grain": None})
    work.notices += assumptions(work, plain, history.evidence)


def _figure(work: Work, found: Outlook, figure: Estimate) -> str:
    value, low, high = (estimate(work, found.history, number) for number in figure)
    return work.say("forecast_figure", value=value, low=low, high=high)


def _days(work: Work, found: Outlook, time: date) -> str:
    return work.naming.period(between(time, end_of(time, found.history.grain)))


def _percent(work: Work, share: float) -> str:
    return format_cell(round(share, 3), "percent", work.naming.language)
