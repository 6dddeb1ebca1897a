"""What hides data and is in no catalog or policy file, so that a recovery does not forget it.

That is every PII tag ever given, the holds on stand-ins, and the outlines by which ingest knows a
copy. An embedded project keeps them in files beside its state. They hold names, and no values.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from pydantic import BaseModel

from steward.catalog import folder as catalog_files
from steward.catalog.entries import PiiType
from steward.catalog.model import ColumnRef
from steward.catalog.revision import Revision, past_tags
from steward.catalog.tables import facts, pii_tags
from steward.core.documents import replace_file
from steward.core.errors import ConfigError, StewardError
from steward.core.state import exclusive
from steward.policy import versions
from steward.policy.file import parse_policy
from steward.policy.resolver import utc_now
from steward.policy.stand_ins.holds import combined_holds, with_first_holds
from steward.policy.stand_ins.model import StandIn
from steward.policy.stand_ins.store import read_stand_ins, write_stand_in
from steward.policy.tables import stand_ins

FOLDER = "protections"  # in the private folder

_PARTS = {pii_tags.name: "tags", stand_ins.name: "stand_ins", facts.name: "outlines"}
_CHANGED = "changed protections"  # a key in a connection's `info`


class _Outline(BaseModel):
    """Its row among ingest's facts."""

    name: str
    stamp: str
    digest: str
    found_at: datetime
    body: str


class Protections(BaseModel):
    tags: list[tuple[str, str, PiiType]] = []  # each with its table and column
    stand_ins: list[StandIn] = []
    outlines: list[_Outline] = []

    @classmethod
    def in_state(cls, connection: sa.Connection, parts: Iterable[str] = _PARTS.values()) -> Self:
        return cls.model_validate({part: _read(connection, part) for part in parts})

    @classmethod
    def in_folder(cls, private: Path) -> Self | None:
        """None unless each of the files is there."""
        if not are_beside(private):
            return None
        paths = {part: _path(private, part) for part in _PARTS.values()}
        try:
            return cls.model_validate({p: json.loads(paths[p].read_bytes())[p] for p in paths})
        except (OSError, ValueError, KeyError, TypeError):
            raise ConfigError(
                f"The files in {private / FOLDER} cannot be read. They hold the PII tags and the "
                "hidden copies that a recovery keeps. Put them back, or move that folder aside to "
                "go on without them."
            ) from None

    def add_to(self, state: sa.Engine, dialect: str) -> None:
        """Only ever hides more. Nothing else may use the state meanwhile."""
        with exclusive(state, "protections") as connection:
            _add_tags(connection, self.tags, dialect)
            _add_stand_ins(connection, self.stand_ins)
            _add_outlines(connection, self.outlines)


def are_beside(private: Path) -> bool:
    return all(_path(private, part).exists() for part in _PARTS.values())


def keep_beside(state: sa.Engine, private: Path) -> None:
    """From now on, a transaction that changes a protection also writes its file.

    It does so just before it commits, so SQLite's write lock keeps the files in order.
    """

    @sa.event.listens_for(state, "after_execute")
    def note_change(
        connection: sa.Connection, statement: Any, many: Any, one: Any, *_: Any
    ) -> None:
        if part := _part_changed_by(statement, many or [one]):
            connection.info.setdefault(_CHANGED, set()).add(part)

    @sa.event.listens_for(state, "rollback")
    def forget_changes(connection: sa.Connection) -> None:
        if not connection.invalidated:
            connection.info.pop(_CHANGED, None)

    @sa.event.listens_for(state, "commit")
    def write_changes(connection: sa.Connection) -> None:
        _write(connection, private, connection.info.pop(_CHANGED, ()))


def write_missing(state: sa.Engine, private: Path) -> None:
    """Starts the files of a state that has none yet. A read-only project stays readable."""
    if missing := [part for part in _PARTS.values() if not _path(private, part).exists()]:
        with (
            suppress(StewardError, sa.exc.OperationalError),
            exclusive(state, "protections") as connection,
        ):
            _write(connection, private, missing)


def _part_changed_by(statement: Any, rows: Sequence[Mapping[str, Any]]) -> str | None:
    if not isinstance(statement, sa.Insert):  # each is changed by adding or replacing rows
        return None
    part = _PARTS.get(statement.table.name)
    if part == "outlines" and not any(row.get("kind") == "outline" for row in rows):
        return None
    return part


def _path(private: Path, part: str) -> Path:
    return private / FOLDER / f"{part}.json"


def _read(connection: sa.Connection, part: str) -> Sequence[object]:
    if part == "tags":
        return [tuple(row) for row in connection.execute(sa.select(pii_tags))]
    if part == "stand_ins":
        return read_stand_ins(connection)
    rows = connection.execute(sa.select(facts).filter_by(kind="outline"))
    return [row._asdict() for row in rows]


def _write(connection: sa.Connection, private: Path, parts: Iterable[str]) -> None:
    for part in parts:
        content = Protections.in_state(connection, [part]).model_dump_json(include={part})
        try:
            replace_file(_path(private, part), content.encode())
        except OSError as error:
            raise StewardError(
                f"Cannot write {_path(private, part)}: {error.strerror}. Nothing was changed."
            ) from None


def _add_tags(
    connection: sa.Connection, tags: Iterable[tuple[str, str, PiiType]], dialect: str
) -> None:
    known = past_tags(connection)
    rows = [
        {"table_name": table, "column_name": column, "pii": pii}
        for table, column, pii in tags
        if pii not in known.get(ColumnRef(table, column), ())
    ]
    if not rows:
        return
    connection.execute(pii_tags.insert(), rows)
    if catalog_files.last_seen(connection):  # else the next import resolves every table anyway
        revision = Revision(connection, dialect, Path("catalog"))
        revision.sources.append("the kept PII tags")
        revision.finish(whole=True)


def _add_stand_ins(connection: sa.Connection, kept: Iterable[StandIn]) -> None:
    known = {stand_in.key: stand_in for stand_in in read_stand_ins(connection)}
    has_policy = versions.read_head(connection).version > 0
    text = versions.read_version(connection, None) if has_policy else None
    policies = [parse_policy(text, "the policy")] if text else []
    for stand_in in kept:
        if other := known.get(stand_in.key):
            holds = combined_holds(other.holds, stand_in.holds)
            newer = max(other, stand_in, key=lambda each: each.found_at)
            merged = newer.model_copy(update={"holds": holds})
        else:  # this policy is older than the stand-in, and may lack a rule that replaced a hold
            merged = with_first_holds(stand_in, policies, utc_now())
        if merged != other:
            write_stand_in(connection, merged)
            versions.move_revision(connection)


def _add_outlines(connection: sa.Connection, kept: Iterable[_Outline]) -> None:
    query = sa.select(facts.c.name, facts.c.found_at).filter_by(kind="outline")
    known = {row.name: row.found_at for row in connection.execute(query)}
    for outline in kept:
        if outline.name not in known or known[outline.name] < outline.found_at:
            connection.execute(facts.delete().filter_by(kind="outline", name=outline.name))
            connection.execute(facts.insert(), {"kind": "outline", **outline.model_dump()})
