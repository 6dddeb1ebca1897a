"""Precision and recall of the anomaly detector, beside a rolling z-score.

    python -m benchmarks.anomalies [DATA_FOLDER] [--part tuning]

A run of flagged days is one alarm. It is right if it touches a labelled window, and a window is
found if an alarm touches it. Olist has no labels, so days are planted in it, and an alarm on any
other day counts as false even where something did happen. Exits 1 if the z-score has the better F1.
"""

import argparse
import sys
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks import series_data
from steward.agent.analyses.series.baseline import baseline_of

COPIES = 10  # of each Olist series, with other days planted
PLANTED = 5


def steward(series):
    return baseline_of(series.values, 7, is_amount=series.is_amount, rows=series.rows).flagged


def z_score(series, window=28, limit=3):
    flags = np.full(len(series.values), False)
    for at in range(7, len(flags)):
        before = series.values[max(0, at - window) : at]
        flags[at] = abs(series.values[at] - np.nanmean(before)) > limit * np.nanstd(before, ddof=1)
    return flags


def planted(series, chance):
    """One to three days at a time are raised by 60% to 150%, or cut by 50% to 90%."""
    values, windows = series.values.copy(), []
    for start in chance.choice(range(series.first, len(values) - 3, 7), PLANTED, replace=False):
        start = min(start + chance.integers(4), len(values) - 3)
        length = chance.choice([1, 1, 2, 3])
        is_rise = chance.random() < 0.5
        values[start : start + length] *= chance.uniform(*((1.6, 2.5) if is_rise else (0.1, 0.5)))
        windows.append((series.days[start], series.days[start + length - 1]))
    return series._replace(values=values, windows=tuple(windows))


def tally(series, flags):
    scored = list(zip(series.days, flags, strict=True))[series.first :]
    alarms = [[day for day, _ in run] for flag, run in groupby(scored, lambda p: p[1]) if flag]
    touches = np.array(
        [
            [alarm[0] <= end and start <= alarm[-1] for start, end in series.windows]
            for alarm in alarms
        ]
    ).reshape(len(alarms), len(series.windows))
    return touches.any(axis=1).sum(), len(alarms), touches.any(axis=0).sum(), len(series.windows)


def report(label, every, detector):
    right, alarms, found, windows = np.sum([tally(s, detector(s)) for s in every], axis=0)
    precision, recall = right / max(alarms, 1), found / windows
    f1 = 2 * precision * recall / max(precision + recall, 1e-9)
    print(
        f"{label:6} {detector.__name__:8} precision {right}/{alarms} = {precision:.2f}  "
        f"recall {found}/{windows} = {recall:.2f}  F1 {f1:.2f}"
    )
    return f1


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--part", choices=list(series_data.NAB), default="held-out")
    options, chance = parser.parse_args(), np.random.default_rng(11)
    olist = list(series_data.olist(options.data, options.part))
    sets = {
        "NAB": list(series_data.nab(options.data, options.part)),
        "Olist": [planted(series, chance) for series in olist for _ in range(COPIES)],
    }
    ahead = [report(n, every, steward) > report(n, every, z_score) for n, every in sets.items()]
    return 0 if all(ahead) else 1


if __name__ == "__main__":
    sys.exit(main())
