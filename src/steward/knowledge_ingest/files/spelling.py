"""The choices that a file's own values may leave open."""

from dataclasses import dataclass
from enum import StrEnum


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


@dataclass(frozen=True)
class Spelling:
    """Used only where both readings fit, as in 01/02/2024 and 1,234."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
