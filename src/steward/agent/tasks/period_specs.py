"""Periods as a task holds them. "Last month" stays relative until the task runs."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Self

from pydantic import Field, model_validator

from steward.agent.tasks import periods
from steward.agent.tasks.frozen import Frozen
from steward.agent.tasks.periods import DAY, Period, Span, Unit
from steward.catalog.entries import Weekday

Count = Annotated[int, Field(ge=1, le=9_999)]
Offset = Annotated[int, Field(ge=-9_999, le=9_999)]


class Units(Frozen):
    """Calendar units. offset 0 is this one up to today, -1 the last whole one, 1 the next.

    count takes that many, ending with the one at offset. For a date that lies ahead, such as a due
    date, this one is whole unless to_date.
    """

    unit: Unit
    offset: Offset
    count: Count = 1
    fiscal: bool = False
    to_date: bool = False


class Rolling(Frozen):
    """That many units ending today, which is included. skip ends it that many units earlier."""

    last: Count
    unit: Unit
    skip: Annotated[int, Field(ge=0, le=9_999)] = 0


class Coming(Frozen):
    """That many units starting tomorrow."""

    next: Count
    unit: Unit


class Ago(Frozen):
    """For a level or a window: the day that many units before today."""

    ago: Count
    unit: Unit


class Yearly(Frozen):
    """Months or days with no year: the latest that have begun, or in a forecast the next to end.

    A quarter is month to last_month. years_ago fixes the year instead: 0 this one, 1 the last.
    """

    month: Annotated[int, Field(ge=1, le=12)]
    last_month: Annotated[int, Field(ge=1, le=12)] | None = None
    day: Annotated[int, Field(ge=1, le=31)] | None = None
    last_day: Annotated[int, Field(ge=1, le=31)] | None = None
    years_ago: Offset | None = None
    ended: bool = False  # the latest that have ended, as in "last July"


Simple = Period | Units | Rolling | Coming | Ago | Yearly


class Range(Frozen):
    """From one period to another. since and until include theirs, after and before do not.

    With no end, it ends today.
    """

    since: Simple | None = None
    after: Simple | None = None
    until: Simple | None = None
    before: Simple | None = None

    @model_validator(mode="after")
    def _has_one_start_and_one_end(self) -> Self:
        if (self.since and self.after) or (self.until and self.before):
            raise ValueError("give since or after, and until or before, not both of a pair")
        return self


PeriodSpec = Simple | Range


class NoFiscalYear(Exception):
    """The catalog does not say when the fiscal year starts."""


class BackwardsPeriod(Exception):
    """A period ends before it starts."""


@dataclass(frozen=True)
class Almanac:
    """Turns a period of a task into dates. Raises `ValueError` for a day that does not exist."""

    today: date
    week_start: Weekday = "monday"
    fiscal_year_start: int | None = None
    looks_ahead: bool = False  # for a forecast: this month is all of it, and July is the next one
    lies_ahead: bool = False  # for a due date: this month is all of it, and July is the nearest

    def dates(self, spec: PeriodSpec) -> Period:
        match spec:
            case Period():
                return fixed_dates(spec)
            case Units():
                return self._units(spec)
            case Rolling():
                end = self.today + DAY - periods.step(spec.unit, spec.skip)
                start = self.today + DAY - periods.step(spec.unit, spec.skip + spec.last)
                length = Span(unit=spec.unit, count=spec.last)
                return Period(start=start, end=end - DAY, length=length)
            case Coming():
                return periods.starting(self.today + DAY, spec.unit, spec.next)
            case Ago():
                return periods.starting(self.today - periods.step(spec.unit, spec.ago), "day")
            case Yearly():
                return self._yearly(spec)
            case Range():
                return self._range(spec)

    def _units(self, spec: Units) -> Period:
        shift = periods.step("month", 0)
        if spec.fiscal:
            if not self.fiscal_year_start:
                raise NoFiscalYear
            shift = periods.step("month", self.fiscal_year_start - 1)
        current = periods.start_of(self.today - shift, spec.unit, self.week_start) + shift
        start = current + periods.step(spec.unit, spec.offset - spec.count + 1)
        whole = periods.starting(start, spec.unit, spec.count)
        if spec.offset == 0 and (spec.to_date or not (self.looks_ahead or self.lies_ahead)):
            return whole.model_copy(update={"end": self.today})
        return whole

    def _yearly(self, spec: Yearly) -> Period:
        if spec.years_ago is not None:
            return in_year(spec, self.today.year - spec.years_ago)
        start, end = _first_and_last(spec, self.today.year)
        if self.looks_ahead:
            return in_year(spec, self.today.year + (end < self.today))
        if self.lies_ahead and not spec.ended:
            middle = start + (end - start) / 2
            return in_year(spec, self.today.year + round((self.today - middle).days / 365))
        is_too_late = end >= self.today if spec.ended else start > self.today
        return in_year(spec, self.today.year - is_too_late)

    def _range(self, spec: Range) -> Period:
        start = end = None
        if spec.until:
            end = self.dates(spec.until).end
        elif spec.before and (first_after := self.dates(spec.before).start):
            end = first_after - DAY
        if opening := spec.since or spec.after:
            dates = self._opening(opening, spec.until or spec.before, end)
            start = dates.start if spec.since else dates.end and dates.end + DAY
        if start and not end and start <= self.today:
            end = self.today
        return fixed_dates(Period(start=start, end=end))

    def _opening(self, opening: Simple, closing: Simple | None, end: date | None) -> Period:
        """Returns a range's first period. In "March to May", March is the one before that May."""
        both_lack_years = all(
            isinstance(each, Yearly) and each.years_ago is None for each in (opening, closing)
        )
        if not (both_lack_years and isinstance(opening, Yearly) and end):
            return self.dates(opening)
        start, _ = _first_and_last(opening, end.year)
        return in_year(opening, end.year - (start > end))


