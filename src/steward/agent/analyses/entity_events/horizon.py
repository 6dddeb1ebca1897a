"""How far the data reaches, so that a day that has not been loaded never counts as an idle one."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.entity_events.steps import Activity
from steward.agent.analyses.entity_events.stream import Stream
from steward.agent.compile.blocks import Rows
from steward.agent.queries.sanity.completeness import days_from, thin_days
from steward.agent.queries.statements import Statement, StatementRunner, own_sql
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.periods import DAY, Period
from steward.agent.wording.wording import Wording

RECENT_DAYS = 180


class Horizon(NamedTuple):
    first: date
    last: date  # the last day with rows, and never after today
    full: date  # the same, but before any nearly empty days at the end
    today: date
    evidence: tuple[Evidence, ...]

    @property
    def complete(self) -> date:
        """The last day that is known in full."""
        return min(self.full, self.today - DAY)

    def extent(self, wording: Wording) -> str:
        """Says which dates the data has, for an answer that found nothing."""
        if not any(each.rows for each in self.evidence):
            return wording.say("empty_table")
        day = wording.day
        return wording.say("empty_dates", first=day(self.first), last=day(self.last))


def horizon_of(
    wording: Wording, runner: StatementRunner, activities: Iterable[Activity], zone: str | None
) -> Horizon:
    """Looks at all rows of the activities' tables, since a rare event says little about loads."""
    today = wording.today(zone)
    sources = dict.fromkeys((each.rows.table, each.rows.time) for each in activities)
    every = (Rows(table, None, time, (), (), Period(end=today)) for table, time in sources)
    evidence = tuple(_recent_days(wording, runner, rows, zone) for rows in every)
    ends = [_ends(each) for each in evidence if each.rows] or [(today, today, today)]
    firsts, lasts, fulls = zip(*ends, strict=True)
    horizon = Horizon(min(firsts), max(lasts), max(fulls), today, evidence)
    if horizon.full < horizon.last:
        wording.note("journey_thin", day=wording.day(horizon.full))
    return horizon


def _recent_days(
    wording: Wording, runner: StatementRunner, rows: Rows, zone: str | None
) -> Evidence:
    statement = Statement(wording)
    stream = Stream(statement.compilation, rows, None, zone)
    day = stream.clock.bucket("day")
    days = stream.select({"on_day": day, "row_count": own_sql("COUNT(*)")}).group_by(day)
    last = exp.select("on_day", "row_count", "MIN(on_day) OVER () AS first_day")
    last = last.from_(statement.add("daily", days)).order_by("on_day DESC")
    return runner.run(
        statement, last.limit(min(RECENT_DAYS, wording.scope.settings.guard.max_rows))
    )


def _ends(evidence: Evidence) -> tuple[date, date, date]:
    """Returns the first day, the last day, and the last before the rows thin out."""
    counts = {date.fromisoformat(day[:10]): count for day, count, _ in evidence.rows}
    last = max(counts)
    days = days_from(max(min(counts), last - DAY * RECENT_DAYS), last)
    thin = thin_days(counts, days)
    full = max((day for day in days if day not in thin), default=last)
    return date.fromisoformat(evidence.rows[0][2][:10]), last, full
