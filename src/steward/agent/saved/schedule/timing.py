"""Reads when a digest or an alert is to run, and says it back."""

import re
from datetime import time

from babel.dates import get_day_names

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.numbers import whole
from steward.agent.saved.grammar import Grammar, without
from steward.agent.saved.schedule.spec import EVERY_DAY, Cadence
from steward.agent.tasks.asking import AskBack
from steward.agent.wording.wording import Wording

GRAMMAR = Grammar(__file__)
WORKING_DAYS = (0, 1, 2, 3, 4)
LAST_DAY = 31
MARK = "§"  # stands for the days in the patterns that read the rest of the message
_HOURS = {"morning": 9, "noon": 12, "afternoon": 15, "evening": 18}
_ZONE_WITHIN = 4  # characters of the time


def read_time(inquiry: Inquiry, text: str) -> tuple[str, Cadence]:
    """The text without the time of day, and a daily cadence at that time."""
    cadence = Cadence(zone=inquiry.queries.view.conventions.timezone)
    found = GRAMMAR.search("time", text)
    part = next((name for name in _HOURS if GRAMMAR.search(name, text)), "morning")
    if found is None:
        return text, cadence.model_copy(update={"at": time(_HOURS[part])})
    said = found.groupdict()
    hour = whole(said["hour"]) if said.get("hour") else _HOURS["noon"]
    minute = 30 if said.get("half") else whole(said.get("minute") or "0")
    if hour < 12 and (said.get("pm") or (part != "morning" and not said.get("am"))):
        hour += 0 if part == "noon" and hour > 10 else 12
    elif hour == 12 and said.get("am"):
        hour = 0
    if hour > 23 or minute > 59:
        if found[0].strip().removeprefix("at ").isdecimal():  # "priced at 50"
            return text, cadence
        raise AskBack(inquiry.queries.wording.say("schedule_bad_time", words=found[0].strip()))
    start, end, zone = *found.span(), cadence.zone
    for token in inquiry.parser.tokens(text, search=False).of_kind("zone"):
        if token.zone and max(token.start - end, start - token.end) <= _ZONE_WITHIN:
            start, end, zone = min(start, token.start), max(end, token.end), token.zone
    return text[:start] + text[end:], Cadence(at=time(hour, minute), zone=zone)


def marked(text: str) -> list[tuple[str, str, re.Match[str]]]:
    """Each phrase that could say which days: the text with a mark in its place, and its kind."""
    return [
        (without(text, found, MARK), kind, found)
        for kind in ("unsupported", "monthly", "weekly", "working_days", "daily")
        for pattern in GRAMMAR.every(kind)
        for found in pattern.finditer(text)
    ]


def with_days(wording: Wording, cadence: Cadence, kind: str, found: re.Match[str]) -> Cadence:
    if kind == "monthly":
        said = found.groupdict()
        day = LAST_DAY if said.get("last") else whole(said.get("day") or "1")
        if 1 <= day <= LAST_DAY:
            return cadence.model_copy(update={"day_of_month": day})
    elif kind != "unsupported":
        named = found.groupdict().get("days") or ""
        days = tuple(n for n, day in enumerate(GRAMMAR.every("day_names")) if day.search(named))
        usual = {"weekly": (0,), "working_days": WORKING_DAYS, "daily": EVERY_DAY}[kind]
        return cadence.model_copy(update={"weekdays": days or usual})
    raise AskBack(wording.say("schedule_unsupported"))


def describe(wording: Wording, cadence: Cadence) -> str:
    names = get_day_names(locale=wording.language)
    if cadence.day_of_month == LAST_DAY:
        days = wording.say("schedule_month_end")
    elif cadence.day_of_month:
        days = wording.say("schedule_monthly", day=cadence.day_of_month)
    elif cadence.weekdays in (EVERY_DAY, WORKING_DAYS):
        days = wording.say(
            "schedule_daily" if cadence.weekdays == EVERY_DAY else "schedule_working"
        )
    else:
        listed = wording.listed(names[day] for day in cadence.weekdays)
        days = wording.say("schedule_weekly", days=listed)
    return wording.say("schedule_at", days=days, time=f"{cadence.at:%H:%M}", zone=cadence.zone)