def depends_on_direction(spec: object) -> bool:
    """Whether a period has other days for a date that lies ahead than for one that does not."""
    if isinstance(spec, Range):
        opening = spec.since or spec.after
        return depends_on_direction(spec.until or spec.before) or bool(
            (spec.until or spec.before) and depends_on_direction(opening)
        )
    if isinstance(spec, Units):
        return spec.offset == 0 and spec.unit != "day" and not spec.to_date
    return isinstance(spec, Yearly) and spec.years_ago is None and not spec.ended


def fixed_dates(period: Period) -> Period:
    """Returns the period with its length, which says how far back the previous one lies."""
    if (length := period.length) and not period.end and period.start:
        return periods.starting(period.start, length.unit, length.count)
    if length and not period.start and period.end:
        start = period.end + DAY - periods.step(length.unit, length.count)
        return period.model_copy(update={"start": start})
    if not (period.start and period.end):
        return period
    if period.start > period.end:
        raise BackwardsPeriod
    return period if period.length else periods.between(period.start, period.end)


def in_year(spec: Yearly, year: int) -> Period:
    """Returns the dates of the one that starts in that year."""
    start, end = _first_and_last(spec, year)
    for unit in ("year", "quarter"):
        whole = periods.starting(periods.start_of(start, unit), unit)
        if (whole.start, whole.end) == (start, end):
            return whole
    return periods.between(start, end)


def _first_and_last(spec: Yearly, year: int) -> tuple[date, date]:
    start = date(year, spec.month, spec.day or 1)
    last_month = spec.last_month or spec.month
    end = date(year + (last_month < spec.month), last_month, 1)
    if last_day := spec.last_day or (None if spec.last_month else spec.day):
        end = end.replace(day=last_day)
    else:
        end = end + periods.step("month") - DAY
    if end < start:
        raise BackwardsPeriod
    return start, end
