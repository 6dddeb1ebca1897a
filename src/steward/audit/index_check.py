"""Holds the search index against the records that `verify` walks over, a block at a time."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from pyroaring import BitMap64

from steward.audit.index import REBUILD, Index, IndexDamaged, union
from steward.audit.terms import BLOCK, no_postings, post


class IndexCheck:
    def __init__(self, connection: sa.Connection, removed_through: int) -> None:
        self._index, self._start = Index(connection), removed_through + 1
        self._block, self._expected = self._start // BLOCK, no_postings()
        self._wrong: int | None = None
        try:
            self._end = self._index.last_id()
        except IndexDamaged:
            self._end, self._wrong = 0, self._start

    def step(self, row: Mapping[str, Any]) -> None:
        if row["id"] <= self._end:
            if row["id"] // BLOCK != self._block:
                self._compare()
                self._block, self._expected = row["id"] // BLOCK, no_postings()
            post(self._expected, row)

    def fault(self, last_id: int) -> tuple[int, str] | None:
        """The first record that a search would get wrong."""
        self._compare()
        wrong = self._wrong or (last_id + 1 if self._end > last_id else None)
        told = f"The search index is wrong from record {wrong}, so searches mislead. {REBUILD}"
        return (wrong, told) if wrong else None

    def _compare(self) -> None:
        try:
            stored = self._index.block(self._block)
        except IndexDamaged:
            differing = BitMap64([max(self._block * BLOCK, self._start)])
        else:
            differing = union([stored[t] ^ self._expected[t] for t in {*stored, *self._expected}])
        differing.remove_range(0, self._start)
        self._wrong = self._wrong or (differing.min() if differing else None)
