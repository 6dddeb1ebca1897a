"""What is slow to make, kept in the state database: embeddings, and a copy of each index."""

from collections.abc import Callable, Collection, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING

import sqlalchemy as sa

from steward.catalog import tables
from steward.core.sequences import batches
from steward.core.state import exclusive, metadata

if TYPE_CHECKING:
    import numpy as np

BATCH = 1_000

vectors = sa.Table(
    "search_vectors",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("vector", sa.LargeBinary, nullable=False),  # little-endian 16-bit floats
    sa.Index("search_vectors_source", "model", "source", "id"),
    sqlite_autoincrement=True,
)
archives = sa.Table(
    "search_archives",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("archive", sa.LargeBinary, nullable=False),
)
sa.Index("catalog_terms_kind", tables.terms.c.key, tables.terms.c.kind)

_AMONG = vectors.c.digest.in_(sa.bindparam("digests", expanding=True))
_GET = sa.select(vectors.c.digest, vectors.c.vector).where(_AMONG)


class SearchStore:
    """For one model and one source. A vector is filed under its text's digest."""

    def __init__(self, state: sa.Engine, model: str, source: str) -> None:
        self._state = state
        self._owner = {"model": model, "source": source}
        self._source = {"source": source}
        self._prefix = f"{model}\n{source}\n"
        self._newest = sa.select(sa.func.max(vectors.c.id)).filter_by(**self._owner)

    def digest(self, text: str) -> str:
        return sha256((self._prefix + text).encode(errors="replace")).hexdigest()[:24]

    def generation(self) -> int:
        """Grows when vectors are added; 0 if there are none."""
        with self._state.connect() as connection:
            return connection.scalar(self._newest) or 0

    def digests(self) -> set[str]:
        with self._state.connect() as connection:
            return set(connection.scalars(sa.select(vectors.c.digest).filter_by(**self._owner)))

    def get(self, digests: Collection[str]) -> dict[str, "np.ndarray"]:
        import numpy as np

        with self._state.connect() as connection:
            return {
                digest: np.frombuffer(vector, "<f2")
                for batch in batches(digests, BATCH)
                for digest, vector in connection.execute(_GET, {"digests": batch})
            }

    def add(self, found: Mapping[str, "np.ndarray"]) -> None:
        rows = [{"digest": key, "vector": v.astype("<f2").tobytes()} for key, v in found.items()]
        with exclusive(self._state, "search") as connection:
            connection.execute(vectors.delete().where(_AMONG), {"digests": list(found)})
            connection.execute(vectors.insert().values(self._owner), rows)

    def archive(self) -> bytes | None:
        with self._state.connect() as connection:
            found = connection.scalar(sa.select(archives.c.archive).filter_by(**self._source))
        return bytes(found) if found else None

    def keep_archive(self, stamp: str, make: Callable[[], bytes | None]) -> None:
        with self._state.connect() as connection:
            kept = connection.scalar(sa.select(archives.c.stamp).filter_by(**self._source))
        if kept != stamp and ((archive := make()) or kept):
            with exclusive(self._state, "search") as connection:
                connection.execute(archives.delete().filter_by(**self._source))
                if archive:
                    row = {**self._source, "stamp": stamp, "archive": archive}
                    connection.execute(archives.insert(), row)

    def remove(self, digests: Collection[str]) -> None:
        """With all that other models made of this source."""
        others = (vectors.c.source == self._owner["source"]) & (
            vectors.c.model != self._owner["model"]
        )
        with self._state.begin() as connection:
            connection.execute(vectors.delete().where(others))
            for batch in batches(digests, BATCH):
                connection.execute(vectors.delete().where(_AMONG), {"digests": batch})
