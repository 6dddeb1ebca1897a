"""For which periods the data can say that a level, a window, an average or an offset is 0."""

from datetime import date

from steward.agent.compile.blocks import Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.days import MOST_DAYS_IN, Days, whole_unit
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Span, Unit


def known_periods(
    compilation: Compilation, intent: Intent, rows: Rows, grain: Unit | None
) -> Period | None:
    """Returns the first days of the first and last such period. An open end sets no limit.

    None stands for no period at all. Without a grain, the question's period is the only one.
    """
    timing, asked = rows.timing, rows.period or Period()
    days = Days(compilation, intent, rows)
    if timing.average_per and not timing.offsets:
        return _with_a_unit(days, timing.average_per, asked, grain)
    known = _within_data(days, rows, grain)
    stops_today = timing.level or timing.window or timing.average_per
    if known is None or not stops_today or (asked.end or date.max) <= days.today:
        return known
    if grain is None:
        return known if (asked.start or date.min) <= days.today else None
    last = days.start_of(days.today, grain)
    return Period(start=known.start, end=min(known.end or last, last))


def _with_a_unit(days: Days, unit: Unit, asked: Period, grain: Unit | None) -> Period | None:
    """Returns the periods in which one of the units that an average counts begins."""
    begins, ends = days.of_data()
    begins = days.start_of(begins, unit)
    first = days.end_of(max(asked.start or begins, begins) - DAY, unit) + DAY
    finished = days.start_of(days.today + DAY, unit) - DAY
    last = days.start_of(min(asked.end or ends, ends, finished), unit)
    if last < first:
        return None
    if grain is None:
        return Period()
    return Period(start=days.start_of(first, grain), end=days.start_of(last, grain))


def _within_data(days: Days, rows: Rows, grain: Unit | None) -> Period | None:
    timing, level, asked = rows.timing, rows.timing.level, rows.period or Period()
    if (level and level.active) or not (level or timing.offsets):
        return Period()
    first, last = days.of_data()
    for offset in timing.offsets:
        length = offset.length
        if unit := offset.to_start_of:
            first = _first_to_look_back_to(days, rows, unit, grain, first)
            if not (grain or timing.window or level) and (asked.start or first) < first:
                return None
        if length is None:
            continue
        if length.unit != "period":
            span = Span(**dict(length))
            step = periods.step(span.unit, span.count)
        elif grain:
            step = periods.step(grain, length.count)
        else:  # the period before must hold some data
            one = asked.length
            reach = periods.step(one.unit, one.count * length.count) if one else periods.DAY
            is_known = first < (asked.start or date.min) and (
                not level or level.carries or (asked.start or date.min) - reach <= last
            )
            return Period() if is_known else None
        first, last = first + step, last + step
    ends = bool(level and not level.carries)  # a snapshot says nothing of a later period
    if grain:
        return Period(
            start=days.start_of(first, grain), end=days.start_of(last, grain) if ends else None
        )
    has_begun = first <= (asked.end or days.today)
    return Period() if has_begun and not (ends and last < (asked.start or date.min)) else None


def _first_to_look_back_to(
    days: Days, rows: Rows, unit: Unit, grain: Unit | None, begins: date
) -> date:
    """Returns the start of the first unit whose opening day, month or quarter is in the data."""
    size = grain or whole_unit(rows.period.length if rows.period else None)
    is_flow = not (rows.timing.window or rows.timing.level)
    if not is_flow or size == "week" or MOST_DAYS_IN[size] > MOST_DAYS_IN[unit]:
        size = "day"
    start = days.start_of(begins, unit)
    if begins <= days.end_of(start, size):
        return start
    start = days.end_of(begins, unit) + DAY
    # A flow's step looks back from its first day.
    return days.end_of(start - DAY, grain) + DAY if is_flow and grain else start
