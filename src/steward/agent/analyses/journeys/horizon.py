"""How far the data reaches, so that a day that has not been loaded never counts as an idle one."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.journeys.activity import Activity, Stream
from steward.agent.analyses.journeys.sql import Runs, Statement, stacked
from steward.agent.answer import Evidence
from steward.agent.compile.blocks import Rows
from steward.agent.intent import Period
from steward.agent.periods import DAY
from steward.agent.work import Work


class Horizon(NamedTuple):
    first: date
    last: date  # the last day with rows, and never after today
    today: date
    evidence: Evidence

    @property
    def complete(self) -> date:
        """The last day that is known in full."""
        return min(self.last, self.today - DAY)

    def extent(self, work: Work) -> str:
        """For an answer that found nothing."""
        if not any(row[0] for row in self.evidence.rows):
            return work.say("empty_table")
        day = work.naming.day
        return work.say("empty_dates", first=day(self.first), last=day(self.last))


def horizon_of(work: Work, runs: Runs, activities: Iterable[Activity], zone: str | None) -> Horizon:
    today, statement = work.today(zone), Statement(work.scope())
    selects = []
    for table, time in dict.fromkeys((each.rows.table, each.rows.time) for each in activities):
        rows = Rows(table, None, time, (), (), Period(end=today))
        stream = Stream(work, statement.scope, Activity("", rows), None, zone)
        ends = {"first_day": exp.Min, "last_day": exp.Max}
        clock = stream.clock
        selects.append(
            stream.select(
                {n: clock.bucket("day", end(this=clock.time())) for n, end in ends.items()}
            )
        )
    evidence = runs.run(statement, stacked(selects))
    days = [date.fromisoformat(day[:10]) for row in evidence.rows for day in row if day]
    return Horizon(min(days, default=today), max(days, default=today), today, evidence)
