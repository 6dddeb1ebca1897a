"""How far to either side of a forecast 80% of outcomes fall, going by its backtest's misses."""

import numpy as np
from scipy.special import ndtri, stdtrit

from steward.agent.analyses.series.baseline import Values

LEVEL = 0.8


def half_widths(misses: Values, tested: int) -> Values:
    """For each step ahead. `misses` has a row for each origin, and NaN where unknown."""
    sizes, steps = np.abs(misses), np.arange(misses.shape[1])
    known = ~np.isnan(sizes)
    ahead = np.broadcast_to(steps, sizes.shape)[known]
    # One curve over all steps, since each step alone has too few misses. It never narrows.
    typical = np.ones(len(steps))
    if len(set(ahead)) > 1 and sizes[known].any():
        slope, first = np.polyfit(np.sqrt(ahead + 1), sizes[known], 1)
        if slope > 0:
            typical = np.maximum(first + slope * np.sqrt(steps + 1), 0.3 * sizes[known].mean())
    width = np.quantile((sizes / typical)[known], LEVEL)
    return np.asarray(typical * width * _allowance(tested / np.sqrt(len(steps))), dtype=float)


def total_half_width(misses: Values, independent: float) -> float | None:
    """None where the backtest holds too few separate stretches of that length."""
    known = misses[~np.isnan(misses)]
    if independent < 2 or not len(known):
        return None
    return float(np.sqrt(np.mean(known**2)) * ndtri(0.5 + LEVEL / 2) * _allowance(independent))


def _allowance(independent: float) -> float:
    """A few misses understate the next, as a normal quantile does Student's."""
    count, tail = max(independent, 2), 0.5 + LEVEL / 2
    return float(stdtrit(count, tail) / ndtri(tail) * np.sqrt(1 + 1 / count))
