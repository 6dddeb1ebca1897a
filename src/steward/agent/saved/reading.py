"""What the readers of dashboards, digests and alerts share."""

from collections.abc import Collection
from contextlib import suppress
from typing import TypeVar

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.message import Cue, Message, Place
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.periods import Period
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task
from steward.catalog.words import fold

CUES = Cues(__file__)
T = TypeVar("T", bound=Task)


def is_only(message: Message, phrases: Collection[Phrase], after: Collection[Phrase] = ()) -> bool:
    """Whether the message is one of these phrases, perhaps after one of those, and no more."""
    rest = message.copy()
    if not rest.take(phrases):
        return False
    rest.take(after, "start")
    return rest.is_spent


def is_this(message: Message) -> bool:
    """Whether the message only points at the answer before."""
    return is_only(message, CUES["this"])


def find_even_if_named(
    message: Message, phrases: Collection[Phrase], at: Place = "anywhere"
) -> Cue | None:
    """Like `Message.find`, but also where the catalog has something of that name."""
    text = fold(message.text)
    if not any(all(atom in text for atom in phrase) for phrase in phrases):
        return None
    if cue := message.find(phrases, at):
        return cue
    for token in message.tokens().of_kind("name", "value"):
        outside = message.part(end=token.start) if at == "start" else message.part(token.end)
        is_placed = at == "anywhere" or outside.is_spent
        if is_placed and tuple(ATOM.findall(fold(token.text))) in phrases:
            return Cue(token.start, token.end, token.text)
    return None


def take_opening(message: Message, phrases: Collection[Phrase]) -> Cue | None:
    """Takes out the phrase that opens the message, with any courtesy words before it.

    It is taken even where the data has that word, as a status may be "open" or "new". So use it
    only where another word, such as "dashboard", has shown what the message is about.
    """
    if cue := find_even_if_named(message, phrases, "start"):
        message.remove(0, cue.end)
    return cue


def with_all_time(message: Message, task: T) -> T:
    """Keeps the message's "all time" in its query. In saved work, no period means a default one."""
    if isinstance(task, Query) and task.period is None:
        dates = (message.part(each.start, each.end) for each in message.tokens().of_kind("date"))
        with suppress(AskBack):  # a date that means nothing alone, such as "week over week"
            if any(date.take_period() == Period() for date in dates):
                return task.model_copy(update={"period": Period()})
    return task
