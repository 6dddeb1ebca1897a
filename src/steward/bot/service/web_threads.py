"""Conversations in the console, each of which only its own person reads."""

import hashlib
import secrets
from datetime import UTC, date, datetime

from steward.agent.saved.schedule.store import SavedSchedule
from steward.agent.tasks.answer import Answer, Question
from steward.audit.entry import Entry
from steward.bot.service.conversations import Conversations
from steward.bot.service.schedules import Schedules, has_news
from steward.bot.service.turns import Turn

SURFACE = "console"
ID_DIGITS = 12


def new_thread() -> str:
    return secrets.token_hex(ID_DIGITS // 2)


def thread_key(person: str, thread: str) -> str:
    """One person's keys sort together, so that listing them reads nobody else's."""
    return f"{SURFACE}:{hashlib.sha256(person.encode()).hexdigest()[:16]}{thread}"


def thread_of(turn: Turn) -> str:
    return (turn.thread or "")[-ID_DIGITS:]


def openings(conversations: Conversations, person: str, limit: int) -> list[Turn]:
    first, last = (thread_key(person, digit * ID_DIGITS) for digit in "0f")
    return conversations.turns.openings(person, first, last, limit)


def handover(kind: str, form: str, person: str, answer: Answer, operator: str = "") -> Entry:
    """The record of a delivery or an export, to be written before it happens."""
    return Entry(
        kind,
        person,
        surface=SURFACE,
        operator=operator,
        answer_id=answer.id,
        reads=answer.sources,
        row_count=len(answer.table.rows) if answer.table and form in ("csv", "xlsx") else None,
        delivered_to=f"{SURFACE}:{person}",
        details={"form": form},
    )


def deliver_due(
    conversations: Conversations, chosen: SavedSchedule | None = None, today: date | None = None
) -> None:
    """Sends the chosen digest or alert, or else those that are due, each to its own thread."""
    if conversations.project.policies.pause.current():
        return
    schedules, now = Schedules(conversations), datetime.now(UTC)
    for saved in [chosen] if chosen else schedules.store.due(now, [SURFACE]):
        conversations.refresh()
        if conversations.access(saved.owner) is None:
            schedules.stop_for_leaver(saved)
        elif chosen or schedules.store.advance(saved, now):
            turn = schedules.run(saved, Question("", saved.owner, SURFACE, today=today))
            if has_news(turn.answer):
                record = handover("delivery", "private", turn.asker, turn.answer)
                conversations.project.audit.append(record)
                conversations.turns.continue_in(turn, saved.spec.origin)
            schedules.settle(saved, turn.answer)
