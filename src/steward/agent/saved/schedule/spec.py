"""What a digest or an alert is. This is stored, so a change needs a migration."""

from datetime import UTC, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from steward.agent.saved.spec import SavedQuestion, Stored
from steward.agent.tasks.answer import Language
from steward.agent.tasks.intent import Intent, Unit

EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)


class Cadence(Stored):
    weekdays: tuple[int, ...] = EVERY_DAY  # Monday is 0
    day_of_month: int | None = None  # instead of weekdays; a shorter month takes its last day
    at: time = time(9)
    zone: str = "UTC"

    def next_after(self, moment: datetime) -> datetime:
        zone = ZoneInfo(self.zone)
        day = moment.astimezone(zone).date()
        while True:
            is_its_day = (
                day == day + relativedelta(day=self.day_of_month)
                if self.day_of_month
                else day.weekday() in self.weekdays
            )
            due = datetime.combine(day, self.at, zone).astimezone(UTC)
            if is_its_day and due > moment:
                return due
            day += timedelta(days=1)


class Watch(Stored):
    """What an alert looks for in each finished day, week or month."""

    intent: Intent  # one measure and its filters
    unit: Unit = "day"
    test: Literal["unusual", "below", "at_most", "above", "at_least", "falls", "rises", "moves"]
    limit: float = 0  # a value; for the last three tests, a fraction
    lag: int = 1  # how many units earlier the period lies that it is set against


class Schedule(Stored):
    """It has one of `question`, `dashboard` and `watch`."""

    asked: str  # its owner's words
    language: Language
    cadence: Cadence
    question: SavedQuestion | None = None
    is_windowed: bool = False  # the question names no dates, and covers those since the last run
    dashboard: int | None = None
    watch: Watch | None = None
    channel: str = ""  # as the policy names it; empty for a direct message
    origin: str = ""  # see `Question.origin`

    @property
    def kind(self) -> Literal["digest", "alert"]:
        return "alert" if self.watch else "digest"
