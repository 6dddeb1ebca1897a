"""For which periods the data can say that a level, a window or an offset has no rows."""

from datetime import date

from steward.agent.compile.blocks import Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.days import Days
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent, Period, Span, Unit


def known_periods(
    compilation: Compilation, intent: Intent, rows: Rows, grain: Unit | None
) -> Period | None:
    """Returns the first days of the first and last such period. An open end sets no limit.

    None stands for no period at all. Without a grain, the question's period is the only one.
    """
    known, asked = _within_data(compilation, intent, rows, grain), rows.period or Period()
    days = Days(compilation, intent, rows)
    stops_today = rows.timing.level or rows.timing.window or rows.timing.average_per
    if known is None or not stops_today or (asked.end or date.max) <= days.today:
        return known
    if grain is None:
        return known if (asked.start or date.min) <= days.today else None
    last = days.start_of(days.today, grain)
    return Period(start=known.start, end=min(known.end or last, last))


def _within_data(
    compilation: Compilation, intent: Intent, rows: Rows, grain: Unit | None
) -> Period | None:
    timing, level = rows.timing, rows.timing.level
    if (level and level.active) or not (level or timing.offsets):
        return Period()
    days, asked = Days(compilation, intent, rows), rows.period or Period()
    first, last = days.of_data()
    for offset in timing.offsets:
        length = offset.length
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
