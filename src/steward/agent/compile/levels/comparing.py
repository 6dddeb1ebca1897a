"""Finds the snapshot that the latest one is compared with.

It lies so much before the latest snapshot, and not before today. Otherwise last month's would be
compared with itself until this month's has come.
"""

from datetime import date

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.request import LevelRequest
from steward.agent.compile.levels.snapshots import chosen_days, is_a_moment, snapshot_days
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Period, Span


def is_compared(compilation: Compilation, intent: Intent, period: Period) -> bool:
    """Whether the period is the earlier one of the intent's comparison."""
    measures = (*intent.measures, *(threshold.measure for threshold in intent.thresholds))
    parts = (part for each in measures for part in compilation.definitions.aggregates(each))
    if not intent.compare or any(part.timing.offsets for part in parts):
        return False  # an offset reads an earlier period too
    if isinstance(intent.compare, Period):
        return period == intent.compare
    now = intent.period and intent.period.end
    return bool(now and period.end and period.end < now)


def anchored(request: LevelRequest) -> LevelRequest:
    """Returns the request for the earlier figure, where the later one's period is not over."""
    back, period = request.intent.compare, request.intent.period
    if not (request.is_compared and isinstance(back, Span) and period):
        return request
    now = request.within(period)
    if request.series:
        if request.level.take != "last" or request.intent.grain in ("day", "week"):
            return request
        running = now.on(now.start_of_period(now.today), now.end)
        days = chosen_days(running)
        nearest = _nearest(request, days[-1], back) if days else None
        return request.within(Period(start=request.start, end=nearest)) if nearest else request
    days = snapshot_days(now)[1] if is_a_moment(now) else []
    if len(days) != 1:
        return request
    if request.end + DAY == period.start and period.start <= days[0] and period.start != period.end:
        return request  # "since January" is set against where the time before it closed
    nearest = _nearest(request, days[0], back)
    if nearest is None:
        return request.on(request.end + DAY, request.end)
    return request.within(Period(start=nearest, end=nearest))


def _nearest(request: LevelRequest, latest: date, back: Span) -> date | None:
    """Returns the snapshot that is closest to so much before the latest, if one is near at all.

    The last working day of January is more than a month before that of February.
    """
    target = periods.earlier(Period(end=latest), back).end or latest
    reach, whole = (latest - target) / 2, request.ungrouped()
    found = chosen_days(whole.on(target - reach, target))
    if target not in found:
        found += chosen_days(whole.on(target + DAY, target + reach).with_level(take="first"))
    return min(found, key=lambda day: abs(day - target), default=None)
