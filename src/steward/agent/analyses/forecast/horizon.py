"""Reads which days a forecast is for, and in what steps."""

import re
from datetime import date
from typing import Literal

from pydantic import BaseModel

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series.phrases import blanked, free_matches, words_of
from steward.agent.language import meanings
from steward.agent.parse.numbers import whole
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Period, Span, Unit
from steward.agent.tasks.periods import DAY, between, start_of, starting, step
from steward.agent.wording.wording import Wording

MOST_DAYS_BY_DAY = 62
MOST_COUNT = 999
USUAL: dict[Unit, int] = {"day": 30, "week": 8, "month": 3, "quarter": 2, "year": 1}


class Horizon(BaseModel):
    # ahead: from tomorrow. next: the calendar's next. rest: the one under way.
    kind: Literal["ahead", "next", "rest"]
    span: Span


def take_horizon(inquiry: Inquiry, text: str) -> tuple[str, Horizon | None, str]:
    """The text without it, the horizon, and the words that gave it."""
    for kind in ("ahead", "next", "rest"):
        for pattern in words_of("forecast")[kind]:
            for match in free_matches(inquiry, text, pattern):
                parts = match.groupdict()
                unit = meanings("units")[(parts.get("unit") or parts.get("also") or "day").lower()]
                count = _count(parts.get("count") or "1")
                if count is None:
                    continue
                if not 0 < count <= MOST_COUNT:
                    raise AskBack(inquiry.queries.wording.say("forecast_how_far"))
                horizon = Horizon(kind=kind, span=Span(unit=unit, count=count))
                return blanked(text, match.span()), horizon, match[0]
    return text, None, ""


def _count(word: str) -> int | None:
    try:
        return 1 if word.lower() == "a" else whole(word.lower()) or (0 if word.isdigit() else None)
    except (KeyError, ValueError):
        return None


def named_period(wording: Wording, period: Period, today: date) -> Period:
    """The parser looks back: its "this month" ends today, and its "March" has been."""
    start, end, length = period.start, period.end, period.length
    if start and end == today and length and length.count == 1 and length.unit != "day":
        if start == start_of(today, length.unit, wording.view.conventions.week_start):
            return starting(start, length.unit)
    elif end and end < today and not re.search(r"\d{4}|last|past|ago|[上去近前昨]", wording.typed):
        start, end = (day and day + step("year") for day in (start, end))
    if not end or end < today:
        raise AskBack(wording.say("forecast_past"))
    return between(start or min(today + DAY, end), end)


def usual_grain(span: Span, is_additive: bool) -> Unit:
    """Days, if there are few enough, unless a longer period's figure cannot be made from them."""
    days = (date.min + step(span.unit, span.count) - date.min).days
    if span.unit == "day" or (is_additive and days <= MOST_DAYS_BY_DAY):
        return "week" if days > 3 * MOST_DAYS_BY_DAY else "day"
    return "month" if is_additive and span.unit in ("quarter", "year") else span.unit


def period_of(scope: Scope, horizon: Horizon, grain: Unit, today: date) -> Period:
    """In steps longer than a day, what lies ahead starts when the current step is over."""
    unit, count = horizon.span.unit, horizon.span.count
    week_start = scope.view.conventions.week_start
    if horizon.kind == "ahead":
        return starting(start_of(today, grain, week_start) + step(grain), unit, count)
    current = start_of(today, unit, week_start)
    return starting(current + step(unit, horizon.kind == "next"), unit)
