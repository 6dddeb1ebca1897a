"""The choices that a file's own values may leave open."""

from dataclasses import dataclass
from enum import StrEnum


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"  # of 24/03/15


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


@dataclass(frozen=True)
class Spelling:
    """Used only where both readings fit, as in 01/02/2024, 1,234 and 25/03/55."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    years_from: int | None = None  # the earliest year that two digits stand for
