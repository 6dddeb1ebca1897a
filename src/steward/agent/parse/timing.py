"""Dates for the readers that do not make tasks yet. It goes when the last of them does."""

from dataclasses import dataclass
from typing import NamedTuple

from steward.agent.parse.periods import PeriodReader
from steward.agent.parse.periods import Window as Window
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Period, Span, Unit


class Timing(NamedTuple):
    period: Period | None
    compare: Span | Period | None = None
    grain: Unit | None = None


@dataclass
class Calendar:
    queries: Queries
    zone: str | None = None

    def timing(self, windows: list[Window], comparing: bool, grain: Unit | None) -> Timing:
        reader = PeriodReader(self.queries.wording, self.zone)
        period, compare, grain, _ = reader.timing(windows, comparing, grain)
        other = compare if isinstance(compare, Span | None) else reader.dates(compare)
        return Timing(reader.dates(period) if period else None, other, grain)

    def window(self, window: Window) -> Period:
        reader = PeriodReader(self.queries.wording, self.zone)
        return reader.dates(reader.window(window))
