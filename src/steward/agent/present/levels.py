"""What an answer says of levels: the date that they stand at, and the sum that it did not take."""

from steward.agent.tasks.intent import Intent
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric


def as_of(wording: Wording, intent: Intent, *, is_compared: bool = False) -> str:
    """Returns "as of" a date, if all of the intent's figures stand at that one. Else nothing."""
    parts = _parts(wording, intent)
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


def sum_offers(wording: Wording, intent: Intent) -> list[str]:
    """Returns the follow-up that adds up over its dates what was only assumed to be a level."""
    levels = [part.timing.level for part in _parts(wording, intent)]
    is_assumed = bool(levels) and all(level and level.is_assumed for level in levels)
    return [wording.say("level_sum_offer")] if is_assumed else []


def _parts(wording: Wording, intent: Intent) -> list[Metric]:
    return [part for each in intent.measures for part in wording.definitions.aggregates(each)]
