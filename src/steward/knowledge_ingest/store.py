"""What ingest has found so far, so that the next one does only what is left."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from steward.catalog.tables import facts

# table: what scouting saw. values: those that wait for the index. check: a join's counts.
# sql: what one source's statements say. summary: a model's words for a table.
# run: the state of the warehouse and the last report.
# outline: a table as it was last published, kept after it goes. new_outline: one that waits.
# draft: the metrics that a model proposed for some tables.
FactKind = Literal[
    "table", "values", "check", "sql", "summary", "run", "outline", "new_outline", "draft"
]


class Fact(NamedTuple):
    kind: FactKind
    name: str
    stamp: str
    body: str


class Mark(NamedTuple):
    stamp: str
    digest: str


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Facts:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def marks(self, kind: FactKind) -> dict[str, Mark]:
        """The oldest first."""
        query = sa.select(facts.c.name, facts.c.stamp, facts.c.digest).where(facts.c.kind == kind)
        with self._state.connect() as connection:
            rows = connection.execute(query.order_by(facts.c.found_at))
            return {name: Mark(stamp, found) for name, stamp, found in rows}

    def one(self, kind: FactKind, name: str) -> Fact | None:
        return next(iter(self._select(facts.c.kind == kind, facts.c.name == name)), None)

    def each(self, kind: FactKind, page: int = 500) -> Iterator[Fact]:
        after: list[sa.ColumnElement[bool]] = []
        while found := self._select(facts.c.kind == kind, *after, limit=page):
            yield from found
            after = [facts.c.name > found[-1].name]

    def put(self, new: Iterable[Fact]) -> None:
        now = datetime.now(UTC)
        rows = [{**fact._asdict(), "digest": digest(fact.body), "found_at": now} for fact in new]
        if rows:
            with self._state.begin() as connection:
                connection.execute(_DELETE, rows)
                connection.execute(facts.insert(), rows)

    def drop(self, kind: FactKind, names: Iterable[str]) -> None:
        if rows := [{"kind": kind, "name": name} for name in names]:
            with self._state.begin() as connection:
                connection.execute(_DELETE, rows)

    def _select(self, *conditions: sa.ColumnElement[bool], limit: int = 1) -> list[Fact]:
        query = sa.select(*(facts.c[field] for field in Fact._fields)).where(*conditions)
        with self._state.connect() as connection:
            rows = connection.execute(query.order_by(facts.c.name).limit(limit))
            return [Fact(*row) for row in rows]


_DELETE = facts.delete().where(
    facts.c.kind == sa.bindparam("kind"), facts.c.name == sa.bindparam("name")
)
