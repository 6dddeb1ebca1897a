"""Periods, lengths of time, and their arithmetic."""

from datetime import date, timedelta
from typing import get_args

from dateutil.relativedelta import relativedelta

from steward.agent.tasks.frozen import Frozen
from steward.catalog.entries import Grain, Weekday

Unit = Grain
DAY = timedelta(days=1)
# For each unit, those that are made of whole ones of it.
HOLDS_WHOLE = {
    "day": ("day", "week", "month", "quarter", "year"),
    "week": ("week",),
    "month": ("month", "quarter", "year"),
    "quarter": ("quarter", "year"),
    "year": ("year",),
}


class Span(Frozen):
    """A length of time."""

    unit: Unit
    count: int = 1


class Period(Frozen):
    """Fixed dates. Both ends are included, and either may be open, or given by length."""

    start: date | None = None
    end: date | None = None
    length: Span | None = None  # how far back the previous period lies


def step(unit: Unit, count: int = 1) -> relativedelta:
    days = {"day": 1, "week": 7}.get(unit, 0)
    months = {"month": 1, "quarter": 3, "year": 12}.get(unit, 0)
    return relativedelta(days=days * count, months=months * count)


def weekday_number(weekday: Weekday) -> int:
    return get_args(Weekday).index(weekday)


def start_of(day: date, unit: Unit, week_start: Weekday = "monday") -> date:
    match unit:
        case "day":
            return day
        case "week":
            return day - DAY * ((day.weekday() - weekday_number(week_start)) % 7)
        case "month":
            return day.replace(day=1)
        case "quarter":
            return date(day.year, day.month - (day.month - 1) % 3, 1)
        case "year":
            return date(day.year, 1, 1)


def starting(start: date, unit: Unit, count: int = 1) -> Period:
    length = Span(unit=unit, count=count)
    return Period(start=start, end=start + step(unit, count) - DAY, length=length)


def between(start: date, end: date) -> Period:
    months = relativedelta(end + DAY, start)
    if start.day == 1 and not months.days:
        return starting(start, "month", months.years * 12 + months.months)
    return starting(start, "day", (end - start).days + 1)


def earlier(period: Period, by: Span) -> Period:
    back = step(by.unit, by.count)
    end = period.end
    if end:
        # A period that ends with its month is compared with one that does too.
        end = end + DAY - back - DAY if (end + DAY).day == 1 else end - back
    return Period(start=period.start and period.start - back, end=end, length=period.length)


def overlap(one: Period, other: Period) -> bool:
    latest_start = max(one.start or date.min, other.start or date.min)
    return latest_start <= min(one.end or date.max, other.end or date.max)
