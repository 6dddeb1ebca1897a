"""What happened to a row on each of its dates."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import Happening, has, is_one_of, vocabulary
from steward.catalog.model import Column


class Event(NamedTuple):
    column: Column
    verb: str  # such as "shipped"
    words: Happening


def dated_events(thing: Thing) -> Iterator[Event]:
    """Yields one for each date whose name says what happened on it."""
    versions = {name for each in thing.confirmed("versions") for name in each.columns}
    for column in (each for each in thing.columns if each.role == "time" or each.stored_as):
        subject = thing.subject(column, "date")
        if column.ahead or column.name in versions or has(subject, "not_an_event"):
            continue
        known = [verb for verb, e in vocabulary().events.items() if is_one_of(subject, e.dates)]
        if known == ["ended"] and thing.is_one_of("people"):
            known = ["left"]
        if known:
            yield Event(column, known[0], vocabulary().events[known[0]])
        elif subject.endswith("ed") and " " not in subject:
            yield Event(column, subject, Happening())


def punctuality(thing: Thing) -> tuple[Event, exp.Expr] | None:
    """Returns the event that has a deadline, and the condition under which it was on time."""
    dates = [c for c in thing.with_role("time") if not c.stored_as and c.kind != "text"]
    deadlines = [column for column in dates if has(thing.words(column), "deadline")]
    events = [e for e in dated_events(thing) if e.words.verb and e.column in dates]
    events = [event for event in events if event.column.name != thing.whole.time]
    if len(deadlines) != 1:
        return None
    named = [event for event in events if has(thing.words(deadlines[0]), event.words.dates)]
    events = named or [event for event in events if event.verb == "delivered"] or events
    if len(events) != 1:
        return None
    done: exp.Expr = sql.column(events[0].column.name)
    if deadlines[0].kind == "date" and events[0].column.kind != "date":
        done = exp.cast(done, "date")
    return events[0], done <= sql.column(deadlines[0].name)
