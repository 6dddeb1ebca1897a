"""Keeps documents in the state database. It checks no access: `agent.documents.shelf` does."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from steward.catalog.documents import Excerpt, Passage, sentences
from steward.core.sequences import batches
from steward.core.state import UtcTime, metadata

BATCH = 500

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("origin", sa.Text, nullable=False, unique=True),  # a path, or slack:C0123
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),  # of what it was read from
    sa.Column("given_access", sa.JSON, nullable=False),  # by its source, when that was last read
    sa.Column("rules", sa.JSON, nullable=False),  # the sentences that have been proposed as rules
    sa.Column("rules_catalog", sa.Integer),  # the version with which its text was read for them
    sa.Column("updated_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,  # answers and the audit log refer to ids, so none is used twice
)
passages = sa.Table(
    "document_passages",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # of its content, so its embedding can be kept
    sa.Column("document", sa.Integer, nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("text", "heading", "link", "version")),
    *(sa.Column(name, sa.Integer) for name in ("page", "second")),
    sa.Index("document_passages_document", "document", "position"),
)
_DOCUMENT, _PASSAGE = documents.c, passages.c
_EXCERPTS = sa.select(
    _PASSAGE.key, _PASSAGE.document, _DOCUMENT.title, *(_PASSAGE[name] for name in Passage._fields)
).join_from(passages, documents, _PASSAGE.document == _DOCUMENT.id)


class Stored(NamedTuple):
    id: int
    origin: str
    title: str
    digest: str
    given_access: list[str]
    rules: list[str]
    rules_catalog: int | None
    updated_at: datetime


class DocumentStore:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def every(self) -> list[Stored]:
        with self._state.connect() as connection:
            return [Stored(*row) for row in connection.execute(documents.select().order_by("id"))]

    def sizes(self) -> dict[int, int]:
        """How many passages each has."""
        counts = sa.select(_PASSAGE.document, sa.func.count()).group_by(_PASSAGE.document)
        with self._state.connect() as connection:
            return {row[0]: row[1] for row in connection.execute(counts)}

    def put(
        self,
        connection: sa.Connection,
        origin: str,
        title: str,
        digest: str,
        found: Sequence[Passage],
    ) -> int:
        """Adds it, or replaces its text. A new one is on nobody's access list."""
        now = datetime.now(UTC)
        row = {"title": title, "digest": digest, "rules_catalog": None, "updated_at": now}
        change = documents.update().filter_by(origin=origin).values(row)
        addition = documents.insert().values(**row, origin=origin, given_access=[], rules=[])
        document: int = (
            connection.scalar(change.returning(_DOCUMENT.id))
            or connection.execute(addition.returning(_DOCUMENT.id)).scalar_one()
        )
        connection.execute(passages.delete().filter_by(document=document))
        keyed = {sha256(repr((document, title, p)).encode()).hexdigest()[:32]: p for p in found}
        rows = [
            {"key": key, "document": document, "position": position, **passage._asdict()}
            for position, (key, passage) in enumerate(keyed.items())
        ]
        if rows:
            connection.execute(passages.insert(), rows)
        return document

    def remember(self, document: int, **columns: object) -> None:
        """For what changes no passage."""
        with self._state.begin() as connection:
            connection.execute(documents.update().filter_by(id=document).values(columns))

    def remove(self, connection: sa.Connection, document: int) -> None:
        connection.execute(passages.delete().filter_by(document=document))
        connection.execute(documents.delete().filter_by(id=document))

    def of(self, document: int, limit: int | None = None) -> list[Excerpt]:
        query = _EXCERPTS.where(_PASSAGE.document == document).order_by(_PASSAGE.position)
        return self._read(query.limit(limit))

    def around(self, excerpt: Excerpt, count: int) -> list[Excerpt]:
        """It and its nearest neighbours, in order."""
        place = sa.select(passages.alias().c.position).filter_by(key=excerpt.key).scalar_subquery()
        near = sa.select(_PASSAGE.key).filter_by(document=excerpt.document).limit(count)
        with self._state.connect() as connection:
            nearest = near.order_by(sa.func.abs(_PASSAGE.position - place), _PASSAGE.position)
            keys = connection.scalars(nearest).all()
        return self._read(_EXCERPTS.where(_PASSAGE.key.in_(keys)).order_by(_PASSAGE.position))

    def at(self, keys: Collection[str]) -> Iterable[Excerpt]:
        for batch in batches(keys, BATCH):
            yield from self._read(_EXCERPTS.where(_PASSAGE.key.in_(batch)))

    def holding(self, document: int, sentence: str) -> Excerpt | None:
        """Where it says that now."""
        holds = _PASSAGE.text.contains(sentence, autoescape=True)
        query = _EXCERPTS.where(_PASSAGE.document == document, holds).order_by(_PASSAGE.position)
        return next((e for e in self._read(query) if sentence in sentences(e.passage.text)), None)

    def keys(self) -> Iterable[str]:
        with self._state.connect() as connection:
            yield from connection.scalars(sa.select(_PASSAGE.key))

    def stamp(self) -> str:
        """Changes when any passage does."""
        latest = sa.select(sa.func.count(), sa.func.max(_DOCUMENT.updated_at))
        with self._state.connect() as connection:
            return " ".join(map(str, connection.execute(latest).one()))

    def _read(self, query: sa.Executable) -> list[Excerpt]:
        with self._state.connect() as connection:
            return [Excerpt(r[0], r[1], r[2], Passage(*r[3:])) for r in connection.execute(query)]
