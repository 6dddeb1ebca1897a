"""Warns when a period is not over, or its data is stale or has holes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from sqlglot import exp

from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Group, Rows, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.measures import compared_period
from steward.agent.queries.queries import Queries
from steward.agent.queries.sanity.completeness import days_from, is_cut_short, thin_days
from steward.agent.queries.sanity.recent_days import RowsByDay
from steward.agent.tasks import periods
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Intent, Period
from steward.agent.tasks.periods import DAY
from steward.agent.wording.wording import Wording

DAYS_READ = 120
LEAST_DAYS = 7


def unfinished(wording: Wording, intent: Intent, evidence: Evidence) -> Iterator[str]:
    period, today = intent.period or Period(), wording.today(intent.zone)
    if period.start and period.end and period.start <= today < period.end:
        yield wording.say("sanity_not_over", day=wording.day(today))
    elif intent.grain and not (period.end or intent.across or intent.fiscal):
        start = periods.start_of(today, intent.grain, wording.view.conventions.week_start)
        is_shown = any(str(row[0])[:10] == start.isoformat() for row in evidence.rows)
        if is_shown and periods.starting(start, intent.grain).end != today:
            yield wording.say("sanity_last_not_over", unit=wording.say(intent.grain))


def incomplete_days(
    wording: Wording, intent: Intent, rows: RowsByDay, days: Sequence[date]
) -> set[date]:
    """Among `days`, which are in order: those whose rows seem not all to have arrived."""
    thin = thin_days(rows, days)
    if days[-1] == wording.today(intent.zone):
        clock = datetime.now(ZoneInfo(intent.zone or wording.view.conventions.timezone))
        if is_cut_short(rows, days, is_running=days[-1] == clock.date()):
            thin.add(days[-1])
    return thin


def gaps(queries: Queries, intent: Intent) -> Iterator[str]:
    wording = queries.wording
    if queries.suppresses(intent):  # a day that is left out for its size is not an empty one
        return
    today, compilation = wording.today(intent.zone), Compilation(wording)
    sources = {
        rows_of(compilation, intent, measure, metric, ()): None
        for measure in intent.measures
        for metric in queries.definitions.aggregates(measure)
        if metric.grain is None
    }
    for rows in dict.fromkeys(replace(each, filters=(), period=None) for each in sources):
        windows = (Period(start=today - DAY * DAYS_READ, end=today), Period(end=today))
        statements = (_sql(wording, intent, replace(rows, period=window)) for window in windows)
        request = replace(queries.request, origin="metrics")
        counts = queries.recent.of(
            statements,
            queries.catalog_rules.limit,
            request,
            queries.access.fingerprint,
            lambda kept: _problem(wording, intent, kept) is not None,
        )
        if problem := _problem(wording, intent, counts):
            key, days = problem
            parts = {"days": wording.period(days), "newest": wording.day(max(counts))}
            yield wording.say(key, table=wording.table(rows.table), **parts)


def _problem(wording: Wording, intent: Intent, counts: RowsByDay) -> tuple[str, Period] | None:
    if len(counts) < LEAST_DAYS:
        return None
    period, newest, today = (intent.period or Period(), max(counts), wording.today(intent.zone))
    longest_gap = max(later - day for day, later in pairwise(sorted(counts)))
    last = min(today, newest + DAY * DAYS_READ)
    thin = incomplete_days(wording, intent, counts, days_from(min(counts), last))
    is_stale = today - newest > 2 * longest_gap or (last in thin and today - newest > DAY)
    if is_stale and (period.end or today) > newest:
        return "sanity_stale", period
    asked = [each for each in (intent.period, compared_period(intent)) if each] or [period]
    inside = sorted(
        day for day in thin if any((p.start or day) <= day <= (p.end or day) for p in asked)
    )
    if not inside:
        return None
    key = "sanity_today" if inside == [today] else "sanity_thin"
    return key, Period(start=inside[0], end=inside[-1])


def _sql(wording: Wording, intent: Intent, rows: Rows) -> str:
    compilation = Compilation(wording)
    block = Block(
        compilation, intent.model_copy(update={"grain": "day"}), rows, [Group("day", None)]
    )
    day = block.keys["day"]
    query = block.select(day.copy(), exp.Count(this=exp.Star()))
    return (
        query.order_by(ordered(day.copy(), descending=True))
        .limit(DAYS_READ)
        .sql(compilation.dialect)
    )
