"""The anomalies task, and how a message asks for it."""

from typing import TYPE_CHECKING, Literal

from steward.agent.analyses.handler import Analysis
from steward.agent.analyses.parts import other_parts
from steward.agent.analyses.series.reading import (
    asks_why,
    parts_of_last,
    read_edit,
    read_figure,
    take_request,
)
from steward.agent.analyses.series.subject import SERIES
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.present.reading import describe_query
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.period_specs import Rolling
from steward.agent.tasks.periods import Unit
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording

if TYPE_CHECKING:
    from steward.agent.analyses.anomaly.run import Report

CUES = Cues(__file__)
STEPS: tuple[Unit, ...] = ("day", "week", "month")
LATELY = Rolling(last=30, unit="day")


class Anomalies(Task):
    """Finds when a figure was unusually high or low, with what was expected and the likely segment.

    series has one measure and no groups, and may have filters. Its period is the one to judge (by
    default the last year), and its grain the step (by default a day).
    """

    kind: Literal["anomalies"] = "anomalies"
    series: Query

    def main_query(self) -> Query:
        return self.series


def read(message: Message, last: Last) -> Anomalies | None:
    if asks_why(message):
        return None
    rest = message.copy()
    is_asked, grain = _take_question(rest)
    if not is_asked:
        return _follow_up(message, last)
    is_recent = _take_lately(rest)
    earlier = parts_of_last(last.query, SERIES)
    series = read_figure(rest, earlier)
    if grain:
        _check_unsaid(message, series, earlier, "grain", grain)
        series = series.model_copy(update={"grain": grain})
    if is_recent:
        _check_unsaid(message, series, earlier, "period", LATELY)
        series = series.model_copy(update={"period": LATELY})
    return Anomalies(series=series)


def _take_question(message: Message) -> tuple[bool, Unit | None]:
    """Takes out the words that ask. Returns whether there were any, and the step that they name."""
    grain = next((unit for unit in STEPS if take_request(message, CUES[f"unusual_{unit}"])), None)
    if not grain:
        grain = next((unit for unit in STEPS if message.take(CUES[f"which_{unit}"])), None)
        if not (take_request(message, CUES["anomalies"]) or _take_is_unusual(message)):
            return False, None
    message.take(CUES["opening"], "start")
    return True, grain


def _take_is_unusual(message: Message) -> bool:
    """Takes the verb and the adjective out of "was revenue unusual" or "revenue looks odd"."""
    adjective = message.find(CUES["unusual"])
    if adjective is None:
        return False
    earlier = message.part(end=adjective.start)
    verb = earlier.find(CUES["is"], "start") or earlier.find(CUES["looks"], "end")
    if not (verb and take_request(message, CUES["unusual"])):
        return False
    message.remove(verb.start, verb.end)
    message.take(CUES["do"], "start")
    return True


def _take_lately(message: Message) -> bool:
    """Takes out "lately", unless the word opens a period, as 最近 does in 最近30天."""
    cue = message.find(CUES["lately"])
    if cue is None or any(date.start == cue.start for date in message.tokens().of_kind("date")):
        return False
    message.remove(cue.start, cue.end)
    return True


def _check_unsaid(
    message: Message, series: Query, earlier: Query | None, part: str, value: object
) -> None:
    """Stops where a cue would replace a step or a period that the same message names."""
    if getattr(series, part) not in (None, value, getattr(earlier, part, None)):
        raise NotUnderstood(message.wording.say("too_much_at_once"))


def _follow_up(message: Message, last: Last) -> Anomalies | None:
    """Reads "only web" or "by week". "By region" is left to be answered as a plain query."""
    if not isinstance(last.subject, Anomalies):
        return None
    series = read_edit(message, last.subject.series)
    return Anomalies(series=series) if series and not other_parts(series, SERIES) else None


def describe(task: Anomalies, wording: Wording) -> str:
    return wording.say("anomaly_reading", series=describe_query(task.series, wording))


# The other two steps need NumPy, which is too slow to load for every question.
def run(task: Anomalies, queries: Queries) -> "Report":
    from steward.agent.analyses.anomaly.run import run_anomalies

    return run_anomalies(task, queries)


def present(report: "Report", wording: Wording) -> Answer:
    from steward.agent.analyses.anomaly.present import present_anomalies

    return present_anomalies(report, wording)


ANOMALIES = Analysis(Anomalies, read, describe, run, present)
