"""Keeps memories in the state database. Each change is audited in the same transaction."""

from dataclasses import replace
from datetime import UTC, datetime

import sqlalchemy as sa

from steward.agent.memory.lessons import Lesson, Memory
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.state import UtcTime, metadata

memories = sa.Table(
    "memories",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),  # a newer lesson on it replaces the owner's older
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("lesson", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("approved_by", sa.Text),
    sa.Index("memories_owner", "owner", "kind"),
    sqlite_autoincrement=True,  # the audit log refers to ids, so none is used twice
)
_MEMORY = memories.c
_FOR_PERSON = (
    sa.select(memories)
    .where((_MEMORY.owner == sa.bindparam("person")) | _MEMORY.approved_by.is_not(None))
    .where(_MEMORY.kind.in_(sa.bindparam("kinds", expanding=True)))
    .order_by(_MEMORY.id)
)


class MemoryStore:
    def __init__(self, state: sa.Engine, audit: AuditLog) -> None:
        self._state, self._audit = state, audit

    def add(self, lesson: Lesson, topic: str, text: str, actor: Entry) -> int:
        """`actor` is the audit entry that says who did it, and where."""
        identity = {"owner": actor.subject, "kind": lesson.kind, "topic": topic}
        row = {"text": text, "lesson": lesson.model_dump_json(), "created_at": datetime.now(UTC)}
        with self._state.begin() as connection:
            older = memories.delete().filter_by(**identity, approved_by=None)
            replaced = connection.scalars(older.returning(_MEMORY.id)).all()
            added = memories.insert().values(identity | row).returning(_MEMORY.id)
            memory_id: int = connection.execute(added).scalar_one()
            self._record(connection, actor, "add", memory_id, text, replaced=replaced)
        return memory_id

    def approve(self, memory_id: int, actor: Entry) -> bool:
        change = memories.update().filter_by(id=memory_id).values(approved_by=actor.subject)
        with self._state.begin() as connection:
            if text := connection.scalar(change.returning(_MEMORY.text)):
                self._record(connection, actor, "approve", memory_id, text)
        return bool(text)

    def forget(self, memory_id: int, actor: Entry, owner: str | None = None) -> bool:
        """With `owner`, only a memory of theirs that is not shared."""
        removal = memories.delete().filter_by(id=memory_id)
        if owner is not None:
            removal = removal.filter_by(owner=owner, approved_by=None)
        with self._state.begin() as connection:
            if text := connection.scalar(removal.returning(_MEMORY.text)):
                self._record(connection, actor, "forget", memory_id, text)
        return bool(text)

    def every(self, owner: str | None = None) -> list[Memory]:
        query = sa.select(memories).order_by(_MEMORY.id)
        return self._read(query if owner is None else query.filter_by(owner=owner))

    def for_person(self, person: str, *kinds: str) -> list[Memory]:
        """Shared ones first, so that the person's own come last and win."""
        found = self._read(_FOR_PERSON, person=person, kinds=kinds)
        return sorted(found, key=lambda memory: memory.owner == person)

    def _read(self, query: sa.Executable, **parameters: object) -> list[Memory]:
        with self._state.connect() as connection:
            return [
                Memory(
                    r.id,
                    r.text,
                    r.owner,
                    Lesson.model_validate_json(r.lesson),
                    r.created_at,
                    r.approved_by,
                )
                for r in connection.execute(query, parameters)
            ]

    def _record(
        self,
        connection: sa.Connection,
        actor: Entry,
        action: str,
        memory_id: int,
        text: str,
        **more: object,
    ) -> None:
        details = {"action": action, "memory": memory_id, **more}
        self._audit.append(
            replace(actor, kind="memory_change", details=details, note=text), connection
        )
