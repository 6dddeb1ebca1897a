"""Forecasts a metric for a period, from its history as the asker may see it."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from steward.agent.analyses.forecast import backtest
from steward.agent.analyses.forecast.analysis import Forecast
from steward.agent.analyses.forecast.backtest import least_history
from steward.agent.analyses.forecast.candidates import is_installed
from steward.agent.analyses.forecast.horizon import Target, is_over, target_of
from steward.agent.analyses.series.baseline import Values
from steward.agent.analyses.series.extent import Extent, extent_of
from steward.agent.analyses.series.history import (
    CYCLES,
    History,
    bounds_of,
    end_of,
    lengths_of,
    periods_in,
    read_history,
    require_history,
)
from steward.agent.analyses.series.subject import SERIES, one_figure
from steward.agent.present.notices import assumptions
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Unit, between, start_of, step

PERIODS_READ: dict[Unit, int] = {"day": 1_100, "week": 260, "month": 96, "quarter": 40, "year": 30}
MOST_AHEAD = 366
LONG_BREAK: dict[Unit, int] = {"day": 28, "week": 4}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Outlook:
    history: History
    first: int  # the position in it from which the models learned
    period: Period  # as asked, widened to whole steps
    points: dict[date, Estimate]  # those in the period
    bridge: dict[date, Estimate]  # those between the history and the period
    so_far: float | None  # the actual figures, where the period has begun
    total: Estimate | None  # with them
    closing: Estimate | None  # a level's value at the period's end
    model: str
    errors: dict[str, float]  # of each model, as a share of the actual values
    origins: int

    @property
    def learned(self) -> Period:
        """The days from which the models learned."""
        history = self.history
        last = history.times[history.whole - 1]
        return between(history.times[self.first], end_of(last, history.grain))


@dataclass(frozen=True)
class Report:
    task: Forecast  # with the series that the person chose
    extent: Extent
    target: Target
    outlook: Outlook
    assumptions: list[str]


def run_forecast(task: Forecast, queries: Queries) -> Report:
    wording = queries.wording
    if task.model and not is_installed(task.model):
        name = wording.say(f"forecast_model_{task.model}")
        text = wording.say("forecast_not_installed", model=name, extra=task.model)
        raise Declined("not_installed", text)
    if task.series.period:
        raise AskBack(wording.say("forecast_two_periods"))
    if task.horizon and is_over(wording, task.horizon, task.series.zone):
        raise AskBack(wording.say("forecast_past"))
    series, intent = one_figure(queries, task.series, (*SERIES, "groups"))
    extent = extent_of(queries, intent)
    target = target_of(wording, intent, extent, task.horizon)
    if progress := queries.scope.question.progress:
        progress(wording.say("forecast_progress"))
    outlook = _outlook(queries, intent, extent, target, task.model or "")
    learned = intent.model_copy(update={"period": outlook.learned, "grain": None})
    return Report(
        task.model_copy(update={"series": series}),
        extent,
        target,
        outlook,
        list(assumptions(queries, learned, outlook.history.evidence)),
    )


def _outlook(
    queries: Queries, intent: Intent, extent: Extent, target: Target, model: str
) -> Outlook:
    wording = queries.wording
    grain, start, end, _ = target
    if extent.whole_until >= end > extent.today:  # the running period has a snapshot already
        running = start_of(extent.today, extent.finest, queries.view.conventions.week_start)
        extent = extent._replace(whole_until=min(extent.whole_until, running - DAY))
    if extent.is_closing and grain == extent.finest == "week":
        # A month closes with its last snapshot, and not with the week that reaches past it.
        end = max(start, end - DAY * ((end - extent.newest).days % 7))
    since = extent.whole_until - step(grain, PERIODS_READ[grain])
    history = read_history(queries, intent, extent, grain, since, extent.whole_until)
    first, whole = _after_break(history), history.whole
    rates = (history.values / history.lengths)[first:whole]
    require_history(
        wording, history, whole - first, least_history(CYCLES[grain], 1), "forecast_short"
    )
    times = periods_in(queries.scope, history.times[whole - 1], end, grain)[1:]
    if not times:
        raise Declined("past", wording.say("forecast_past"))
    if len(times) > MOST_AHEAD:
        parts = {"limit": MOST_AHEAD, "units": wording.say(f"series_{grain}s")}
        newest = wording.day(extent.whole_until)
        raise Declined("too_far", wording.say("forecast_too_far", newest=newest, **parts))
    need = least_history(CYCLES[grain], len(times))
    require_history(wording, history, int((~np.isnan(rates)).sum()), need, "forecast_short")
    if np.isnan(rates[-max(len(times), 4) :]).all():
        raise Declined("no_history", wording.say("forecast_stopped", name=history.name))
    rows = history.rows[first:whole]
    found = backtest.forecast(
        rates, CYCLES[grain], len(times), is_amount=history.is_amount, rows=rows, model=model
    )

    lengths = lengths_of(times, grain, history.is_additive)
    least, most = bounds_of(queries.scope, history)
    values, margins = found.values * lengths, found.margins * lengths
    figures = np.clip([values, values - margins, values + margins], least, most).T
    every = {time: Estimate(*map(float, row)) for time, row in zip(times, figures, strict=True)}
    asked = periods_in(queries.scope, start, end, grain)
    past = [at for at, time in enumerate(history.times[:whole]) if time >= asked[0]]
    so_far = float(history.values[past].sum()) if past else None
    is_asked = np.array([time >= asked[0] for time in times])
    has_total = history.is_additive and len(asked) > 1 and not np.isnan(so_far or 0)
    opening = asked[0] if has_total or extent.is_closing else max(asked[0], times[0])
    return Outlook(
        history,
        first,
        between(opening, end_of(asked[-1], grain)),
        {time: each for time, each in every.items() if time >= asked[0]},
        {time: each for time, each in every.items() if time < asked[0]},
        so_far if has_total else None,
        _total(found, lengths * is_asked, so_far or 0, least) if has_total else None,
        every[times[-1]] if extent.is_closing else None,
        found.model,
        _relative(found),
        len(found.actual),
    )


def _after_break(history: History) -> int:
    """What came before a long stop, in a series that seldom has one, is another business."""
    is_empty, length = history.rows[: history.whole] == 0, LONG_BREAK.get(history.grain, 0)
    edges = np.flatnonzero(np.diff(is_empty, prepend=False, append=False)).reshape(-1, 2)
    for start, end in edges[::-1]:
        later = is_empty[end:]
        if 0 < length <= end - start and len(later) >= 2 * length and later.mean() < 0.35:
            return int(end)
    return 0


def _total(found: backtest.Forecast, weights: Values, so_far: float, least: float) -> Estimate:
    value, margin = float(found.values @ weights), found.margin_of_sum(weights)
    low = max(value - margin, 0 if least >= 0 else -np.inf)
    return Estimate(so_far + value, so_far + low, so_far + value + margin)


def _relative(found: backtest.Forecast) -> dict[str, float]:
    size = float(np.nanmean(np.abs(found.actual)))
    return {name: error / size for name, error in found.errors.items()} if size else {}
