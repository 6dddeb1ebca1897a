"""Finds the day on which a series stepped to a new level."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

LEAST_DAYS = 3  # on each side
FEWEST_DAYS = 4 * LEAST_DAYS
CLEAR = 0.5  # of the variation that weekdays leave, that the step must account for


class Onset(NamedTuple):
    day: date
    before: float
    after: float


def onset_of(series: Mapping[date, float]) -> Onset | None:
    """Least squares for one step, with a level for each weekday where there are weeks enough."""
    import numpy as np

    days = sorted(series)
    if len(days) < FEWEST_DAYS:
        return None
    values = np.array([series[day] for day in days])
    cycle = 7 if len(days) >= 28 else 1
    weekdays = np.eye(cycle)[[day.weekday() % cycle for day in days]]

    def error(*columns: object) -> float:
        design = np.column_stack([weekdays, *map(np.asarray, columns)])
        return float(np.sum((values - design @ np.linalg.lstsq(design, values)[0]) ** 2))

    places = np.arange(len(days))
    least, place = min(
        (error(places >= p), p) for p in range(LEAST_DAYS, len(days) - LEAST_DAYS + 1)
    )
    is_flat = error() <= 1e-12 * float(np.sum(values**2))
    # A steady slope is no step.
    if is_flat or least > (1 - CLEAR) * error() or least >= error(places):
        return None
    return Onset(days[place], float(values[:place].mean()), float(values[place:].mean()))
