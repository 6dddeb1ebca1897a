"""Late answers and stewards' replies in chat. One that is owed becomes a stored event."""

from dataclasses import replace

from steward.bot.service.chat.delivery import deliver
from steward.bot.service.chat.events import Action, Event, Origin
from steward.bot.service.chat.exchange import Exchange, Parts
from steward.bot.service.chat.scheduled import has_left
from steward.bot.service.unanswered.late import deliver_in_console, take_owed
from steward.bot.service.unanswered.ledger import State
from steward.bot.service.unanswered.retrying import retry_changed


def send_owed(parts: Parts) -> None:
    """Every process may do this at once: the event's key is the same, so one is stored."""
    conversations = parts.conversations
    retry_changed(conversations)
    deliver_in_console(conversations)
    if conversations.project.policies.pause.current():
        return
    for row in conversations.unanswered.rows(State.READY):
        if row.surface in parts.platforms and (about := conversations.turns.get(row.answer_id)):
            origin = Origin.model_validate_json(about.origin)
            key = f"late:{row.answer_id}:{row.tried_at.isoformat()}"
            user, place = origin.user, origin.place
            event = Event(key=key, action=Action.LATE, user=user, place=place, ref=row.answer_id)
            parts.inbox.add([event])


def send(exchange: Exchange) -> None:
    conversations, answer_id = exchange.conversations, exchange.event.ref
    about = exchange.turns.get(answer_id)
    if about is None:  # erased, or past its time
        return
    exchange.language = about.answer.language
    if has_left(exchange, about.asker):
        conversations.unanswered.move(answer_id, State.READY, state=State.CLOSED)
        return
    turn = take_owed(conversations, answer_id, replace(exchange.question(""), progress=None))
    if turn and exchange.parts.inbox.holds(exchange.job):
        deliver(exchange, turn)
