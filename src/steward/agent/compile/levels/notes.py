"""Says which date a level's figures stand at."""

from collections.abc import Sequence
from datetime import date

from steward.agent.compile.levels.request import LevelRequest
from steward.agent.tasks import periods


def note_dates(request: LevelRequest, days: Sequence[date]) -> None:
    """`days` are in order: the dates that were read, or the first and last of them."""
    if not days or (request.is_compared and request.series):
        return
    take, first, last = (
        request.level.take,
        named_day(request, days[0]),
        named_day(request, days[-1]),
    )
    if take == "average":
        request.note("level_average", first=first, last=last)
    elif request.series or days[1:]:
        request.note(f"level_each_{take}", day=last)
    else:
        request.note("level_compared_at" if request.is_compared else "level_at", day=last)
        request.compilation.wording.level_dates[request.intent, request.is_compared].add(last)
    if take == "first" and request.row_grain:
        request.note("level_first_row", unit=request.compilation.wording.say(request.row_grain))
    is_looked_up = not (request.level.active or request.level.carries)
    if is_looked_up and not request.compilation.wording.access.sees_all_rows(request.rows.table):
        request.note("level_own_dates")


def named_day(request: LevelRequest, day: date) -> str:
    """Returns the day in words, or the month or other period that its rows stand for."""
    wording, grain = request.compilation.wording, request.row_grain
    if grain is None:
        return wording.day(day)
    return wording.period(periods.starting(request.start_of_row(day), grain))
