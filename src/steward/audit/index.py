"""A bitmap of record ids for each term, so that any mix of filters is a quick intersection.

It is built behind the writers, so that queries do not wait for it. `verify` checks it.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

import sqlalchemy as sa
from pyroaring import BitMap64

from steward.audit.log import store_errors
from steward.audit.tables import records, terms
from steward.audit.terms import BLOCK, EVERY, Postings, Term, no_postings, post
from steward.core.errors import StewardError
from steward.core.sequences import batches
from steward.core.state import exclusive

REBUILD = "Empty the table audit_terms, and Steward builds it again."
BATCH = 8192
_LOCK = "audit_terms"
_TERM = terms.c
_IN_BLOCKS = _TERM.block.in_(sa.bindparam("blocks", expanding=True))
_OF_FIELD = sa.select(_TERM.value, _TERM.ids).where(_TERM.field == sa.bindparam("field"))
_OF_VALUES = _OF_FIELD.where(_TERM.value.in_(sa.bindparam("values", expanding=True)))
_OF_SPAN = _OF_FIELD.where(_TERM.value.between(sa.bindparam("low"), sa.bindparam("high")))
_NEWEST = sa.select(_TERM.ids).filter_by(field=EVERY[0], value="").order_by(_TERM.block.desc())
_FACTS = ("id", "recorded_at", "kind", "subject", "channel", "decision", "facts")
_NEXT = (
    sa.select(*(records.c[name] for name in _FACTS))
    .where(records.c.id > sa.bindparam("after"))
    .order_by(records.c.id)
    .limit(BATCH)
)


class IndexDamaged(StewardError):
    pass


class Index:
    """Reads the bitmaps. With `within`, only the blocks that can hold those ids."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def ids(self, *wanted: Term, within: BitMap64 | None = None) -> BitMap64:
        """The records that have any of these terms, which share one field."""
        values = [value for _, value in wanted]
        return union(self.each(wanted[0][0], values, within).values()) if wanted else BitMap64()

    def each(
        self, field: str, values: Collection[str] | None = None, within: BitMap64 | None = None
    ) -> dict[str, BitMap64]:
        if values is None:
            return self._read(_OF_FIELD, within, field=field)
        return {
            value: ids
            for batch in batches(sorted(values), BATCH)
            for value, ids in self._read(_OF_VALUES, within, field=field, values=batch).items()
        }

    def days(self, first: str, last: str) -> dict[str, BitMap64]:
        return self._read(_OF_SPAN, None, field="day", low=first, high=last)

    def last_id(self) -> int:
        stored = self._connection.scalar(_NEWEST.limit(1))
        return ids.max() if stored and (ids := _opened(stored)) else 0

    def block(self, number: int) -> Postings:
        rows = self._connection.execute(sa.select(terms).filter_by(block=number))
        found = no_postings()
        found.update({(row.field, row.value): _opened(row.ids) for row in rows})
        return found

    def _read(
        self, query: sa.Select[str, bytes], within: BitMap64 | None, **given: Any
    ) -> dict[str, Any]:
        if within is not None and not within:
            return {}
        if within:
            query, given["blocks"] = query.where(_IN_BLOCKS), _blocks_of(within)
        found: dict[str, BitMap64] = {}
        rows = self._connection.execute(query, given)
        for value, stored in rows.all():
            if value in found:
                found[value] |= _opened(stored)
            else:
                found[value] = _opened(stored)
        return found


def _blocks_of(ids: BitMap64) -> list[int]:
    blocks, last = [ids.min() // BLOCK], ids.max() // BLOCK
    while blocks[-1] < last:
        blocks.append(ids.next_set_bit((blocks[-1] + 1) * BLOCK) // BLOCK)
    return blocks


def union(bitmaps: Collection[BitMap64]) -> BitMap64:
    joined = BitMap64()
    for ids in bitmaps:
        joined |= ids
    return joined


def catch_up(state: sa.Engine) -> None:
    """Index the records that are new. Processes may do so at once: adding twice changes nothing."""
    with store_errors("indexed"):
        while True:
            with state.connect() as connection:
                rows = connection.execute(_NEXT, {"after": Index(connection).last_id()}).all()
            blocks: dict[int, Postings] = {}
            for row in rows:
                post(blocks.setdefault(row.id // BLOCK, no_postings()), row._asdict())
            if rows:
                with exclusive(state, _LOCK) as connection:
                    for number, postings in blocks.items():
                        _add(connection, number, postings)
            if len(rows) < BATCH:
                return


def drop_through(state: sa.Engine, last: int) -> None:
    """Take out the records that retention removed, and with them the names of who is gone."""
    with exclusive(state, _LOCK) as connection:
        number = last // BLOCK
        postings = Index(connection).block(number)
        connection.execute(terms.delete().where(_TERM.block <= number))
        for ids in postings.values():
            ids.remove_range(0, last + 1)
        _add(connection, number, postings)


def _add(connection: sa.Connection, block: int, postings: Postings) -> None:
    index, start = Index(connection), BitMap64([block * BLOCK])
    rows = []
    for field in {field for field, _ in postings}:
        new = {value: ids for (its, value), ids in postings.items() if its == field and ids}
        for value, old in index.each(field, new, start).items():
            new[value] |= old
        for value, ids in new.items():
            ids.run_optimize()
            rows.append({"field": field, "value": value, "block": block, "ids": ids.serialize()})
    if rows:
        connection.execute(_upsert(connection.dialect.name), rows)


@cache
def _upsert(dialect: str) -> sa.Insert:
    from sqlalchemy.dialects import postgresql, sqlite

    insert = sqlite.insert(terms) if dialect == "sqlite" else postgresql.insert(terms)
    key = list(terms.primary_key)
    return insert.on_conflict_do_update(index_elements=key, set_={"ids": insert.excluded.ids})


def _opened(stored: bytes) -> BitMap64:
    try:
        return BitMap64.deserialize(stored)
    except (ValueError, TypeError, IndexError) as error:
        raise IndexDamaged(f"The audit log's search index is damaged. {REBUILD}") from error
