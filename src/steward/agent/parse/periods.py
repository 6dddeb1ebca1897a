"""Reads date phrases as a period and what it is compared with.

What was written with a year gets fixed dates. All else stays relative, so that a saved task moves
with the calendar. Today's dates only decide between readings, such as which period is the later.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from steward.agent.language import meanings, word_list
from steward.agent.parse.dates import AHEAD, DatePhrase
from steward.agent.parse.numbers import whole
from steward.agent.parse.offers import doubt
from steward.agent.queries.dates import ask_for_period
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.period_specs import (
    Ago,
    BackwardsPeriod,
    Coming,
    PeriodSpec,
    Range,
    Rolling,
    Simple,
    Units,
    Yearly,
    depends_on_direction,
    in_year,
)
from steward.agent.tasks.periods import Period, Span, Unit
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording

# These name a period by its distance from another.
RELATIVE = ("previous", "shift", "over")
ALL_TIME = Period()


class Window(NamedTuple):
    """From one phrase to another; the same one twice for a single period."""

    first: DatePhrase | None
    last: DatePhrase | None
    strict: bool = False  # before or after it, so without it

    @property
    def only(self) -> DatePhrase | None:
        return self.first if self.first is self.last else None


class Timing(NamedTuple):
    period: PeriodSpec | None
    compare: Span | PeriodSpec | None = None
    grain: Unit | None = None
    is_previous: bool = False  # no unit was named, so `compare` is whatever comes just before


class Year(NamedTuple):
    """The year that another part of the question gives to a month that has none."""

    number: int
    is_fixed: bool


@dataclass
class PeriodReader:
    wording: Wording
    zone: str | None = None
    earlier: PeriodSpec | None = None  # of the question that this one follows
    looks_ahead: bool = False  # for a forecast, where July is the next one
    so_far: bool = False  # the question says so, apart from its period
    stands: bool = False  # the figures stand at a value on each day, so "a year ago" is a day
    # Whether the question's date may be still to come. It is a call, since it may cost a query.
    lies_ahead: Callable[[], bool] = lambda: False

    def timing(
        self, windows: list[Window], comparing: bool, grain: Unit | None, is_baseline: bool = True
    ) -> Timing:
        """A lone period is the baseline in "vs last month", but not in "growth last month"."""
        relative = [w.only for w in windows if w.only and w.only.rule in RELATIVE]
        plain = [w for w in windows if not (w.only and w.only.rule in RELATIVE)]
        if len(windows) > 2 or len(relative) > 1:
            raise NotUnderstood(self.wording.say("too_many_periods"))
        if not grain and (on_day := self._on_day_ago(windows, comparing, is_baseline)):
            return on_day
        if relative:
            period = self.window(plain[0]) if plain else self.earlier
            return self._relative(relative[0], period, comparing, grain)
        if len(plain) == 2:
            return self._two(*plain)
        if plain and comparing and is_baseline and self.earlier:
            return self._against(self.earlier, plain[0])
        if plain and comparing and is_baseline and (unit := _last_unit(plain[0])):
            return Timing(Units(unit=unit, offset=0), Span(unit=unit))
        period = self.window(plain[0]) if plain else self.earlier
        if comparing:
            return self._relative(DatePhrase("", "over", {}), period, True, grain)
        return Timing(period)

    def _on_day_ago(
        self, windows: list[Window], comparing: bool, is_baseline: bool
    ) -> Timing | None:
        """Reads "3 months ago" as that day, where it is said of figures that stand on each."""
        phrase = windows[-1].only if windows and self.stands else None
        if not (phrase and phrase.rule in ("ago", "shift") and (unit := _unit(phrase))):
            return None
        count = whole(phrase.parts.get("count", "1"))
        if (phrase.rule == "shift" and (comparing or windows[1:] or self.earlier)) or not count:
            return None  # it counts back from another period
        today = Units(unit="day", offset=0)
        self._phrase(phrase._replace(rule="ago"), None)  # raises if there is no such date
        day = Ago(ago=count, unit=unit)
        if windows[1:]:
            is_now = windows[0].only and windows[0].only.rule not in RELATIVE
            is_now = is_now and self.dates(self.window(windows[0])).end == self.dates(today).end
            return Timing(self.window(windows[0]), Span(unit=unit, count=count)) if is_now else None
        if not comparing:
            return Timing(day)
        return Timing(self.earlier or today, Span(unit=unit, count=count)) if is_baseline else None

    def window(self, window: Window, year: Year | None = None) -> PeriodSpec:
        first, last, strict = window
        if window.only and window.only.rule == "rest" and not self.looks_ahead:
            return Range(since=Units(unit="day", offset=0), until=self._phrase(window.only, year))
        if window.only:
            return self._phrase(window.only, year)
        if first and last:
            return self._from_to(first, last, year)
        if first:
            start = self._phrase(first, year)
            return self._range(Range(after=start) if strict else Range(since=start))
        end = self._phrase(last, year) if last else ALL_TIME
        return self._range(Range(before=end) if strict else Range(until=end))

    def beside(self, window: Window, period: PeriodSpec) -> PeriodSpec:
        """A month with no year, named after another period, is the nearest one to it."""
        year, start = self._year_of(period), self.dates(period).start
        if not (year and start and window.only and _lacks_year(window.only)):
            return self.window(window)
        years = (year._replace(number=year.number + shift) for shift in (0, 1, -1))
        readings = (self.window(window, each) for each in years)
        return min(readings, key=lambda each: abs((self.dates(each).start or start) - start))

    def dates(self, spec: PeriodSpec) -> Period:
        is_ahead = not self.looks_ahead and depends_on_direction(spec) and self.lies_ahead()
        return dates_of(
            self.wording, spec, self.zone, looks_ahead=self.looks_ahead, lies_ahead=is_ahead
        )

    def _from_to(self, first: DatePhrase, last: DatePhrase, year: Year | None) -> PeriodSpec:
        end = self._phrase(last, year or _written_year(first))
        start = self._phrase(first, None)
        if _floats(start) and _floats(end):  # the almanac keeps these two in step
            return self._range(Range(since=start, until=end))
        end_year = self._year_of(end) or year
        start = self._phrase(first, end_year)
        opening, closing = self.dates(start).start, self.dates(end).end
        if end_year and opening and closing and opening > closing:  # such as November to February
            if _lacks_year(first):
                start = self._phrase(first, end_year._replace(number=end_year.number - 1))
            elif _lacks_year(last):
                end = self._phrase(last, end_year._replace(number=end_year.number + 1))
        return self._range(Range(since=start, until=end))

    def _range(self, spec: Range) -> PeriodSpec:
        """Returns a range that does not depend on today as plain dates."""
        with doubt():  # about a range that runs backwards
            dates = self.dates(spec)
        is_fixed = all(isinstance(part, Period | None) for _, part in spec)
        return dates if is_fixed and (spec.until or spec.before or not dates.start) else spec

    def _two(self, one: Window, other: Window) -> Timing:
        opening, closing = (one, other) if one.first else (other, one)
        if not (opening.first and closing.last) or opening.last or closing.first:
            return self._against(self.window(one, _written_year(other.first)), other)
        ends = {  # such as "after March before June"
            "after" if opening.strict else "since": self._phrase(opening.first, None),
            "before" if closing.strict else "until": self._phrase(closing.last, None),
        }
        return Timing(self._range(Range(**ends)))

    def _against(self, period: PeriodSpec, window: Window) -> Timing:
        unit, start = _last_unit(window), self.dates(period).start
        if unit == "year" or (unit and start == self.dates(Units(unit=unit, offset=0)).start):
            return Timing(period, Span(unit=unit))
        other = self.window(window, self._year_of(period))
        if (self.dates(other).start or date.min) > self.wording.today(self.zone):
            other = self.window(window)
        other_start = self.dates(other).start
        if not (start and other_start):
            raise NotUnderstood(self.wording.say("too_many_periods"))
        is_named = window.only and window.only.rule == "calendar"
        if is_named and other_start == start:  # such as "May 2024 vs May"
            raise NotUnderstood(self.wording.say("too_many_periods"))
        other = in_step(other, window, period)
        return Timing(other, period) if other_start > start else Timing(period, other)

    def _relative(
        self, phrase: DatePhrase, period: PeriodSpec | None, comparing: bool, grain: Unit | None
    ) -> Timing:
        unit = _unit(phrase) or meanings("named_shifts").get(phrase.parts.get("named_shift", ""))
        count = whole(phrase.parts.get("count", "1"))
        dates = self.dates(period) if period else ALL_TIME
        if not (dates.start and dates.end):
            period, dates = None, ALL_TIME
        if grain and (phrase.rule == "over" or comparing):
            shift = Span(unit=unit, count=count) if unit else Span(unit=grain)
            return Timing(period, shift, is_previous=not unit)
        if not (span := Span(unit=unit, count=count) if unit else dates.length):
            with doubt():
                raise ask_for_period(self.wording)
        if phrase.rule == "over":
            by_unit = period is None or _is_longer(dates, span)
            return Timing(period, span, span.unit if by_unit else None, is_previous=not unit)
        if comparing:
            current: PeriodSpec = Units(unit=span.unit, offset=0)
            if count > 1:
                current = Rolling(last=count, unit=span.unit)
            return Timing(period or current, span, is_previous=not unit)
        if period and period is not self.earlier:  # "in July and the month before"
            return Timing(period, span, is_previous=not unit)
        if period and dates.start and phrase.rule == "previous":
            week_start = self.wording.view.conventions.week_start
            start = periods.start_of(dates.start, unit, week_start) if unit else dates.start
            start -= periods.step(span.unit, span.count)
            return Timing(self._moved(period, periods.starting(start, span.unit, span.count)))
        if period:
            return Timing(self._moved(period, periods.earlier(dates, span)))
        if count > 1:
            return Timing(Rolling(last=count, unit=span.unit, skip=count))
        return Timing(Units(unit=span.unit, offset=-1))

    def _moved(self, period: PeriodSpec, dates: Period) -> PeriodSpec:
        """Returns these earlier dates as a relative period, if the one that they come from is."""
        if isinstance(period, Period) or not (dates.length and dates.end):
            return dates
        unit, count, today = dates.length.unit, dates.length.count, self.wording.today(self.zone)
        steps = 0
        while steps < 999 and today - periods.step(unit, steps) > dates.end:
            steps += 1
        rolling = Rolling(last=count, unit=unit, skip=steps)
        units = Units(unit=unit, offset=-steps, count=count)
        readings = (rolling, units) if isinstance(period, Rolling) else (units, rolling)
        return next((each for each in readings if self.dates(each) == dates), dates)

    def _phrase(self, phrase: DatePhrase, year: Year | None) -> Simple:
        is_deadline = phrase.rule == "rest" and "rest" not in phrase.parts  # "by year end"
        if phrase.rule in AHEAD and not self.looks_ahead and (is_deadline or not self.lies_ahead()):
            raise NotUnderstood(self.wording.say("not_yet", text=phrase.text))
        try:
            spec = self._spec(phrase, year)
            self.dates(spec)
        except (ValueError, OverflowError, BackwardsPeriod) as error:
            raise NotUnderstood(self.wording.say("no_such_date", text=phrase.text)) from error
        return spec

    def _spec(self, phrase: DatePhrase, year: Year | None) -> Simple:
        unit, count = _unit(phrase) or "day", whole(phrase.parts.get("count", "1"))
        match phrase.rule:
            case "calendar":
                return self._calendar(phrase, year)
            case "either_order":
                return self._either_order(phrase)
            case "week":
                return self._week(phrase, year)
            case "named":
                back, unit = meanings("named_periods")[phrase.parts["named_period"]].split()
                return Units(unit=unit, offset=-int(back), to_date=self._stops_today(phrase))
            case "current" | "rest":
                return Units(unit=unit, offset=0, to_date=self._stops_today(phrase))
            case "last" | "ago":
                return Units(unit=unit, offset=-count)
            case "rolling":
                return Rolling(last=count, unit=unit)
            case "complete":
                return Units(unit=unit, offset=-1, count=count)
            case "next":
                return Units(unit=unit, offset=count, count=count)
            case "coming":
                return Coming(next=count, unit=unit)
            case "fiscal":
                return self._fiscal(phrase)
            case "fiscal_current":
                return Units(unit=unit, offset=0, fiscal=True, to_date=self._stops_today(phrase))
            case "fiscal_last":
                return Units(unit=unit, offset=-1, fiscal=True)
            case "all_time":
                return ALL_TIME
        raise NotUnderstood(self.wording.say("not_placed", words=phrase.text))

    def _calendar(self, phrase: DatePhrase, year: Year | None) -> Simple:
        parts, yearly = phrase.parts, _months_and_days(phrase)
        if "year" in parts:
            return in_year(yearly, int(parts["year"]))
        if "years_ago" in parts:
            years_ago = meanings("years_ago")[parts["years_ago"]]
            yearly = yearly.model_copy(update={"years_ago": years_ago})
            in_year(yearly, self.wording.today(self.zone).year - years_ago)  # raises if no such day
            return yearly
        if year is None and self.earlier and "past" not in parts:
            before = self.dates(self.earlier)
            if before.start and before.end and before.start.year == before.end.year:
                year = self._year_of(self.earlier)
        if year and year.is_fixed:
            return in_year(yearly, year.number)
        this_year = self.wording.today(self.zone).year
        dates = in_year(yearly, year.number if year else this_year)  # raises if no such day
        if "past" in parts and self.looks_ahead:
            return PeriodReader(self.wording, self.zone).dates(yearly)
        if year is None or (not _is_leap_day(yearly) and self.dates(yearly) == dates):
            return yearly
        return yearly.model_copy(update={"years_ago": this_year - year.number, "ended": False})

    def _stops_today(self, phrase: DatePhrase) -> bool:
        """Whether it says "to date" of a date that would otherwise run on."""
        text = phrase.text.lower().replace("-", " ")
        return (self.so_far or text.endswith(tuple(word_list("to_date")))) and self.lies_ahead()

    def _week(self, phrase: DatePhrase, year: Year | None) -> Period:
        """Returns a week of ISO 8601. With no year, it is the latest that has begun."""
        parts, week = phrase.parts, int(phrase.parts["week"])
        if "year" in parts or year:
            number = int(parts.get("year") or (year.number if year else 0))
        elif "years_ago" in parts:
            number = self.wording.today(self.zone).year - meanings("years_ago")[parts["years_ago"]]
        else:
            now = self.wording.today(self.zone).isocalendar()
            is_ahead = week > now.week and (self.looks_ahead or self.lies_ahead())
            number = now.year - (week > now.week and not is_ahead)
        return periods.starting(date.fromisocalendar(number, week, 1), "week")

    def _either_order(self, phrase: DatePhrase) -> Period:
        year, one, other = (int(phrase.parts[name]) for name in ("year", "one", "other"))
        orders = ((one, other), (other, one))
        days = [date(year, month, day) for month, day in orders if month <= 12]
        if not days:
            raise ValueError(phrase.text)
        options = {self.wording.day(day): day for day in days}
        text = self.wording.say("which", text=phrase.text)
        return periods.starting(self.wording.choices.pick(phrase.text, text, options), "day")

    def _fiscal(self, phrase: DatePhrase) -> Period:
        month, parts = fiscal_first_month(self.wording), phrase.parts
        year = int(parts.get("year") or f"20{parts['short_year']}")
        if month > 1 and self.wording.view.conventions.fiscal_year_named_for == "end":
            year -= 1
        start = date(year, month, 1)
        if "quarter" not in parts:
            return periods.starting(start, "year")
        start += periods.step("quarter", int(parts["quarter"]) - 1)
        return periods.starting(start, "quarter")

    def _year_of(self, spec: PeriodSpec) -> Year | None:
        start = self.dates(spec).start
        opening = (spec.since or spec.after) if isinstance(spec, Range) else spec
        return Year(start.year, isinstance(opening, Period)) if start else None


def fiscal_first_month(wording: Wording) -> int:
    if month := wording.view.conventions.fiscal_year_start:
        return month
    raise AskBack(wording.say("no_fiscal_year"))


def _months_and_days(phrase: DatePhrase) -> Yearly:
    """Returns the part of a year that a calendar phrase names, which may be all of it."""
    parts = phrase.parts

    def number(name: str, section: str) -> int:
        return int(parts.get(name) or meanings(section).get(parts.get(f"{name}_name", ""), 0))

    if month := number("month", "months"):
        rest = {name: parts[name] for name in ("last_month", "day", "last_day") if name in parts}
        return Yearly.model_validate({"month": month, "ended": "past" in parts, **rest})
    if quarter := number("quarter", "ordinals"):
        return Yearly(month=quarter * 3 - 2, last_month=quarter * 3)
    if half := number("half", "ordinals"):
        return Yearly(month=half * 6 - 5, last_month=half * 6)
    return Yearly(month=1, last_month=12)


def _floats(spec: PeriodSpec) -> bool:
    return isinstance(spec, Yearly) and spec.years_ago is None


def in_step(other: PeriodSpec, window: Window, period: PeriodSpec) -> PeriodSpec:
    """Beside a month with no year, another takes its year from that one when the task runs."""
    lacks_years = window.only and _lacks_year(window.only) and _floats(period)
    if lacks_years and isinstance(other, Yearly) and not _is_leap_day(other):
        return other.model_copy(update={"years_ago": None})
    return other


def _is_leap_day(spec: Yearly) -> bool:
    return spec.month == 2 and 29 in (spec.day, spec.last_day)


def _unit(phrase: DatePhrase) -> Unit | None:
    return meanings("units").get(phrase.parts.get("unit", ""))


def _last_unit(window: Window) -> Unit | None:
    """Returns the unit of "last month" and the like, which after "vs" mean that much earlier."""
    phrase = window.only
    if phrase and phrase.rule == "named":
        back, unit = meanings("named_periods")[phrase.parts["named_period"]].split()
        return unit if back == "1" else None
    return _unit(phrase) if phrase and phrase.rule == "last" else None


def _written_year(phrase: DatePhrase | None) -> Year | None:
    return Year(int(phrase.parts["year"]), True) if phrase and "year" in phrase.parts else None


def _lacks_year(phrase: DatePhrase) -> bool:
    return phrase.rule in ("calendar", "week") and not {"year", "years_ago"} & phrase.parts.keys()


def _is_longer(period: Period, span: Span) -> bool:
    start, end = period.start, period.end
    return bool(start and end and start + periods.step(span.unit, span.count) <= end)
