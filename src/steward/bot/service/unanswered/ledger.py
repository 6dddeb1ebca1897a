"""How each unanswered question stands. Its words are only in its stored answer, and go with it."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from typing import Any, NamedTuple

import sqlalchemy as sa

from steward.agent.memory.store import memories
from steward.bot.service.tables import turns, unanswered
from steward.bot.service.turns import Turn, TurnStore
from steward.bot.service.unanswered.settling import settles

REPHRASED_WITHIN = timedelta(hours=1)  # a direct conversation is one thread for ever
_ROW = unanswered.c


class State(StrEnum):
    OPEN = "open"
    SETTLED = "settled"  # its asker went on in the thread: it is evidence, and nothing is owed
    READY = "ready"  # it can be answered now, or it is a steward's reply
    SENT = "sent"
    CLOSED = "closed"  # nothing is left to fix or to send


class Row(NamedTuple):
    answer_id: str
    person: str
    surface: str
    state: str
    created_at: datetime
    tried_at: datetime
    tried_under: str
    failures: int
    known: int
    followed_by: str | None


class Ledger:
    def __init__(self, state: sa.Engine, stored: TurnStore) -> None:
        self._state, self._turns = state, stored

    def note(self, turn: Turn, after: Turn | None) -> None:
        """Records a turn that got no answer, and the earlier ones that this turn settles."""
        if after is not None:
            for earlier in filter(None, map(self._turns.get, self._open_before(turn, after))):
                if settles(turn, earlier, is_next=earlier.answer.id == after.answer.id):
                    settled = {"state": State.SETTLED, "followed_by": turn.answer.id}
                    self.move(earlier.answer.id, State.OPEN, State.READY, **settled)
        if turn.answer.gap:
            self.add(turn, State.OPEN)

    def add(self, turn: Turn, state: State) -> None:
        now = datetime.now(UTC)
        row = {"answer_id": turn.answer.id, "person": turn.asker, "surface": turn.surface}
        row |= {"state": state, "tried_under": stamp(turn.fingerprint, self.shared_memories())}
        with self._state.begin() as connection:
            connection.execute(unanswered.insert().values(created_at=now, tried_at=now, **row))

    def rows(self, *states: State, limit: int | None = None, **equal: str) -> list[Row]:
        """Returns the newest first."""
        query = sa.select(unanswered).where(_ROW.state.in_(states)).filter_by(**equal)
        with self._state.connect() as connection:
            found = connection.execute(query.order_by(_ROW.created_at.desc()).limit(limit))
            return [Row(**row) for row in found.mappings()]

    def move(self, answer_id: str, *states: State, **values: Any) -> bool:
        """Changes a row that is in one of these states. Of several processes, one succeeds."""
        change = unanswered.update().where(_ROW.answer_id == answer_id, _ROW.state.in_(states))
        with self._state.begin() as connection:
            return bool(connection.execute(change.values(values)).rowcount)

    def put_back(self, answer_id: str, ticket: str) -> None:
        """Leaves what a delivery with this id could not send to a new one."""
        is_taken = self.rows(State.SENT, answer_id=answer_id, followed_by=ticket)
        state = State.SENT if is_taken else State.READY
        self.move(answer_id, state, state=State.READY, tried_at=datetime.now(UTC))

    def hurry(self, answer_ids: Sequence[str]) -> None:
        """Has these tried before all others, since the least recently tried go first."""
        change = unanswered.update().where(_ROW.answer_id.in_(answer_ids), _ROW.state == State.OPEN)
        with self._state.begin() as connection:
            connection.execute(change.values(tried_at=datetime.fromtimestamp(0, UTC)))

    def shared_memories(self) -> str:
        """Returns a text that changes when a memory is approved, widened or withdrawn."""
        approved = sa.select(memories.c.id, memories.c.share).where(
            memories.c.approved_by.is_not(None)
        )
        with self._state.connect() as connection:
            return repr(connection.execute(approved.order_by(memories.c.id)).all())

    def _open_before(self, turn: Turn, after: Turn) -> list[str]:
        """Returns the ids of the turn that it follows, and of the thread's recent ones, if open."""
        in_thread = sa.exists().where(
            turns.c.answer_id == _ROW.answer_id, turns.c.thread == turn.thread
        )
        is_recent = _ROW.created_at >= datetime.now(UTC) - REPHRASED_WITHIN
        query = sa.select(_ROW.answer_id).where(
            _ROW.state.in_((State.OPEN, State.READY)),
            _ROW.person == turn.asker,
            (_ROW.answer_id == after.answer.id) | (is_recent & in_thread),
        )
        with self._state.connect() as connection:
            return list(connection.scalars(query))


def stamp(fingerprint: str, shared_memories: str) -> str:
    """Returns a digest of all that a fix can change for one person."""
    return sha256(f"{fingerprint} {shared_memories}".encode()).hexdigest()[:32]
