"""Keeps memories in the state database. Each change is audited in the same transaction."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256

import sqlalchemy as sa

from steward.agent.memory.lessons import Lesson, Memory
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.errors import ConfigError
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
    sa.Column("share", sa.Integer, nullable=False, server_default="100"),
    sa.Index("memories_owner", "owner", "kind"),
    sqlite_autoincrement=True,  # the audit log refers to ids, so none is used twice
)
_MEMORY = memories.c
_FOR_PERSON = (
    sa.select(memories)
    .where(
        (_MEMORY.owner == sa.bindparam("person"))
        | _MEMORY.approved_by.is_not(None)
        | _MEMORY.id.in_(sa.bindparam("trial", expanding=True))
    )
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

    def approve(self, memory_id: int, actor: Entry, share: int = 100) -> bool:
        return self._reach(memory_id, actor, "approve", actor.subject, share)

    def propose(self, memory_id: int, actor: Entry) -> bool:
        """Marks one of the actor's personal memories as meant for everyone."""
        own = {"id": memory_id, "owner": actor.subject, "approved_by": None}
        with self._state.begin() as connection:
            row = connection.execute(sa.select(memories).filter_by(**own)).first()
            if row is None:
                return False
            lesson = Lesson.model_validate_json(row.lesson).model_copy(update={"proposed": True})
            change = memories.update().filter_by(**own).values(lesson=lesson.model_dump_json())
            connection.execute(change)
            self._record(connection, actor, "propose", memory_id, row.text)
        return True

    def withdraw(self, memory_id: int, actor: Entry) -> bool:
        """It becomes its owner's alone again."""
        return self._reach(memory_id, actor, "withdraw", None, 100)

    def _reach(self, memory_id: int, actor: Entry, action: str, by: str | None, share: int) -> bool:
        change = memories.update().filter_by(id=memory_id).values(approved_by=by, share=share)
        with self._state.begin() as connection:
            if text := connection.scalar(change.returning(_MEMORY.text)):
                self._record(connection, actor, action, memory_id, text, share=share)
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

    def get(self, memory_id: int) -> Memory:
        if found := self._read(sa.select(memories).filter_by(id=memory_id)):
            return found[0]
        raise unknown_memory(memory_id)

    def every(self, owner: str | None = None) -> list[Memory]:
        query = sa.select(memories).order_by(_MEMORY.id)
        return self._read(query if owner is None else query.filter_by(owner=owner))

    def on_topic(self, owner: str, kind: str, topic: str) -> list[Memory]:
        """Returns the memories that adding one on this topic would replace."""
        own = {"owner": owner, "kind": kind, "topic": topic, "approved_by": None}
        return self._read(sa.select(memories).filter_by(**own))

    def proposed(self) -> list[Memory]:
        """The rules that were read from documents, and wait for approval."""
        waiting = sa.select(memories).filter_by(kind="rule", approved_by=None).order_by(_MEMORY.id)
        return self._read(waiting.where(_MEMORY.owner.startswith("document:")))

    def for_person(
        self, person: str, *kinds: str, trial: Sequence[int] | None = None
    ) -> list[Memory]:
        """Shared ones first, so that the person's own come last and win. See `Question.trial`."""
        found = self._read(_FOR_PERSON, person=person, kinds=kinds, trial=list(trial or ()))
        if trial is not None:
            return [memory for memory in found if memory.approved_by or memory.id in trial]
        found = [m for m in found if m.owner == person or _place(person, m.id) < m.share]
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
                    r.share,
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


def unknown_memory(memory_id: int) -> ConfigError:
    return ConfigError(f"There is no such memory: {memory_id}. See `steward memory list`.")


def _place(person: str, memory_id: int) -> int:
    """From 0 to 99, fixed, so that a wider share keeps everyone who was in the narrower one."""
    return int(sha256(f"{memory_id} {person}".encode()).hexdigest(), 16) % 100
