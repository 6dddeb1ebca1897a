"""Forecast error and the coverage of 80% intervals, beside seasonal naive.

    python -m benchmarks.forecasts [DATA_FOLDER] [--part tuning] [--horizon DAYS]

Each forecast sees only the days before its origin, and so does its choice of model. Seasonal naive
has the textbook interval, from the spread of its weekly differences. The interval score is the
width plus a penalty for misses (Gneiting and Raftery), so lower is better. Errors and scores are
relative to the series' mean. Exits 1 if seasonal naive has the lower error or score.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks import series_data
from steward.agent.analyses.forecast.backtest import forecast, least_history

CHOSEN = Counter()


def steward(series, origin, horizon):
    past, rows = series.values[:origin], series.rows[:origin]
    found = forecast(past, 7, horizon, is_amount=series.is_amount, rows=rows)
    CHOSEN[found.model] += 1
    return found.values, found.margins, found.margin_of_sum(np.ones(horizon))


def naive(series, origin, horizon):
    past = series.values[:origin]
    spread = np.sqrt(np.nanmean((past[7:] - past[:-7]) ** 2))
    return (
        np.resize(past[-7:], horizon),
        1.2816 * spread * np.sqrt(np.arange(horizon) // 7 + 1),
        None,
    )


def report(label, every, method, horizon, stride):
    figures, totals = [], []
    for series in every:
        first = max(series.first, least_history(7, horizon))
        unit = np.nanmean(series.values[first:])
        for origin in range(first, len(series.values) - horizon + 1, stride):
            guess, margin, of_sum = method(series, origin, horizon)
            actual = series.values[origin : origin + horizon]
            miss = np.abs(actual - guess)
            score = (
                guess + margin - np.maximum(guess - margin, 0) + 10 * np.maximum(miss - margin, 0)
            )
            figures.append(np.nanmean([miss / unit, miss <= margin, score / unit], axis=1))
            if of_sum is not None and series.is_amount:
                totals.append(abs(actual.sum() - guess.sum()) <= of_sum)
    error, coverage, score = np.mean(figures, axis=0)
    print(
        f"{label:6} {method.__name__:8} {len(figures)} forecasts  error {error:.1%}  "
        f"coverage {coverage:.0%}  interval score {score:.3f}"
        + (f"  totals covered {sum(totals)}/{len(totals)}" if totals else "")
    )
    return np.array([error, score])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--part", choices=list(series_data.NAB), default="held-out")
    parser.add_argument("--horizon", type=int, default=14)
    options, ahead = parser.parse_args(), []
    for label, read, stride in (("NAB", series_data.nab, 5), ("Olist", series_data.olist, 15)):
        every = list(read(options.data, options.part))
        ours, theirs = (report(label, every, m, options.horizon, stride) for m in (steward, naive))
        ahead.append((ours < theirs).all())
    print("Models chosen:", dict(CHOSEN))
    return 0 if all(ahead) else 1


if __name__ == "__main__":
    sys.exit(main())
