"""The two periods that are compared."""

from collections.abc import Collection
from datetime import date
from itertools import groupby
from typing import NamedTuple

from steward.agent.compile.measures import compared_period
from steward.agent.queries.sanity.completeness import days_from
from steward.agent.tasks.intent import Intent, Period
from steward.agent.tasks.periods import DAY

LEAST_HISTORY = 28  # days, from which to learn what an ordinary day is


class Days(NamedTuple):
    """Both ends are included."""

    start: date
    end: date

    @property
    def period(self) -> Period:
        return Period(start=self.start, end=self.end)

    @property
    def every(self) -> list[date]:
        return days_from(self.start, self.end)


class Windows(NamedTuple):
    current: Days
    previous: Days

    @classmethod
    def of(cls, intent: Intent) -> "Windows":
        return cls(_closed(intent.period), _closed(compared_period(intent)))

    @property
    def history(self) -> Days | None:
        """The days just before a short previous period."""
        lacking = LEAST_HISTORY - len(self.previous.every)
        start = self.previous.start
        return Days(start - DAY * lacking, start - DAY) if lacking > 0 else None

    @property
    def every(self) -> list[date]:
        history = self.history.every if self.history else []
        return [*history, *self.previous.every, *self.current.every]

    @property
    def differ_in_weekdays(self) -> bool:
        """Where that matters: in periods shorter than a week."""
        current, previous = ({day.weekday() for day in days.every} for days in self)
        return current != previous and max(len(current), len(previous)) < 7

    def applied(self, intent: Intent) -> Intent:
        update = {"period": self.current.period, "compare": self.previous.period}
        return intent.model_copy(update=update)

    def without(self, days: Collection[date]) -> "Windows | None":
        """The longest stretch that has none of these days, at the same place in both periods."""
        pairs = zip(self.current.every, self.previous.every, strict=False)
        runs = groupby(pairs, lambda pair: pair[0] not in days and pair[1] not in days)
        run = max((list(run) for is_clean, run in runs if is_clean), key=len, default=None)
        if run is None:
            return None
        return Windows(Days(run[0][0], run[-1][0]), Days(run[0][1], run[-1][1]))


def _closed(period: Period | None) -> Days:
    if not (period and period.start and period.end):
        raise ValueError("a change is explained between two closed periods")
    return Days(period.start, period.end)
