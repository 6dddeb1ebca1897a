"""Ends all parts of a formula with its latest snapshot, while the next one has not come.

Otherwise May's snapshot would be set against June a year ago, or taken from itself.
"""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Rows
from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.request import as_day
from steward.agent.compile.source import Source
from steward.agent.compile.windows.days import Days
from steward.agent.scope.over_time import is_snapshot
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import DAY, Period, Span
from steward.catalog.model import Metric


class Reading(NamedTuple):
    """The days that a formula's parts read, in place of those that were asked for."""

    period: Period
    snapshot: Period  # the days for which the latest snapshot stands
    is_pending: bool = False  # it builds up over a period that has no snapshot yet


class _Latest(NamedTuple):
    days: Period
    reach: date  # the last day that is nearer to it than to the next one


def reading_of(
    compilation: Compilation,
    intent: Intent,
    measure: Measure,
    rows: Mapping[str, Rows],
    period: Period | None,
) -> Reading | None:
    """Returns None where the parts agree on the period as it is. `rows` are by their names."""
    parts = compilation.definitions.aggregates(measure)
    closing = [part for part in parts if _is_closing_snapshot(part)]
    stands = all(_stands(part) for part in parts)
    if intent.dated_by or not (compilation.fetch and closing and _may_part(parts, rows, stands)):
        return None
    if not (period or intent.grain or stands):
        return None  # a flow is then of all time
    days = Days(compilation, intent, rows[closing[0].name])
    asked, end = period or Period(), days.until_today(period)
    tables = {(part.table, part.time): part for part in closing}.values()
    late = (_latest_if_late(compilation, intent, part, asked, end) for part in tables)
    latest = min(filter(None, late), key=lambda each: each.reach, default=None)
    if latest is None:
        return None
    last = latest.days.end or end
    # Working days move from year to year, so an offset looks for the nearest snapshot.
    cut = min(latest.reach, end) if all(map(is_snapshot, parts)) else last
    if not asked.start or asked.start <= last:
        if intent.grain and days.end_of(last, intent.grain) == last:
            return None  # the later steps have no snapshot, and so no figure
        return Reading(asked.model_copy(update={"end": cut}), latest.days)
    is_moment = asked.start == asked.end or asked.start <= days.today <= (asked.end or days.today)
    if intent.grain or not is_moment:
        return None
    if not stands:
        return Reading(asked, latest.days, is_pending=True)
    return Reading(latest.days if latest.days.length else Period(end=cut), latest.days)


def reading_before(now: Reading, back: Span) -> Reading:
    """Returns the reading that lies so much before another."""
    return Reading(periods.earlier(now.period, back), periods.earlier(now.snapshot, back))


def note_reading(
    compilation: Compilation,
    measure: Measure,
    asked: Period | None,
    reading: Reading,
    *,
    is_earlier: bool,
) -> None:
    """Tells the answer's sentence and its notices which days were read."""
    wording, snapshot = compilation.wording, reading.snapshot
    day = wording.period(snapshot) if snapshot.length else wording.day(snapshot.end or date.max)
    key = "formula_pending" if reading.is_pending else "formula_cut"
    text = wording.say(key, name=wording.measure(measure), day=day)
    compilation.notices += [] if is_earlier else [text]
    if reading.is_pending:
        wording.pending[measure, asked] = text
    elif all(map(_stands, compilation.definitions.aggregates(measure))):
        wording.read_as[measure, asked] = wording.say("level_as_of", day=day)
    else:
        wording.read_as[measure, asked] = reading.period


def _is_closing_snapshot(part: Metric) -> bool:
    level = part.timing.level
    return bool(level and level.take == "last" and is_snapshot(part) and not part.timing.offsets)


def _stands(part: Metric) -> bool:
    """Whether it has a value on a date, whatever period that date is the end of."""
    each = part.timing.level or part.timing.window
    is_moved = any(o.length and o.length.unit == "period" for o in part.timing.offsets)
    return bool(each and each.take == "last") and not is_moved


def _may_part(parts: list[Metric], rows: Mapping[str, Rows], stands: bool) -> bool:
    """Whether one part could go on past another's last snapshot."""
    if any(part.timing.offsets or rows[part.name].has_sets for part in parts):
        return True
    if all(map(_is_closing_snapshot, parts)):
        return len({(part.table, part.time) for part in parts}) > 1
    # Yesterday's stock may be set against the sales until today, but no month against the next.
    return stands or any(part.grain for part in filter(_is_closing_snapshot, parts))


def _latest_if_late(
    compilation: Compilation, intent: Intent, part: Metric, asked: Period, end: date
) -> _Latest | None:
    """Looks up the last snapshot until the end, if the period lacks the one that should follow."""
    if part.grain:
        week_start = compilation.definitions.view.conventions.week_start
        due = periods.starting(periods.start_of(end, part.grain, week_start), part.grain)
        last = _last_day(compilation, intent, part, due.end or end)
        if last is None or (due.start and last >= due.start):
            return None
        days = periods.starting(periods.start_of(last, part.grain, week_start), part.grain)
        return _Latest(days, days.end or last)
    last = _last_day(compilation, intent, part, end)
    if last is None or last == end:
        return None
    before = _last_day(compilation, intent, part, last - DAY) or last - DAY
    gap = periods.between(before, last - DAY).length
    assert gap
    if last >= (asked.start or last) and last + periods.step(gap.unit, gap.count) > end:
        return None
    return _Latest(Period(start=last, end=last), last + (last - before) // 2)


def _last_day(compilation: Compilation, intent: Intent, part: Metric, end: date) -> date | None:
    assert compilation.fetch and part.timing.level
    source = Source(compilation, part.table or "")
    time = part.timing.level.time or time_of(compilation, part, None)
    clock = Clock(source, time, intent.zone)
    query = source.select(clock.bucket("day", exp.Max(this=clock.time())))
    found = compilation.fetch(query.where(*clock.within(Period(end=end))).sql(compilation.dialect))
    return as_day(found[0][0]) if found and found[0][0] else None
