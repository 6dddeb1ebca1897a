"""Reads when a digest or an alert is to run, and says it back."""

import re
from datetime import time
from typing import NamedTuple, get_args

from babel.dates import get_day_names

from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Cue, Message
from steward.agent.parse.numbers import whole
from steward.agent.saved.reading import take_opening
from steward.agent.saved.schedule.spec import EVERY_DAY, LAST_DAY, WORKING_DAYS, Cadence
from steward.agent.saved.schedule.tasks import Digest, Scheduled
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.periods import weekday_number
from steward.agent.wording.wording import Wording
from steward.catalog.entries import Weekday
from steward.core.zones import is_zone

CUES = Cues(__file__)
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
_HOURS = {"morning": 9, "noon": 12, "afternoon": 15, "evening": 18}
_ZONE_WITHIN = 4  # characters of the time
# How a time of day and a day of the month are written.
_CLOCKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\bat (?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))?"
        r"(?: ?(?:(?P<half_day>[ap])\.?m|o'clock))?\b",
        r"\b(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?P<half_day>[ap])m\b",
        r"(?<!\d)(?P<hour>\d{1,2}|[零一二两三四五六七八九十]{1,3})(?:点钟?|:(?=\d\d))"
        r"(?:(?P<half_hour>半)|(?P<minute>\d{1,2})分?|整)?",
    )
]
_DAY_OF_MONTH = re.compile(
    r"\bon (?:the|day) (\d{1,2})(?:st|nd|rd|th)?\b|(\d{1,2}|[一二三四五六七八九十]{1,3})[号日]",
    re.I,
)


class Clock(NamedTuple):
    hour: int
    minute: int
    half_day: str  # "a" or "p", if that was said
    zone: str | None


class Days(NamedTuple):
    weekdays: tuple[Weekday, ...] = ()
    day_of_month: int | None = None
    part_of_day: str = ""
    is_possible: bool = True


def take_clock(message: Message) -> Clock | None:
    """Takes out a time of day, with the time zone beside it."""
    if cue := message.take(CUES["at_noon"]):
        return Clock(12, 0, "p", _take_zone(message, cue.start, cue.end))
    matches = (found for clock in _CLOCKS for found in clock.finditer(message.text))
    found = next((each for each in matches if message.part(*each.span()).written()), None)
    if found is None:
        return None
    said = found.groupdict()
    hour, minute = whole(said["hour"]), 30 if said.get("half_hour") else int(said["minute"] or 0)
    if hour > 23 or minute > 59:
        if found[0].lower() == f"at {hour}":  # "priced at 50"
            return None
        raise AskBack(message.wording.say("schedule_bad_time", words=found[0]))
    message.remove(*found.span())
    half_day = (said.get("half_day") or "").lower()
    return Clock(hour, minute, half_day, _take_zone(message, *found.span()))


def time_of(clock: Clock | None, part_of_day: str) -> time:
    """Returns the time that "at 7" means in that part of the day, or else the part's usual one."""
    if clock is None:
        return time(_HOURS[part_of_day or "morning"])
    hour = clock.hour
    is_late = part_of_day in ("afternoon", "evening") or (part_of_day == "noon" and hour < 11)
    if hour < 12 and (clock.half_day == "p" or (is_late and not clock.half_day)):
        hour += 12
    elif hour == 12 and (clock.half_day == "a" or part_of_day == "evening"):
        hour = 0
    return time(hour, clock.minute)


def take_days(message: Message) -> Days | None:
    """Takes out the days with which the message starts, such as "every Tuesday and Friday evening".

    The message is left as it was if it starts otherwise.
    """
    rest = message.copy()
    days = Days(is_possible=False) if _take(rest, "unsupported") else _take_month_day(rest)
    if days is None:
        rest = message.copy()
        days = _take_weekdays(rest)
    if days is None:
        return None
    part = next((name for name in _HOURS if _take(rest, name)), days.part_of_day)
    tokens = rest.tokens()
    message.remove(0, tokens[0].start if tokens else len(message.text))
    return days._replace(part_of_day=part)


def cadence_of(wording: Wording, task: Scheduled) -> Cadence:
    if task.zone and not is_zone(task.zone):
        raise AskBack(wording.say("schedule_bad_zone", zone=task.zone))
    if task.at.tzinfo or task.at.second or task.at.microsecond:
        raise AskBack(wording.say("schedule_bad_time", words=task.at.isoformat()))
    cadence = Cadence(at=task.at, zone=task.zone or wording.view.conventions.timezone)
    if not isinstance(task, Digest):
        return cadence
    if task.weekdays and task.day_of_month:
        raise AskBack(wording.say("schedule_unsupported"))
    weekdays = tuple(sorted(set(map(weekday_number, task.weekdays)))) or EVERY_DAY
    return cadence.model_copy(update={"weekdays": weekdays, "day_of_month": task.day_of_month})


def describe(wording: Wording, cadence: Cadence) -> str:
    if cadence.day_of_month == LAST_DAY:
        days = wording.say("schedule_month_end")
    elif cadence.day_of_month:
        days = wording.say("schedule_monthly", day=cadence.day_of_month)
    elif cadence.weekdays == EVERY_DAY:
        days = wording.say("schedule_daily")
    elif cadence.weekdays == WORKING_DAYS:
        days = wording.say("schedule_working")
    else:
        names = get_day_names(locale=wording.language)
        listed = wording.listed(names[day] for day in cadence.weekdays)
        days = wording.say("schedule_weekly", days=listed)
    return wording.say("schedule_at", days=days, time=f"{cadence.at:%H:%M}", zone=cadence.zone)


def _take(message: Message, name: str) -> Cue | None:
    return take_opening(message, CUES[name])


def _take_zone(message: Message, start: int, end: int) -> str | None:
    for token in message.tokens().of_kind("zone"):
        if max(token.start - end, start - token.end) <= _ZONE_WITHIN:
            message.remove(token.start, token.end)
            return token.zone
    return None


def _take_month_day(message: Message) -> Days | None:
    is_monthly = _take(message, "monthly")
    if _take(message, "last_day"):
        day = LAST_DAY
    elif _take(message, "first_day"):
        day = 1
    elif (found := _DAY_OF_MONTH.search(message.text, is_monthly.end if is_monthly else 0)) and (
        message.part(end=found.start()).is_spent and message.part(*found.span()).written()
    ):
        day = whole(found[1] or found[2])
        message.remove(0, found.end())
    else:
        return Days(day_of_month=1) if is_monthly else None
    if not (is_monthly or _take(message, "of_every_month")):
        return None
    return Days(day_of_month=day, is_possible=1 <= day <= LAST_DAY)


def _take_weekdays(message: Message) -> Days | None:
    if _take(message, "working_days"):
        return Days(WEEKDAYS[: len(WORKING_DAYS)])
    if _take(message, "daily"):
        return Days()
    if part := next((name for name in _HOURS if _take(message, f"every_{name}")), None):
        return Days(part_of_day=part)
    is_repeated = (is_weekly := _take(message, "weekly")) or _take(message, "every")
    named: list[Weekday] = []
    while True:
        rest = message.copy()
        _take(rest, "next_day" if named else "on")
        found = ((day, cue) for day in WEEKDAYS if (cue := _take(rest, day)))
        day, cue = next(found, (None, None))
        # "On Monday" is one day, and "on Mondays" is every week.
        if not (day and cue and (is_repeated or cue.text.lower().endswith("days"))):
            break
        named.append(day)
        message.remove(0, cue.end)
    return Days(tuple(named) or WEEKDAYS[:1]) if named or is_weekly else None
