"""What each period should have been, going by those before it, and how far off it was."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

THRESHOLD = 3.2  # robust standard deviations
SHORT, LONG = 14, 42  # periods behind the level, and behind the trend
LEAST_BEFORE = 7
CYCLES = 8  # on each side, from which the season is learned
SPREAD_REACH = 45


class Baseline(NamedTuple):
    expected: Values
    low: Values  # the ends of the ordinary range
    high: Values
    score: Values  # signed; 0 where the value is unknown

    @property
    def flagged(self) -> NDArray[np.bool_]:
        return np.abs(self.score) > THRESHOLD

    def score_of(self, value: float, at: int) -> float:
        """Roughly, for a value that the baseline was not given."""
        edge = self.high[at] if value > self.expected[at] else self.low[at]
        room = max(abs(edge - self.expected[at]), 1e-9)
        return float(THRESHOLD * (value - self.expected[at]) / room)


def baseline_of(
    values: Values, cycle: int, *, is_amount: bool, rows: Values | None = None
) -> Baseline:
    """`values` has NaN where unknown. A ratio over few `rows` is allowed to stray further."""
    # On the square-root scale, the noise of counts and sums depends much less on their size.
    is_rooted = is_amount and bool(np.nanmin(values) >= 0)
    scaled = np.sqrt(values) if is_rooted else values
    season = _season(scaled, cycle, is_rooted)
    is_open = season > 0.1 if is_rooted else np.full(len(values), True)
    plain = scaled / np.where(is_open, season, np.nan) if is_rooted else scaled - season
    levels = np.array([_levels(plain, at) for at in range(len(values))]).T
    guesses = np.maximum(levels, 0) * season if is_rooted else levels + season
    centre = guesses.mean(axis=0)

    looseness = np.ones(len(values))
    if rows is not None and not is_amount:
        looseness = np.sqrt(np.maximum(np.median(rows[rows > 0]) / np.maximum(rows, 1), 1))
    spread = looseness * _spread(np.where(is_open, scaled - centre, np.nan) / looseness)
    spread = np.maximum(spread, _least_spread(scaled, centre, rows, is_rooted))

    # A value is unusual only against both guesses, so that the end of a slump is not.
    bottom, top = guesses.min(axis=0), guesses.max(axis=0)
    score = np.nan_to_num((scaled - np.clip(scaled, bottom, top)) / spread)
    ends = (centre, bottom - THRESHOLD * spread, top + THRESHOLD * spread)
    expected, low, high = (np.maximum(end, 0) ** 2 if is_rooted else end for end in ends)
    return Baseline(expected, low, high, score)


def _season(scaled: Values, cycle: int, is_factor: bool) -> Values:
    """Each period's usual distance from the mean of its cycle, learned from other cycles."""
    neutral, size = float(is_factor), len(scaled)
    if cycle == 1 or size < 3 * cycle:
        return np.full(size, neutral)
    starts = np.clip(np.arange(size) - cycle // 2, 0, size - cycle)
    means = np.array([_mean(scaled[start : start + cycle]) for start in starts])
    parts = scaled / np.where(means > 0, means, np.nan) if is_factor else scaled - means
    season = np.full(size, neutral)
    for at in range(size):
        alike = _nearest(parts[at % cycle :: cycle], at // cycle, CYCLES)
        season[at] = np.median(alike) if len(alike) > 1 else neutral
    return season


def _levels(plain: Values, at: int) -> tuple[float, float]:
    """The recent level, and the longer trend. The first periods go by those after them."""
    known = np.flatnonzero(~np.isnan(plain))
    before, after = known[known < at], known[known > at]
    near = before[::-1] if len(before) >= LEAST_BEFORE else np.append(before[::-1], after[:SHORT])
    if not len(near):
        return 0, 0
    long = near[:LONG]
    first, second = np.triu_indices(len(long), 1)
    slopes = (plain[long[first]] - plain[long[second]]) / (long[first] - long[second])
    moved = plain[long] + (np.median(slopes) if len(slopes) else 0) * (at - long)  # Theil-Sen
    return float(np.median(moved[:SHORT])), float(np.median(moved))


def _spread(errors: Values) -> Values:
    """A standard deviation that unusual periods do not inflate."""
    spread = np.zeros(len(errors))
    for at in range(len(errors)):
        sizes = np.abs(_nearest(errors, at, SPREAD_REACH))
        if len(sizes):
            rough = np.quantile(sizes, 0.75) / 1.15
            kept = sizes[sizes <= 3 * rough]
            # The fewer errors there are, the less sure their spread is.
            spread[at] = np.sqrt(np.mean(kept**2)) * (1 + 3 / len(sizes))
    return spread


def _least_spread(scaled: Values, centre: Values, rows: Values | None, is_rooted: bool) -> Values:
    """One row more or less is never unusual, nor is a small step in a series that is flat."""
    least: Values = np.maximum(0.01 * np.abs(centre), 1e-9)
    if rows is None:
        return least
    if is_rooted:  # the root of a Poisson count has a deviation of a half
        # A table with one row for each working day has few rows, but they are no matter of chance.
        is_sparse = np.median(rows) < 5 and (np.median(rows) == 0 or len(set(rows)) > 2)
        per_row = np.nansum(scaled**2) / max(rows.sum(), 1)
        return np.maximum(least, float(0.6 * np.sqrt(per_row) * is_sparse))
    is_mostly_same = np.mean(scaled == np.nanmedian(scaled)) > 0.3
    return np.maximum(least, float(np.nanstd(scaled) * is_mostly_same))


def _nearest(values: Values, at: int, reach: int) -> Values:
    """The known ones in a window around a position, without it."""
    start = max(0, min(at - reach, len(values) - 2 * reach - 1))
    window = np.delete(values[start : start + 2 * reach + 1], at - start)
    return window[~np.isnan(window)]


def _mean(values: Values) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
