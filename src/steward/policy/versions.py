"""Writes and reads the policy's rows in the state database."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from steward.core.errors import ConfigError
from steward.policy import tables
from steward.policy.definitions import HELD, PERSON, READER, Key, policy_entries
from steward.policy.documents.tables import readers
from steward.policy.file import PolicyFile, Role
from steward.policy.stand_ins.store import read_held

_ENTRY, _VERSION = tables.entries.c, tables.versions.c
_HEAD = sa.select(tables.head)
_AT_KEY = (_ENTRY.kind == sa.bindparam("at_kind")) & (_ENTRY.key == sa.bindparam("at_key"))
_BODY = sa.select(_ENTRY.body).where(_AT_KEY)


class Head(NamedTuple):
    revision: int
    version: int
    digest: str
    file_digest: str


@dataclass(frozen=True)
class Version:
    version: int
    created_at: datetime
    author: str
    reason: str
    source: str


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_head(connection: sa.Connection) -> Head:
    return Head(*connection.execute(_HEAD).one())


def read_entry(connection: sa.Connection, key: Key) -> str | None:
    if re.search("[\0\ud800-\udfff]", key[1]):  # no such key is stored, or can be sent
        return None
    if key == HELD:
        return read_held(connection)
    if key[0] == READER:
        listed = sa.select(readers.c.document).filter_by(reader=key[1])
        return json.dumps(list(connection.scalars(listed)))
    body: str | None = connection.scalar(_BODY, {"at_kind": key[0], "at_key": key[1]})
    return body


def read_entries(connection: sa.Connection, *, people: bool) -> dict[Key, str]:
    """All of the directory's entries, or all of the policy's."""
    chosen = _ENTRY.kind == PERSON if people else _ENTRY.kind != PERSON
    rows = connection.execute(sa.select(tables.entries).where(chosen))
    return {(kind, key): body for kind, key, body in rows}


def read_roles(connection: sa.Connection) -> dict[str, Role]:
    rows = connection.execute(sa.select(_ENTRY.key, _ENTRY.body).filter_by(kind="role"))
    return {name: Role.model_validate_json(body) for name, body in rows}


def replace_entries(
    connection: sa.Connection, entries: Iterable[tuple[Key, str]], *, people: bool
) -> None:
    old, new = read_entries(connection, people=people), dict(entries)
    stale = [key for key, body in old.items() if new.get(key) != body]
    fresh = [key for key, body in new.items() if old.get(key) != body]
    if stale:
        keys = [{"at_kind": kind, "at_key": key} for kind, key in stale]
        connection.execute(tables.entries.delete().where(_AT_KEY), keys)
    if fresh:
        rows = [{"kind": kind, "key": key, "body": new[kind, key]} for kind, key in fresh]
        connection.execute(tables.entries.insert(), rows)
    move_revision(connection)


def move_revision(connection: sa.Connection) -> None:
    """Every process then resolves access afresh."""
    connection.execute(tables.head.update().values(revision=tables.head.c.revision + 1))


def add_version(
    connection: sa.Connection, policy: PolicyFile, text: str, source: str, author: str, reason: str
) -> int:
    version = read_head(connection).version + 1
    row = {"author": author, "reason": reason, "source": source, "text": text}
    connection.execute(
        tables.versions.insert(), {"version": version, "created_at": datetime.now(UTC), **row}
    )
    replace_entries(connection, policy_entries(policy), people=False)
    connection.execute(tables.head.update().values(version=version, digest=digest_of(text)))
    return version


def mark_file_in_step(connection: sa.Connection, digest: str) -> None:
    connection.execute(tables.head.update().values(file_digest=digest))


def read_history(connection: sa.Connection) -> list[Version]:
    columns = (column for column in _VERSION if column.name != "text")
    return [Version(*row) for row in connection.execute(sa.select(*columns).order_by("version"))]


def has_text(connection: sa.Connection, text: str) -> bool:
    """Whether some version has exactly this text."""
    return bool(connection.scalar(sa.select(sa.exists().where(_VERSION.text == text))))


def read_since_import(connection: sa.Connection, file_author: str, limit: int) -> list[str]:
    """The active text and those before it, back to the last that did not come from a file edit."""
    query = sa.select(_VERSION.text).order_by(_VERSION.version.desc()).limit(limit)
    imported = sa.select(sa.func.max(_VERSION.version)).where(_VERSION.author != file_author)
    query = query.where(_VERSION.version >= (connection.scalar(imported) or 0))
    return list(connection.scalars(query))


def read_version(connection: sa.Connection, version: int | None) -> str:
    """The text of a version, or of the active one."""
    active = read_head(connection).version
    if not active:
        raise ConfigError("There is no policy yet. Run `steward policy import FILE`.")
    wanted = active if version is None else version
    if not 1 <= wanted <= active:
        raise ConfigError(f"The policy has no version {wanted}. See `steward policy history`.")
    return str(connection.scalar(sa.select(_VERSION.text).where(_VERSION.version == wanted)))
