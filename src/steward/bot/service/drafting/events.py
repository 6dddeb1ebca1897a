"""What happened to a row on each of its dates."""

from collections.abc import Iterator
from typing import NamedTuple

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
    for column in thing.with_role("time"):
        subject = thing.subject(column, "date")
        if column.ahead or column.name in versions or has(subject, "not_an_event"):
            continue
        known = [verb for verb, e in vocabulary().events.items() if is_one_of(subject, e.dates)]
        if known:
            yield Event(column, known[0], vocabulary().events[known[0]])
        elif subject.endswith("ed") and " " not in subject:
            yield Event(column, subject, Happening())
