"""What an answer says of levels: the date that they stand at, and the sum that it did not take."""

from steward.agent.compile.measures import compared_period
from steward.agent.scope.over_time import is_closing
from steward.agent.tasks import periods
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Period
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric


def as_of(wording: Wording, intent: Intent, *, is_compared: bool = False) -> str:
    """Returns "as of" a date, if all of the intent's figures stand at that one. Else nothing."""
    parts, asked = (
        _parts(wording, intent),
        compared_period(intent) if is_compared else intent.period,
    )
    read = _read_as(wording, intent, asked)
    if isinstance(read, str) and not intent.grain:
        return read
    if (
        intent.dated_by
        or not parts
        or not all(p.timing.level and not p.timing.offsets for p in parts)
    ):
        return ""
    if intent.grain or any(p.timing.level and p.timing.level.take == "average" for p in parts):
        return ""
    days = wording.level_dates.get((intent, is_compared), ())
    return wording.say("level_as_of", day=next(iter(days))) if len(days) == 1 else ""


def with_whole_row(wording: Wording, intent: Intent, when: str) -> str:
    """Adds that the figure is a whole month's, where a day within that month was asked for."""
    parts, day = _parts(wording, intent), intent.period and intent.period.end
    grain = next((part.grain for part in parts if part.timing.level and part.grain), None)
    is_closing_level = all(is_closing(wording.definitions, each) for each in intent.measures)
    if not (grain and day and is_closing_level) or intent.grain or intent.dated_by:
        return when
    start = periods.start_of(day, grain, wording.view.conventions.week_start)
    if day == periods.starting(start, grain).end or day >= wording.scope.today(intent.zone):
        return when
    return wording.say("level_whole_row", when=when, unit=wording.say(grain), day=wording.day(day))


def days_read(wording: Wording, intent: Intent, asked: Period | None) -> Period | None:
    """Returns the period, cut short if all of the figures end with an earlier snapshot."""
    read = _read_as(wording, intent, asked)
    return read if asked and isinstance(read, Period) else asked


def not_yet(wording: Wording, intent: Intent) -> str:
    """Says that there is no figure yet, if all of the measures wait for a snapshot."""
    reasons = [wording.pending.get((measure, intent.period), "") for measure in intent.measures]
    return wording.say("gap").join(reasons) if all(reasons) else ""


def _read_as(wording: Wording, intent: Intent, asked: Period | None) -> Period | str | None:
    found = {wording.read_as.get((measure, asked)) for measure in intent.measures}
    return found.pop() if len(found) == 1 else None


def sum_offers(wording: Wording, intent: Intent) -> list[str]:
    """Returns the follow-up that adds up over its dates what was only assumed to be a level."""
    levels = [part.timing.level for part in _parts(wording, intent)]
    is_assumed = bool(levels) and all(level and level.is_assumed for level in levels)
    return [wording.say("level_sum_offer")] if is_assumed else []


def _parts(wording: Wording, intent: Intent) -> list[Metric]:
    return [part for each in intent.measures for part in wording.definitions.aggregates(each)]
