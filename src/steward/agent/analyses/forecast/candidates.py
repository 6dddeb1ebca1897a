"""The models that compete. Each learns from a series, and can then continue any stretch of it."""

import warnings
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from steward.agent.analyses.series.baseline import Values

Predict = Callable[[Values, int], Values]  # from the values so far, that many more
Learn = Callable[[Values, int, int], Predict | None]  # values, cycle, horizon; None if too few

NAIVE, LAST, DRIFT = "seasonal_naive", "last_value", "drift"
STEADY = 0.75  # the share of steps in one direction that makes a trend
RECENT_STEPS = 6
EXTRAS = {"prophet": "prophet", "lstm": "torch"}  # each extra's name, and the package it brings


def is_installed(name: str) -> bool:
    return name not in EXTRAS or find_spec(EXTRAS[name]) is not None


def candidates(cycle: int) -> dict[str, Learn]:
    found: dict[str, Learn] = {NAIVE: seasonal_naive, "ets": ets}
    if cycle not in (1, 7):  # for a young or growing business, last year is too easy to beat
        found[LAST] = lambda values, cycle, horizon: seasonal_naive(values, 1, horizon)
    if cycle != 7:  # a few months are too short for ETS to be sure of a trend
        found[DRIFT] = drift
    for name in filter(is_installed, ("boosting", *EXTRAS)):
        found[name] = import_module(f"{__package__}.{name}_model").learn
    return found


def seasonal_naive(values: Values, cycle: int, horizon: int) -> Predict:
    """Repeats the last cycle or, where there is no whole one, the last value."""
    return lambda past, count: np.resize(past[-cycle if len(past) >= cycle else -1 :], count)


def drift(values: Values, cycle: int, horizon: int) -> Predict | None:
    """Goes on from the last value by the mean step so far, if most steps have gone that way."""

    def predict(past: Values, count: int) -> Values:
        steps = np.diff(past)
        is_steady = np.mean(steps * steps.mean() > 0) >= STEADY
        # Growth that has slowed is not expected to pick up again.
        step = np.median([0, steps.mean(), steps[-RECENT_STEPS:].mean()]) if is_steady else 0
        return np.asarray(past[-1] + step * np.arange(1, count + 1))

    return predict if len(values) >= 4 else None


def ets(values: Values, cycle: int, horizon: int) -> Predict | None:
    """Exponential smoothing, with the trend and the kind of season that the data supports."""
    from statsmodels.tsa.holtwinters import ExponentialSmoothing

    if len(values) < 4:
        return None
    # Smoothing the roots lets the season grow with the level, and copes with zeros.
    is_rooted = bool(values.min() >= 0 and np.mean(values > 0) > 0.6)
    unit = float(np.abs(values).mean()) or 1.0

    def scaled(series: Values) -> Values:
        return np.sqrt(np.maximum(series, 0) / unit) if is_rooted else series / unit

    has_two_cycles = 2 <= cycle <= len(values) / 2
    seasons = [{"seasonal": "add", "seasonal_periods": cycle}] if has_two_cycles else []
    trends = [{}, {"trend": "add", "damped_trend": True}][: 1 + (len(values) >= 8)]
    with warnings.catch_warnings(action="ignore"):
        fits = [
            (ExponentialSmoothing(scaled(values), **form).fit(use_brute=False), form)
            for form in (season | trend for season in [{}, *seasons] for trend in trends)
        ]
    best, form = min(fits, key=lambda pair: np.nan_to_num(pair[0].aicc, nan=np.inf))
    known = {k: v for k, v in best.params.items() if v is not None and not np.isnan(v).any()}
    start = {"initial_level": known["initial_level"], "initialization_method": "known"}
    start |= {"initial_trend": known["initial_trend"]} if "trend" in form else {}
    start |= {"initial_seasonal": known["initial_seasons"]} if "seasonal" in form else {}
    rates = {k: v for k, v in known.items() if k.startswith(("smoothing", "damping"))}

    def predict(past: Values, count: int) -> Values:
        with warnings.catch_warnings(action="ignore"):
            run = ExponentialSmoothing(scaled(past), **form, **start).fit(**rates, optimized=False)
        ahead = np.asarray(run.forecast(count), dtype=float)
        # The square of a mean falls short of the mean of the squares by the variance.
        ahead = np.maximum(ahead, 0) ** 2 + run.sse / len(past) if is_rooted else ahead
        return np.asarray(unit * ahead, dtype=float)

    return predict
