"""Pages, counts and tallies of records, at a cost that barely grows with the log."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

import sqlalchemy as sa
from pyroaring import BitMap64

from steward.audit.entry import Entry
from steward.audit.index import Index, catch_up, union
from steward.audit.log import AuditLog, store_errors
from steward.audit.review import record_read
from steward.audit.rows import Record, indexable, record_of, timestamp
from steward.audit.search import MAX_RECORD_ID, Filter, names_read
from steward.audit.tables import records
from steward.audit.terms import EVERY, Term, grouping_term, read_term, subject_term

_ID = records.c.id
_AMONG = _ID.in_(sa.bindparam("ids", expanding=True))
_WHOLE = sa.select(records).where(_AMONG)
_BRIEF = sa.select(_ID, records.c.subject, records.c.facts).where(_AMONG).order_by(_ID.desc())
_TIMES = sa.select(_ID, records.c.recorded_at).where(_AMONG)


@dataclass(frozen=True)
class Tally:
    name: str
    ids: BitMap64
    first: datetime
    last: datetime


@contextmanager
def searching(log: AuditLog, by: Entry, wanted: Filter | None = None) -> Iterator["Finder"]:
    """Append `by`, which says who reads, and search the records from before it."""
    read_id = record_read(log, wanted or Filter(), by)
    catch_up(log.state)
    with store_errors("read"), log.state.connect() as connection:
        yield Finder(connection, read_id - 1)


class Finder:
    def __init__(self, connection: sa.Connection, last_id: int) -> None:
        self._connection = connection
        self.index = Index(connection)
        self.last_id = last_id

    def matches(self, wanted: Filter) -> BitMap64:
        found = self._dated(wanted) if wanted.since or wanted.before else self.index.ids(EVERY)
        if wanted.answer_id is not None:
            found &= self._selected(records.c.answer_id == indexable(wanted.answer_id))
        for alternatives in _demands(wanted):
            found &= self.index.ids(*alternatives, within=found)
        found.remove_range(0, wanted.first_id)
        found.remove_range(min(wanted.last_id, self.last_id) + 1, MAX_RECORD_ID)
        return found

    def records(self, ids: Iterable[int]) -> list[Record]:
        """In the order given. Retention may just have removed some."""
        wanted = list(ids)
        rows = {row.id: row for row in self._connection.execute(_WHOLE, {"ids": wanted})}
        return [record_of(rows[id_]._asdict()) for id_ in wanted if id_ in rows]

    def tally(
        self, found: BitMap64, field: str, size: int, before: int | None = None
    ) -> list[Tally]:
        """Groups by `subject` or `delivered_to`: those whose latest record is before a given one.

        The latest come first. Only the groups that are passed on the way are read.
        """
        left, groups = found.copy(), list[tuple[str, BitMap64]]()
        left.remove_range(before or MAX_RECORD_ID - 1, MAX_RECORD_ID)
        while left and len(groups) < size:
            sample = newest(left, max(size - len(groups), 10))
            names = dict(grouping_term(row, field) for row in self._rows(_BRIEF, sample))
            members = self.index.each(field, [value for _, value in names], found)
            left -= BitMap64(sample)
            for (_, value), name in names.items():
                ids = found & members.get(value, BitMap64())
                left -= ids
                if ids and ids.max() < (before or MAX_RECORD_ID):
                    groups.append((name, ids))
        ends = [end for _, ids in groups[:size] for end in (ids.min(), ids.max())]
        times = {
            r["id"]: datetime.fromisoformat(r["recorded_at"]) for r in self._rows(_TIMES, ends)
        }
        return [Tally(name, ids, times[ids.min()], times[ids.max()]) for name, ids in groups[:size]]

    def _dated(self, wanted: Filter) -> BitMap64:
        since, before = (end and end.astimezone(UTC) for end in (wanted.since, wanted.before))
        first = since.date().isoformat() if since else "0"
        last = (before - timedelta(microseconds=1)).date().isoformat() if before else "9999-12-31"
        found = union(self.index.days(first, last).values())
        at = records.c.recorded_at
        if since and since.time() != time.min:
            found -= self._selected(at >= timestamp(_midnight(since)), at < timestamp(since))
        if before and before.time() != time.min:
            end_of_day = datetime.combine(before, time.max, UTC)
            found -= self._selected(at.between(timestamp(before), timestamp(end_of_day)))
        return found

    def _selected(self, *conditions: sa.ColumnElement[bool]) -> BitMap64:
        return BitMap64(self._connection.scalars(sa.select(_ID).where(*conditions)).all())

    def _rows(self, query: sa.Select[Any], ids: list[int]) -> list[dict[str, Any]]:
        return [row._asdict() for row in self._connection.execute(query, {"ids": ids})]


def newest(ids: BitMap64, size: int, before: int | None = None) -> list[int]:
    end = len(ids) if before is None else ids.rank(before - 1)
    return list(ids[max(end - size, 0) : end])[::-1] if end else []


def _demands(wanted: Filter) -> Iterator[list[Term]]:
    if wanted.subject is not None:
        yield [subject_term(id_) for id_ in (wanted.subject, wanted.alias) if id_]
    for table, column in names_read(wanted):
        yield [read_term(table, column)]
    for name in ("channel", "client", "decision", "kind"):
        if (value := getattr(wanted, name)) is not None:
            yield [(name, indexable(value))]


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment, time.min, UTC)
