"""The drivers task, and how a message asks for it."""

from typing import TYPE_CHECKING, Annotated, Literal

import pydantic

from steward.agent.analyses.handler import Analysis
from steward.agent.analyses.outcomes.outcome import measures_named, outcome_of
from steward.agent.analyses.parts import FIGURE, other_parts
from steward.agent.analyses.series.reading import (
    names_nothing,
    parts_of_last,
    read_edit,
    read_figure,
    take_lead,
    take_request,
)
from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import best
from steward.agent.parse.message import Message
from steward.agent.present.reading import describe_query
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording

if TYPE_CHECKING:
    from steward.agent.analyses.drivers.run import Report

CUES = Cues(__file__)
MOST_SUSPECTS = 8
Suspect = Field | Measure


class Drivers(Task):
    """Finds what a figure is associated with in general. It does not explain a change over time.

    target has one measure, and may have filters and a period. For a yes-or-no column, take its
    avg. suspects each get a verdict: either fields of the target's rows, or other measures, which
    are set against it day by day.
    """

    kind: Literal["drivers"] = "drivers"
    target: Query
    suspects: Annotated[tuple[Suspect, ...], pydantic.Field(max_length=MOST_SUSPECTS)] = ()

    def main_query(self) -> Query:
        return self.target


def read(message: Message, last: Last) -> Drivers | None:
    earlier = parts_of_last(last.query, FIGURE)
    if figure := _after_question(message.copy()):
        return Drivers(target=_read_target(figure, earlier))
    if sides := _two_sides(message):
        suspects, figure = sides
        target = _read_target(figure, earlier)
        return Drivers(target=target, suspects=_read_suspects(suspects, target))
    return _follow_up(message, last.subject) if isinstance(last.subject, Drivers) else None


def _after_question(message: Message) -> Message | None:
    """Returns the rest of "what drives …" or "drivers of …", or None for any other message."""
    if take_request(message, CUES["drivers_of"]) or take_request(message, CUES["drivers"], "end"):
        return message
    if message.take(CUES["factors"], "end"):
        return message if message.take(CUES["drives"], "start") else None
    what = message.find(CUES["what"])
    if what is None:
        return None
    after = message.part(what.end)
    most = after.take(CUES["most"], "start")
    verb = after.take(CUES["drives"], "start")
    if verb is None:
        return None
    message.remove(what.start, what.end)
    for cue in (verb, most or after.find(CUES["most"], "end")):
        if cue:
            message.remove(cue.start, cue.end)
    return message


def _two_sides(message: Message) -> tuple[Message, Message] | None:
    """Returns the suspects and the figure in "does … affect …" and the like."""
    if len(sides := message.split(CUES["affect_alone"])) == 2:
        return sides[0], sides[1]
    for link in ("affect", "effect", "link", "depend"):
        rest = message.copy()
        if link in ("affect", "depend"):
            is_framed = rest.take(CUES[f"{link}_before"], "start")
        else:
            is_framed = rest.take(CUES[f"{link}_before"]) or rest.take(CUES[f"{link}_after"], "end")
        if is_framed and (cue := rest.find(CUES[link])):
            first, second = rest.part(end=cue.start), rest.part(cue.end)
            return (second, first) if link == "depend" else (first, second)
    return None


def _follow_up(message: Message, before: Drivers) -> Drivers | None:
    """Reads "only web" or "and profit?". "By region" is left to be answered as a plain query."""
    rest = message.copy()
    if take_lead(rest) and (column := _take_column(rest)) and names_nothing(rest):
        target = before.target.model_copy(update={"measures": (column,)})
    elif edited := read_edit(message, before.target):
        target = edited
    else:
        return None
    if other_parts(target, FIGURE):
        return None
    return Drivers(target=target, suspects=before.suspects)


def _read_target(message: Message, earlier: Query | None) -> Query:
    column = _take_column(message)
    if column is None:
        return read_figure(message, earlier)
    target = read_figure(message, Query(measures=(column,)))
    if target.measures != (column,):
        raise NotUnderstood(message.wording.say("too_much_at_once"))
    return target


def _take_column(message: Message) -> Measure | None:
    """Takes out a column that is named as the figure, with no word such as "total".

    A query would take a yes-or-no column as a filter, and ask how to add up a score.
    """
    tokens, wording = message.tokens(), message.wording
    names = tokens.of_kind("name")
    if not names:
        return None
    token = names[-1] if "的" in message.written() else names[0]
    before = tokens.before(token, "article")
    if before.has("sum", "avg", "count", "median", "min", "max", "not", "only", "with", "by"):
        return None
    measures = measures_named(message.parser, token)
    options = {wording.field(each.of, in_full=True): each for each in measures if each.of}
    if not options or len(options) < len(measures):
        return None
    message.remove(token.start, token.end)
    return wording.choices.pick("driven", wording.say("which", text=token.text), options)


def _read_suspects(message: Message, target: Query) -> tuple[Suspect, ...]:
    """Reads a list of names as fields where the target has a figure for each row, else measures."""
    wording, meanings = message.wording, message.parser.meanings
    if not target.measures:
        raise NotUnderstood(wording.say("figures_only"))
    tokens = message.tokens()
    for token in (*tokens.of_kind("name"), *tokens.words("and", "or")):
        message.remove(token.start, token.end)
    message.finish()

    home = wording.definitions.tables(target.measures[0])[0]
    by_row = outcome_of(wording, target.measures[0]).has_row_figure
    suspects: list[Suspect] = []
    for token in tokens.of_kind("name"):
        reached = [
            hit for hit in meanings.fields(token) if wording.definitions.reaches(home, hit[1])
        ]
        measures = measures_named(message.parser, token)
        measures = measures or [Measure(rows_of=table) for table in meanings.tables(token)]
        if by_row and reached and not meanings.names_table(token):
            suspects += best(reached)
        elif measures and (meanings.metrics(token) or len(measures) == 1):
            suspects += measures
        else:
            raise NotUnderstood(wording.say("drivers_cannot_relate", text=token.text))
    if not 0 < len(suspects) <= MOST_SUSPECTS:
        raise NotUnderstood(wording.say("drivers_which_suspect", limit=MOST_SUSPECTS))
    return tuple(suspects)


def describe(task: Drivers, wording: Wording) -> str:
    target = describe_query(task.target, wording)
    if not task.suspects:
        return wording.say("drivers_reading", target=target)
    suspects = wording.listed(
        wording.field(each) if isinstance(each, Field) else wording.measure(each)
        for each in task.suspects
    )
    return wording.say("drivers_reading_suspects", target=target, suspects=suspects)


# The other two steps need NumPy, which is too slow to load for every question.
def run(task: Drivers, queries: Queries) -> "Report":
    from steward.agent.analyses.drivers.run import run_drivers

    return run_drivers(task, queries)


def present(report: "Report", wording: Wording) -> Answer:
    from steward.agent.analyses.drivers.present import present_drivers

    return present_drivers(report, wording)


DRIVERS = Analysis(Drivers, read, describe, run, present)
