"""Keeps verdicts, and the tables that they are about, among ingest's facts."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.drift.model import Verdict, Watched
from steward.catalog.merge import Rank, rank_of
from steward.core.state import exclusive

_FACT = tables.facts.c
_BODIES = sa.select(_FACT.body).where(_FACT.kind == sa.bindparam("kind")).order_by(_FACT.name)
_BODY = sa.select(_FACT.body).where(
    _FACT.kind.in_(sa.bindparam("kinds", expanding=True)), _FACT.name == sa.bindparam("name")
)
_DELETE = tables.facts.delete().where(
    _FACT.kind == sa.bindparam("kind"), _FACT.name == sa.bindparam("name")
)
_STATES = ("holds", "broken", "unchecked")  # a verdict is stored under its state
_WATCHED, _TOLD = "watched", "told"
_LOCK = "drift"


class DriftStore:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def stamps(self) -> dict[str, str]:
        """Returns the stamp of each watched table."""
        query = sa.select(_FACT.name, _FACT.stamp).where(_FACT.kind == _WATCHED)
        with self._state.connect() as connection:
            return {row.name: row.stamp for row in connection.execute(query)}

    def watched(self, table: str) -> Watched | None:
        body = self._body([_WATCHED], table)
        return Watched.model_validate_json(body) if body else None

    def verdict(self, premise_id: str) -> Verdict | None:
        body = self._body(_STATES, premise_id)
        return Verdict.model_validate_json(body) if body else None

    def verdicts(self, state: str) -> list[Verdict]:
        with self._state.connect() as connection:
            bodies = connection.scalars(_BODIES, {"kind": state})
            return [Verdict.model_validate_json(body) for body in bodies]

    def save(
        self,
        verdicts: Iterable[Verdict] = (),
        watched: Mapping[str, Watched | None] | None = None,
        dropped: Iterable[Verdict] = (),
    ) -> None:
        """Writes all in one transaction. A table that maps to None is no longer watched."""
        gone: list[tuple[str, str]] = []
        new: list[tuple[str, str, str, str]] = []
        for verdict in dropped:
            gone += [(kind, verdict.premise.id) for kind in (*_STATES, _TOLD)]
        for name, verdict in {each.premise.id: each for each in verdicts}.items():
            kinds = _STATES if verdict.state == "broken" else (*_STATES, _TOLD)
            gone += [(kind, name) for kind in kinds]
            new.append((verdict.state, name, "", verdict.model_dump_json(exclude_defaults=True)))
        for name, table in (watched or {}).items():
            gone.append((_WATCHED, name))
            if table:
                new.append((_WATCHED, name, table.stamp, table.model_dump_json()))
        if gone:
            with exclusive(self._state, _LOCK) as connection:
                connection.execute(_DELETE, [{"kind": kind, "name": name} for kind, name in gone])
                _insert(connection, new)

    def mark_told(self, fault: Verdict, recipient: str) -> bool:
        """Returns False if they were told of it already, by this process or another."""
        return self._change_told(fault, recipient, is_told=True)

    def mark_untold(self, fault: Verdict, recipient: str) -> None:
        self._change_told(fault, recipient, is_told=False)

    def is_declared(self, table: str, key: str, version: int) -> bool:
        """Whether a person or another tool gives the table this key of its entry."""
        written = tables.written.c
        query = sa.select(written.file, written.body).where(
            tables.in_version(tables.written, version),
            written.section == "tables",
            sa.func.lower(written.name) == sa.func.lower(table),
        )
        with self._state.connect() as connection:
            return any(
                rank_of(file) > Rank.SCOUTED and (json.loads(body) or {}).get(key)
                for file, body in connection.execute(query).all()
            )

    def _change_told(self, fault: Verdict, recipient: str, *, is_told: bool) -> bool:
        name = fault.premise.id
        with exclusive(self._state, _LOCK) as connection:
            before = set(
                json.loads(connection.scalar(_BODY, {"kinds": [_TOLD], "name": name}) or "[]")
            )
            after = before | {recipient} if is_told else before - {recipient}
            if after != before:
                connection.execute(_DELETE, {"kind": _TOLD, "name": name})
                _insert(connection, [(_TOLD, name, "", json.dumps(sorted(after)))])
        return after != before

    def _body(self, kinds: Iterable[str], name: str) -> str | None:
        with self._state.connect() as connection:
            body: str | None = connection.scalar(_BODY, {"kinds": list(kinds), "name": name})
        return body


def _insert(connection: sa.Connection, facts: list[tuple[str, str, str, str]]) -> None:
    now = datetime.now(UTC)
    rows = [
        {"kind": kind, "name": name, "stamp": stamp, "digest": "", "found_at": now, "body": body}
        for kind, name, stamp, body in facts
    ]
    if rows:
        connection.execute(tables.facts.insert(), rows)
