"""Turns a question's date phrases into a period and what to compare it with."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from steward.agent.language import meanings
from steward.agent.parse.dates import DatePhrase
from steward.agent.parse.fiscal import fiscal_period
from steward.agent.parse.numbers import whole
from steward.agent.queries.dates import ask_for_period
from steward.agent.queries.queries import Queries
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Period, Span, Unit
from steward.agent.tasks.periods import DAY

RELATIVE = ("previous", "shift", "over")


class Window(NamedTuple):
    """From one phrase to another; the same one twice for a single period."""

    first: DatePhrase | None
    last: DatePhrase | None
    strict: bool = False  # before or after it, so without it

    @property
    def only(self) -> DatePhrase | None:
        return self.first if self.first is self.last else None


class Timing(NamedTuple):
    period: Period | None
    compare: Span | Period | None = None
    grain: Unit | None = None


@dataclass
class Calendar:
    queries: Queries
    zone: str | None = None
    earlier: Period | None = None  # of the question that this one follows

    def timing(
        self, windows: list[Window], comparing: bool, grain: Unit | None, is_baseline: bool = True
    ) -> Timing:
        """A lone period is the baseline in "vs last month", but not in "growth last month"."""
        relative = [w.only for w in windows if w.only and w.only.rule in RELATIVE]
        plain = [w for w in windows if not (w.only and w.only.rule in RELATIVE)]
        if len(windows) > 2 or len(relative) > 1:
            raise NotUnderstood(self.queries.wording.say("too_many_periods"))
        if relative:
            period = self.window(plain[0]) if plain else self.earlier
            return self._relative(relative[0], period, comparing, grain)
        if len(plain) == 2:
            return self._two(*plain)
        if plain and comparing and is_baseline and self.earlier:
            return self._against(self.earlier, plain[0])
        if plain and comparing and is_baseline and (unit := _last_unit(plain[0])):
            return Timing(self._current(unit), Span(unit=unit))
        period = self.window(plain[0]) if plain else self.earlier
        if comparing:
            return self._relative(DatePhrase("", "over", {}), period, True, grain)
        return Timing(period)

    def window(self, window: Window, year: int | None = None) -> Period:
        first, last = window.first, window.last
        if window.only:
            return self._period(window.only, year)
        end = self._period(last, year or _year_of(first)) if last else Period()
        start = self._period(first, end.start.year if end.start else year) if first else Period()
        if window.strict:
            start = Period(start=start.end and start.end + DAY)
            end = Period(end=end.start and end.start - DAY)
        if not start.start:
            return Period(end=end.end)
        if not end.end:
            today = self._today
            return periods.between(start.start, today) if start.start <= today else start
        opening, closing = start.start, end.end
        if opening > closing and first and last:  # such as November to February
            opening -= periods.step("year", _lacks_year(first))
            closing += periods.step("year", _lacks_year(last) and not _lacks_year(first))
        if opening > closing:
            raise AskBack(self.queries.wording.say("backwards_period"))
        return periods.between(opening, closing)

    def beside(self, window: Window, period: Period) -> Period:
        """A month with no year, named after another period, is the nearest one to it."""
        if not (period.start and window.only and _lacks_year(window.only)):
            return self.window(window)
        start = period.start
        readings = (self.window(window, start.year + shift) for shift in (0, 1, -1))
        return min(readings, key=lambda reading: abs((reading.start or start) - start))

    def _two(self, one: Window, other: Window) -> Timing:
        if (one.first is None) != (other.first is None) and not (one.last and other.last):
            opening, closing = (one, other) if one.first else (other, one)
            start, end = self.window(opening).start, self.window(closing).end
            if start and end and start <= end:
                return Timing(periods.between(start, end))
            raise AskBack(self.queries.wording.say("backwards_period"))
        return self._against(self.window(one, _year_of(other.first)), other)

    def _against(self, period: Period, window: Window) -> Timing:
        unit = _last_unit(window)
        if unit == "year" or (unit and period.start == self._start(self._today, unit)):
            return Timing(period, Span(unit=unit))
        other = self.window(window, period.start.year if period.start else None)
        if other.start and other.start > self._today:
            other = self.window(window)
        if not (period.start and other.start):
            raise NotUnderstood(self.queries.wording.say("too_many_periods"))
        return Timing(other, period) if other.start > period.start else Timing(period, other)

    def _relative(
        self, phrase: DatePhrase, period: Period | None, comparing: bool, grain: Unit | None
    ) -> Timing:
        unit = _unit(phrase) or meanings("named_shifts").get(phrase.parts.get("named_shift", ""))
        count = whole(phrase.parts.get("count", "1"))
        if period is not None and not (period.start and period.end):
            period = None
        shift = Span(unit=unit, count=count) if unit else None
        if grain and (phrase.rule == "over" or comparing):
            return Timing(period, shift or Span(unit=grain))
        shift = shift or (period.length if period else None)
        if shift is None:
            raise ask_for_period(self.queries.wording)
        if phrase.rule == "over":
            by_unit = period is None or _is_longer(period, shift)
            return Timing(period, shift, shift.unit if by_unit else None)
        if comparing:
            current = self._current(shift.unit) if count == 1 else self._rolling(shift.unit, count)
            return Timing(period or current, shift)
        if period and period is not self.earlier:  # "in July and the month before"
            return Timing(period, shift)
        if period and phrase.rule == "previous" and period.start:
            back = self._start(period.start, shift.unit) - periods.step(shift.unit, count)
            return Timing(periods.starting(back, shift.unit, count))
        if period:
            return Timing(periods.earlier(period, shift))
        if count > 1:
            return Timing(periods.earlier(self._rolling(shift.unit, count), shift))
        return Timing(self._ago(shift.unit, 1))

    def _period(self, phrase: DatePhrase, year: int | None) -> Period:
        try:
            return self._resolve(phrase, year)
        except (ValueError, OverflowError) as error:
            raise AskBack(self.queries.wording.say("no_such_date", text=phrase.text)) from error

    def _resolve(self, phrase: DatePhrase, year: int | None) -> Period:
        unit, count = _unit(phrase) or "day", whole(phrase.parts.get("count", "1"))
        match phrase.rule:
            case "calendar":
                return self._calendar(phrase, year)
            case "either_order":
                return self._either_order(phrase)
            case "named":
                back, unit = meanings("named_periods")[phrase.parts["named_period"]].split()
                return self._ago(unit, int(back)) if int(back) else self._current(unit)
            case "current":
                return self._current(unit)
            case "last" | "ago":
                return self._ago(unit, count)
            case "rolling":
                return self._rolling(unit, count)
            case "complete":
                start = self._start(self._today, unit) - periods.step(unit, count)
                return periods.starting(start, unit, count)
            case "fiscal" | "fiscal_current" | "fiscal_last":
                return fiscal_period(self.queries.wording, phrase, self._today)
            case "all_time":
                return Period()
        raise NotUnderstood(self.queries.wording.say("not_placed", words=phrase.text))

    def _calendar(self, phrase: DatePhrase, year: int | None) -> Period:
        parts = phrase.parts
        if "year" in parts:
            return _in_year(phrase, int(parts["year"]))
        if "years_ago" in parts:
            return _in_year(phrase, self._today.year - meanings("years_ago")[parts["years_ago"]])
        before = self.earlier
        if year is None and before and before.start and before.end and "past" not in parts:
            year = before.start.year if before.start.year == before.end.year else None
        if year is not None:
            return _in_year(phrase, year)
        period = _in_year(phrase, self._today.year)
        edge = period.end and period.end + DAY if "past" in parts else period.start
        return period if edge and edge <= self._today else _in_year(phrase, self._today.year - 1)

    def _either_order(self, phrase: DatePhrase) -> Period:
        year, one, other = (int(phrase.parts[name]) for name in ("year", "one", "other"))
        days = [
            date(year, month, day) for month, day in ((one, other), (other, one)) if month <= 12
        ]
        if not days:
            raise ValueError(phrase.text)
        options = {self.queries.wording.day(day): day for day in days}
        text = self.queries.wording.say("which", text=phrase.text)
        return periods.starting(
            self.queries.wording.choices.pick(phrase.text, text, options), "day"
        )

    def _current(self, unit: Unit) -> Period:
        return Period(start=self._start(self._today, unit), end=self._today, length=Span(unit=unit))

    def _ago(self, unit: Unit, count: int) -> Period:
        return periods.starting(self._start(self._today, unit) - periods.step(unit, count), unit)

    def _rolling(self, unit: Unit, count: int) -> Period:
        start = self._today + DAY - periods.step(unit, count)
        return Period(start=start, end=self._today, length=Span(unit=unit, count=count))

    def _start(self, day: date, unit: Unit) -> date:
        return periods.start_of(day, unit, self.queries.view.conventions.week_start)

    @property
    def _today(self) -> date:
        return self.queries.wording.today(self.zone)


def _in_year(phrase: DatePhrase, year: int) -> Period:
    def number(name: str, section: str) -> int:
        return int(
            phrase.parts.get(name) or meanings(section).get(phrase.parts.get(f"{name}_name", ""), 0)
        )

    month, day = number("month", "months"), phrase.parts.get("day")
    if day:
        start = date(year, month, int(day))
        end = start.replace(day=int(phrase.parts.get("last_day", day)))
    elif month:
        start = date(year, month, 1)
        end = start.replace(month=int(phrase.parts.get("last_month", month)))
        end += periods.step("month") - periods.step("day")
    elif quarter := number("quarter", "ordinals"):
        return periods.starting(date(year, quarter * 3 - 2, 1), "quarter")
    elif half := number("half", "ordinals"):
        return periods.starting(date(year, half * 6 - 5, 1), "month", 6)
    else:
        return periods.starting(date(year, 1, 1), "year")
    if end < start:
        raise ValueError(phrase.text)
    return periods.between(start, end)


def _unit(phrase: DatePhrase) -> Unit | None:
    return meanings("units").get(phrase.parts.get("unit", ""))


def _last_unit(window: Window) -> Unit | None:
    """For "last month" and the like, which after "versus" mean that much earlier."""
    phrase = window.only
    if phrase and phrase.rule == "named":
        back, unit = meanings("named_periods")[phrase.parts["named_period"]].split()
        return unit if back == "1" else None
    return _unit(phrase) if phrase and phrase.rule == "last" else None


def _year_of(phrase: DatePhrase | None) -> int | None:
    return int(phrase.parts["year"]) if phrase and "year" in phrase.parts else None


def _lacks_year(phrase: DatePhrase) -> bool:
    return phrase.rule == "calendar" and not {"year", "years_ago"} & phrase.parts.keys()


def _is_longer(period: Period, span: Span) -> bool:
    start, end = period.start, period.end
    return bool(start and end and start + periods.step(span.unit, span.count) <= end)
