"""Whether a segment moved against the rest by more than it does from one day to the next."""

import math
from statistics import fmean

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure
from steward.agent.analyses.attribution.leads import LEAST_ROWS, rest_of, scale_by_rows

LEAST_FREEDOM = 3


def chance_of(whole: Breakdown, part: Breakdown) -> float | None:
    """The two-sided p-value of a t-test on the days. None where they cannot tell."""
    from scipy.special import stdtr

    is_amount, windows = whole.shape.is_amount, whole.windows
    pairs = {}
    for day, figure in whole.days.items():
        rest = rest_of(is_amount, figure, part.days.get(day, Figure(None)))
        if figure.value is not None and rest is not None:
            pairs[day] = (figure.value, rest)
    # A segment such as a month's name has each day's rows or none, and only restates the dates.
    is_calendar = all(whole.rows_by_day.get(day) == rows for day, rows in part.rows_by_day.items())
    if is_calendar or part.total.rows < LEAST_ROWS or whole.hides_days or part.hides_days:
        return None
    totals, rests = (sum(pair[side] for pair in pairs.values()) for side in (0, 1))
    # With this scale, a change that all segments share leaves the gaps where they were.
    scale = totals / rests if totals * rests > 0 else 1
    if whole.mixes_signs:
        scale = scale_by_rows(is_amount, whole.total, part.total)
    current, previous, history = (
        [
            pairs[day][0] - scale * pairs[day][1]
            for day in (days.every if days else ())
            if day in pairs
        ]
        for days in (windows.current, windows.previous, windows.history)
    )
    groups = [gaps for gaps in (current, previous, history) if gaps]
    freedom = sum(len(gaps) - 1 for gaps in groups)
    if not (current and previous) or freedom < LEAST_FREEDOM:
        return None
    variance = sum(map(_squares, groups)) / freedom
    shift = abs(fmean(current) - fmean(previous))
    if shift <= 1e-9 * abs(totals) / len(pairs):
        return 1
    error = math.sqrt(variance * (1 / len(current) + 1 / len(previous)))
    return float(2 * stdtr(freedom, -shift / error)) if error else 0


def _squares(gaps: list[float]) -> float:
    mean = fmean(gaps)
    return sum((gap - mean) ** 2 for gap in gaps)
