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
from steward.catalog.tables import facts
from steward.policy.access import Access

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


class Stamp(NamedTuple):
    """All that can change how one person's question fares."""

    rights: str = ""  # a digest of their access and of the shared memories
    version: int = 0  # of the catalog
    faults: str = ""  # a digest of what has drifted
    data: str = ""  # a digest of when an ingest last found anything new, which may make no version

    def __str__(self) -> str:
        return " ".join(map(str, self))

    @classmethod
    def of(cls, row: Row) -> "Stamp":
        match row.tried_under.split():
            case rights, version, faults, data:
                return cls(rights, int(version), faults, data)
        return cls()


class Ledger:
    def __init__(self, state: sa.Engine, stored: TurnStore) -> None:
        self._state, self._turns = state, stored

    def note(self, turn: Turn, after: Turn | None, access: Access | None) -> None:
        """Records a turn that got no answer, and the earlier ones that this turn settles."""
        if after is not None:
            for earlier in filter(None, map(self._turns.get, self._open_before(turn, after))):
                if settles(turn, earlier, is_next=earlier.answer.id == after.answer.id):
                    settled = {"state": State.SETTLED, "followed_by": turn.answer.id}
                    self.move(earlier.answer.id, State.OPEN, State.READY, **settled)
        if turn.answer.gap:
            self.add(turn, State.OPEN, str(self.stamp(access)) if access else "")

    def add(self, turn: Turn, state: State, under: str = "") -> None:
        now = datetime.now(UTC)
        row = {"answer_id": turn.answer.id, "person": turn.asker, "surface": turn.surface}
        row |= {"state": state, "tried_under": under}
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

    def stamp(self, access: Access) -> Stamp:
        # It changes when a memory is approved, widened or withdrawn.
        approved = sa.select(memories.c.id, memories.c.share).where(
            memories.c.approved_by.is_not(None)
        )
        broken = sa.select(facts.c.name).filter_by(kind="broken").order_by(facts.c.name)
        with self._state.connect() as connection:
            shared = connection.execute(approved.order_by(memories.c.id)).all()
            faults = connection.scalars(broken).all()
            found = connection.scalar(sa.select(sa.func.max(facts.c.found_at)))
        rights = _digest(access.grants_digest, shared)
        return Stamp(rights, access.catalog.version, _digest(faults), _digest(found))

    def restamp(self, rows: Sequence[Row]) -> None:
        """Stores each row's `tried_under`, with no try."""
        change = unanswered.update().where(_ROW.answer_id == sa.bindparam("id"))
        values = [{"id": row.answer_id, "tried_under": row.tried_under} for row in rows]
        if values:
            with self._state.begin() as connection:
                connection.execute(change, values)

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


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
