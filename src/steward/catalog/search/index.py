"""Narrows a large source to a few candidates: Tantivy for words, an exact scan for vectors."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tantivy import Occur, Query

from steward.catalog.search.index_files import (
    FORMAT,
    SCHEMA,
    Row,
    archive_of,
    number_of,
    up_to_date,
)
from steward.catalog.search.items import Source
from steward.catalog.search.ranking import STANDING
from steward.catalog.search.store import SearchStore
from steward.catalog.visibility import Scope

NARROW = 0.04  # of all rows
TITLE_BOOST = 1.5
POOL = 12  # times as many are looked at as are wanted, for variety
OF_ONE_FAMILY = 4
SHORTEST_SLIP = 5  # an unknown word this long may be a typing error


class Inside(NamedTuple):
    """The rows in one scope."""

    mask: np.ndarray
    positions: np.ndarray
    filter: Query | None


class Index:
    """One state of a source."""

    def __init__(self, folder: Path, source: Source, stamp: str, store: SearchStore) -> None:
        self._folder, self._store = folder / f"{source.name}-{FORMAT}", store
        self._searcher, contents = up_to_date(self._folder, source, stamp, store)
        _, self._rows, self._vectors = contents
        self._lift = np.array([STANDING * row.standing for row in self._rows], np.float32)
        self._numbered: dict[object, int] = {
            number_of(r.key): at for at, r in enumerate(self._rows)
        }
        self._within = lru_cache(maxsize=200)(self._inside)

    def __len__(self) -> int:
        return len(self._rows)

    def packed(self) -> bytes:
        """For a new worker to start from. The vectors are in the state database already."""
        return archive_of(self._folder, self._store)

    def holders(self, word: str) -> int:
        return self._searcher.doc_freq("content", word)

    def digests(self) -> dict[str, str]:
        return {row.digest: row.key for row in self._rows}

    def all_within(self, scope: Scope, limit: int) -> list[str] | None:
        """None if there are more."""
        positions = self._within(scope).positions
        return [self._rows[at].key for at in positions] if len(positions) <= limit else None

    def foremost(self, scope: Scope, limit: int) -> list[str]:
        positions = self._within(scope).positions
        best = np.argsort(-self._lift[positions], kind="stable")[:limit]
        return [self._rows[at].key for at in positions[best]]

    def by_words(
        self, words: Mapping[str, float], scope: Scope, limit: int, linked_to: Collection[str] = ()
    ) -> list[str]:
        wanted = [
            (Occur.Should, Query.boost_query(Query.term_query(SCHEMA, field, word, "freq"), by))
            for word, weight in words.items()
            for field, by in (("title", TITLE_BOOST * weight), ("content", weight))
        ]
        slips = (w for w in words if len(w) >= SHORTEST_SLIP and not self.holders(w))
        wanted += [
            (Occur.Should, Query.fuzzy_term_query(SCHEMA, field, word, 1, True))
            for word in slips
            for field in ("title", "content")
        ]
        clauses = [(Occur.Should if linked_to else Occur.Must, Query.boolean_query(wanted))]
        if linked_to:
            clauses.append((Occur.Must, Query.term_set_query(SCHEMA, "links", list(linked_to))))
        return _varied(self._best(Query.boolean_query(clauses), scope, limit * POOL), limit)

    def by_meaning(self, vector: np.ndarray, scope: Scope, limit: int) -> list[str]:
        if self._vectors.shape[1] != len(vector):
            return []
        positions = self._within(scope).positions
        scores = (self._vectors @ vector + self._lift)[positions]
        best = np.argpartition(-scores, min(limit * POOL, len(scores)) - 1)[: limit * POOL]
        return _varied((self._rows[at] for at in positions[best[np.argsort(-scores[best])]]), limit)

    def _best(self, query: Query, scope: Scope, limit: int) -> list[Row]:
        """A narrow scope is part of the query. With a wide one, it is quicker to read on."""
        inside = self._within(scope)
        wanted = limit
        if inside.filter:
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, inside.filter)])
        else:
            wanted = limit * len(self._rows) // len(inside.positions)
        while True:
            hits = self._searcher.search(query, wanted, False, weight_by_field="standing").hits
            numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
            found = (at for at in map(self._numbered.get, numbers) if at is not None)
            rows = [self._rows[at] for at in found if inside.mask[at]]
            if 2 * len(rows) >= limit or len(hits) < wanted:
                return rows[:limit]
            wanted *= 4

    def _inside(self, scope: Scope) -> Inside:
        mask = np.array([scope.is_whole or row.group in scope for row in self._rows], bool)
        positions, narrow = np.flatnonzero(mask).astype(np.int32), None
        if len(positions) <= NARROW * len(self._rows):
            groups = list({self._rows[at].group for at in positions})
            narrow = Query.const_score_query(Query.term_set_query(SCHEMA, "group", groups), 0)
        return Inside(mask, positions, narrow)


def _varied(rows: Iterable[Row], limit: int) -> list[str]:
    """The first few of each family go before the rest of any."""
    seen: Counter[str] = Counter()

    def is_spare(row: Row) -> bool:
        seen[row.family] += 1
        return bool(row.family) and seen[row.family] > OF_ONE_FAMILY

    return [row.key for row in sorted(rows, key=is_spare)[:limit]]
