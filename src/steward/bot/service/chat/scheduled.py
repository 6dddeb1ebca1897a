"""Digests and alerts in chat. One that is due becomes a stored event, like a question."""

from dataclasses import replace
from datetime import UTC, date, datetime

from steward.agent.saved.schedule.store import SavedSchedule
from steward.bot.service.chat.delivery import deliver
from steward.bot.service.chat.events import Action, Event, Origin
from steward.bot.service.chat.exchange import Exchange, Parts
from steward.bot.service.chat.platform import PlatformError
from steward.bot.service.schedules import Schedules, has_news

CHECK_SECONDS = 15


def queue_due(parts: Parts) -> list[Event]:
    """Every process may do this at once: the event's key is the same, so one is stored."""
    project, now = parts.conversations.project, datetime.now(UTC)
    if project.policies.pause.current():  # they stay due
        return []
    store, events = project.analyst.stores.schedules, []
    for saved in store.due(now, list(parts.platforms)):
        events.append(queue(parts, saved, saved.due_at))
        store.advance(saved, now)  # afterwards, so that a crash loses no run
    return events


def queue(parts: Parts, saved: SavedSchedule, due: datetime, today: date | None = None) -> Event:
    origin = Origin.model_validate_json(saved.spec.origin)
    route = {key: value for key, value in origin.place.route.items() if key != "thread"}
    event = Event(
        key=f"schedule:{saved.id}:{due.isoformat()}",
        action=Action.SCHEDULED,
        user=origin.user,
        place=origin.place.model_copy(update={"thread": "", "route": route}),
        ref=f"{saved.id}:{today or ''}",
    )
    parts.inbox.add([event])
    return event


def fire(exchange: Exchange) -> None:
    schedules, turns = Schedules(exchange.conversations), exchange.turns
    number, _, today = exchange.event.ref.partition(":")
    saved = schedules.store.get(int(number))
    if saved is None:  # stopped while it waited
        return
    exchange.language = saved.spec.language
    if has_left(exchange, saved.owner):
        schedules.stop_for_leaver(saved)
        return
    if not saved.spec.channel:
        _move_to_private(exchange)
    turn = turns.get(exchange.job.ticket)
    if turn is None or not exchange.conversations.is_current(turn):
        turns.discard(exchange.job.ticket)
        day = date.fromisoformat(today) if today else None
        turn = schedules.run(saved, replace(exchange.question(""), today=day, progress=None))
    if not exchange.parts.inbox.holds(exchange.job):
        return
    if has_news(turn.answer):
        deliver(exchange, turn)
    schedules.settle(saved, turn.answer)


def _move_to_private(exchange: Exchange) -> None:
    exchange.event = exchange.event.model_copy(update={"place": exchange.private_place})


def has_left(exchange: Exchange, owner: str) -> bool:
    """The account must also still be the owner's, since it gets what a channel may not."""
    if exchange.conversations.access(owner) is None:
        return True
    try:
        _ = exchange.identity
    except PlatformError as error:  # Teams knows a person only in a conversation that they are in
        if error.transient:
            raise
        _move_to_private(exchange)
    person = exchange.conversations.person(owner)
    return exchange.identity.left or exchange.identity.outsider or exchange.person != person
