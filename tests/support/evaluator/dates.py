"""Days, steps of a grain and lengths of time."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

DAY = timedelta(days=1)
DAYS = {"day": 1, "week": 7}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
UNITS = (*DAYS, *MONTHS)


@dataclass(frozen=True)
class Length:
    count: int
    unit: str

    def times(self, factor):
        return Length(self.count * factor, self.unit)


@dataclass(frozen=True)
class Days:
    """Both ends are included, and None is open."""

    first: date | None = None
    last: date | None = None

    def __contains__(self, day):
        if day is None:
            return self.first is None and self.last is None
        return (self.first or day) <= day <= (self.last or day)

    def __iter__(self):
        return (self.first + DAY * n for n in range((self.last - self.first).days + 1))

    def within(self, other):
        return Days(
            max(filter(None, (self.first, other.first)), default=None),
            min(filter(None, (self.last, other.last)), default=None),
        )

    def until(self, day):
        return self.within(Days(None, day))

    @property
    def is_empty(self):
        return bool(self.first and self.last and self.first > self.last)

    def earlier(self, length):
        """Returns the same days that much earlier. Several that end with a month still do."""
        first = self.first and before(self.first, length)
        if self.last and self.last != self.first and (self.last + DAY).day == 1:
            return Days(first, before(self.last + DAY, length) - DAY)
        return Days(first, self.last and before(self.last, length))


def after(moment, length):
    """Moves a date or a time on. A month on keeps the day of the month, or takes the last."""
    if length.unit == "hour":
        return moment + timedelta(hours=length.count)
    if length.unit in DAYS:
        return moment + DAY * DAYS[length.unit] * length.count
    months = moment.year * 12 + moment.month - 1 + MONTHS[length.unit] * length.count
    year, month = months // 12, months % 12 + 1
    return moment.replace(year, month, min(moment.day, monthrange(year, month)[1]))


def before(moment, length):
    return after(moment, length.times(-1))


def divides(grain, length):
    """Whether the length is a whole number of steps of the grain."""
    sizes = DAYS if grain in DAYS else MONTHS
    return length.unit in sizes and sizes[length.unit] * length.count % sizes[grain] == 0


def is_finer(unit, other):
    return UNITS.index(unit) < UNITS.index(other)


@dataclass(frozen=True)
class Calendar:
    today: date
    week_start: int = 0  # Monday

    def whole(self, day, unit):
        """Returns the day, week, month, quarter or year that holds the day."""
        if unit in MONTHS:
            first = date(day.year, day.month - (day.month - 1) % MONTHS[unit], 1)
        else:
            first = day - DAY * ((day.weekday() - self.week_start) % DAYS[unit])
        return Days(first, after(first, Length(1, unit)) - DAY)

    def steps(self, days, unit):
        """Returns each whole unit that has one of the days."""
        steps, day = [], days.first
        while day <= days.last:
            steps.append(self.whole(day, unit))
            day = steps[-1].last + DAY
        return steps
