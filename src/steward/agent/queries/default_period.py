"""Gives a period to a question that has none, where all of time would make no sense."""

from datetime import date

from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Period, Span
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric


def with_default_period(wording: Wording, intent: Intent) -> Intent:
    """Returns the intent with the period that its first such measure needs, and says so."""
    if intent.period or intent.grain:
        return intent
    for measure in (*intent.measures, *(threshold.measure for threshold in intent.thresholds)):
        parts = wording.definitions.aggregates(measure)
        period = _looking_back(wording, parts, intent.zone)
        if period := period or _of_window(wording, parts, intent.zone):
            name = wording.measure(measure)
            wording.note("assumed_period", name=name, period=wording.period(period))
            return intent.model_copy(update={"period": period})
    return intent


def _looking_back(wording: Wording, parts: list[Metric], zone: str | None) -> Period | None:
    """Returns the last finished month for `1 period`, and likewise for a flow's fixed offset.

    A level or a window stands at some value today, so a fixed offset needs no period there.
    """
    has_flow = any(not (part.timing.level or part.timing.window) for part in parts)
    for part in parts:
        for offset in part.timing.offsets:
            length = offset.length
            if length and length.unit == "period":
                return _last_finished(wording, Span(unit=part.grain or "month"), zone)
            if length and has_flow:
                span = Span(**dict(length))
                is_rolling = span.unit == "day"
                return _last_finished(wording, span if is_rolling else Span(unit=span.unit), zone)
            if has_flow:
                return periods.starting(wording.today(zone), "day")
    return None


def _of_window(wording: Wording, parts: list[Metric], zone: str | None) -> Period | None:
    """Returns the days of a window that a formula sets against an average, as MAU against DAU."""
    is_averaged = any(part.timing.average_per and not part.timing.window for part in parts)
    for window in filter(None, (part.timing.window for part in parts if is_averaged)):
        today = wording.today(zone)
        if window.length:
            length = Span(**dict(window.length))
            start = today - periods.step(length.unit, length.count) + periods.DAY
            return Period(start=start, end=today, length=length)
        if window.to_date:
            start = _start_of(wording, today, Span(unit=window.to_date))
            return Period(start=start, end=today, length=Span(unit=window.to_date))
    return None


def _last_finished(wording: Wording, span: Span, zone: str | None) -> Period:
    start = _start_of(wording, wording.today(zone), span) - periods.step(span.unit, span.count)
    return periods.starting(start, span.unit, span.count)


def _start_of(wording: Wording, day: date, span: Span) -> date:
    return periods.start_of(day, span.unit, wording.view.conventions.week_start)
