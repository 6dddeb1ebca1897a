"""Tries each model on the past, forecasts with the best, and sizes intervals by its misses."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from steward.agent.analyses.forecast.candidates import (
    DRIFT,
    LAST,
    NAIVE,
    Learn,
    Predict,
    candidates,
)
from steward.agent.analyses.forecast.intervals import half_widths, total_half_width
from steward.agent.analyses.series.baseline import Values, baseline_of

BLEND = "blend"  # the mean of the fitted models
MOST_ORIGINS = 40
LONGEST_BLIP = 3


@dataclass(frozen=True)
class Forecast:
    values: Values
    model: str
    errors: dict[str, float]  # each model's mean absolute error in the backtest
    actual: Values  # a row for each origin and a column for each step ahead; NaN if unknown
    guessed: Values  # the chosen model's, in the same shape
    scales: Values  # what a miss is measured against: those rows, and one for the forecast
    tested: int  # how many of the latest periods the backtest covers

    @property
    def margins(self) -> Values:
        misses = (self.actual - self.guessed) / self.scales[:-1]
        return np.asarray(half_widths(misses, self.tested) * self.scales[-1])

    def margin_of_sum(self, weights: Values) -> float:
        """Neighbouring periods miss together, so their intervals cannot simply be added."""
        misses = (self.actual - self.guessed) @ weights / (self.scales[:-1] @ weights)
        width = total_half_width(misses, self.tested / len(weights))
        most = float(self.margins @ weights)
        return most if width is None else min(most, width * float(self.scales[-1] @ weights))


def least_history(cycle: int, horizon: int) -> int:
    return max(28 if cycle == 7 else 10, 2 * horizon)


def forecast(
    values: Values, cycle: int, horizon: int, *, is_amount: bool, rows: Values, model: str = ""
) -> Forecast:
    """`values` has NaN where unknown. A `model` is used if it can be, whatever its error."""
    clean, size = _cleaned(values, cycle, is_amount, rows), len(values)
    tested = min(size // 2, max(4 * horizon, 140 if cycle == 7 else 16))
    if size >= 2 * cycle + 6:  # a season is learned from two cycles
        tested = min(tested, size - 2 * cycle)
    stride = -(-tested // MOST_ORIGINS)
    stride += cycle > 1 and stride % cycle == 0  # so that every weekday starts some forecast
    origins = range(size - tested, size, stride)
    padded = np.append(values, np.full(horizon, np.nan))
    actual = np.array([padded[origin : origin + horizon] for origin in origins])
    floor = 0 if np.nanmin(values) >= 0 else -np.inf

    learners = candidates(cycle)
    guesses = {
        name: np.maximum([predict(clean[:origin], horizon) for origin in origins], floor)
        for name, predict in _learned(learners, clean[: origins[0]], cycle, horizon).items()
    }
    members = [name for name in guesses if name not in (NAIVE, LAST, DRIFT)]
    if members[1:]:
        guesses[BLEND] = np.mean([guesses[name] for name in members], axis=0)
    errors = {name: float(np.nanmean(np.abs(actual - guess))) for name, guess in guesses.items()}
    if model not in errors:
        model = min(errors, key=errors.__getitem__)

    used = {name: learners[name] for name in (members if model == BLEND else [model])}
    ahead = [predict(clean, horizon) for predict in _learned(used, clean, cycle, horizon).values()]
    every = np.vstack([guesses[model], np.maximum(ahead, floor).mean(axis=0)])
    scales = np.ones_like(every)
    if is_amount and floor == 0:  # a larger amount misses by more
        scales = every + 0.3 * every.mean(axis=1, keepdims=True) + 0.1 * (clean.mean() or 1)
    return Forecast(every[-1], model, errors, actual, every[:-1], scales, tested)


def _learned(
    learners: Mapping[str, Learn], values: Values, cycle: int, horizon: int
) -> dict[str, Predict]:
    found = {name: learn(values, cycle, horizon) for name, learn in learners.items()}
    return {name: predict for name, predict in found.items() if predict}


def _cleaned(values: Values, cycle: int, is_amount: bool, rows: Values) -> Values:
    """Without gaps, and without brief spikes, which would be taken for a new level or season.

    Spikes in longer periods are kept: there, they are more often the season itself.
    """
    baseline = baseline_of(values, cycle, is_amount=is_amount, rows=rows)
    clean = np.where(np.isnan(values), baseline.expected, values)
    edges = np.flatnonzero(np.diff(baseline.flagged, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2) if cycle == 7 else ():
        if end - start <= LONGEST_BLIP:
            clean[start:end] = baseline.expected[start:end]
    return clean
