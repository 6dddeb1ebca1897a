"""The dimensions that every date has, such as its weekday. They need no catalog entry."""

from typing import get_args

from steward.agent.tasks.intent import Field, Figures, Scalar
from steward.catalog.entries import Weekday

_MONTHS = "January February March April May June July August September October November December"

# The values of each, in their natural order. They count from 1 in SQL, and hours from 0.
VALUES: dict[str, tuple[Scalar, ...]] = {
    "day_of_week": tuple(name.title() for name in get_args(Weekday)),
    "day_type": ("Weekday", "Weekend"),
    "hour_of_day": tuple(range(24)),
    "day_of_month": tuple(range(1, 32)),
    "week_of_year": tuple(range(1, 54)),
    "month_of_year": tuple(_MONTHS.split()),
    "quarter_of_year": tuple(range(1, 5)),
}
NAMED_PARTS = tuple(name for name, values in VALUES.items() if isinstance(values[0], str))


def number_of(name: str, value: Scalar) -> int | None:
    """Returns the number of a value that is given by name or by number, or None if it is none."""
    values, first = VALUES[name], 0 if name == "hour_of_day" else 1
    for number, each in enumerate(values, first):
        if str(value).lower() in (str(number), str(each).lower()):
            return number
    return None


def fields_of(figures: Figures) -> list[Field]:
    """Returns the fields by which a query groups or filters."""
    measures = (*figures.measures, *(threshold.measure for threshold in figures.thresholds))
    filters = (*figures.filters, *(each for measure in measures for each in measure.filters))
    return [*figures.groups, *(condition.field for condition in filters)]
