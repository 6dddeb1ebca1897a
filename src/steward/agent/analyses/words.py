"""What every analysis asks of the words that its cues leave in a message."""

from steward.agent.parse.message import Message
from steward.agent.tasks.asking import AskBack, NotUnderstood


def is_blank(message: Message, *also: str) -> bool:
    """Whether only courtesy words are left, and the comma or "and" that stood by a cue.

    `also` names more classes of words that do not count.
    """
    rest = message.copy()
    for word in message.tokens().words("and", *also):
        rest.remove(word.start, word.end)
    return rest.is_spent


def is_query(message: Message) -> bool:
    """Whether the words read as a plain query, if need be after a choice."""
    try:
        message.query()
    except AskBack as stop:
        return not isinstance(stop, NotUnderstood)
    return True


def unplaced(message: Message, text: str) -> NotUnderstood:
    """Returns the error for words that set nothing where they stand."""
    wording = message.wording
    return NotUnderstood(wording.say("not_placed", words=wording.say("quoted", text=text)))
