"""Filters over the log. All but the client are served by an index that is in record order."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from steward.audit.rows import facts_opening, indexable, search_name, timestamp
from steward.audit.tables import reads, records

PAGE_SIZE = 1000
MAX_RECORD_ID = 2**63 - 1


@dataclass(frozen=True)
class Filter:
    """Every field that is set must match."""

    subject: str | None = None  # in any letter case, as are tables and columns
    alias: str | None = None  # another id that counts as the subject
    table: str | None = None  # with or without its schema
    column: str | None = None  # `column` or `table.column`
    decision: str | None = None
    channel: str | None = None
    client: str | None = None
    kind: str | None = None
    answer_id: str | None = None
    since: datetime | None = None  # included
    before: datetime | None = None  # left out
    first_id: int = 1
    last_id: int = MAX_RECORD_ID


def pages(
    state: sa.Engine, wanted: Filter, *, newest_first: bool = False, limit: int | None = None
) -> Iterator[list[dict[str, Any]]]:
    """The rows that match now. No connection is held between pages."""
    with state.connect() as connection:
        first, last = _id_range(connection, wanted)
    query, position = _query(wanted)
    query = query.order_by(position.desc() if newest_first else position)
    remaining = MAX_RECORD_ID if limit is None else limit
    while remaining > 0 and first <= last:
        size = min(remaining, PAGE_SIZE)
        with state.connect() as connection:
            found = connection.execute(query.where(position.between(first, last)).limit(size))
            rows = found.all()
        # A column name that two tables of one query share matches twice.
        yield (page := list({row.id: row._asdict() for row in rows}.values()))
        if len(rows) < size:
            return
        remaining -= len(page)
        first, last = (first, rows[-1].id - 1) if newest_first else (rows[-1].id + 1, last)


def _id_range(connection: sa.Connection, wanted: Filter) -> tuple[int, int]:
    """Dates become a range of ids, which every other index can then use."""
    if period := _period(wanted, records.c.recorded_at):
        ends = sa.select(sa.func.min(records.c.id + 0), sa.func.max(records.c.id + 0))
        first, last = connection.execute(ends.where(*period)).one()
    else:
        first, last = 1, connection.scalar(sa.select(sa.func.max(records.c.id)))
    return max(first or 1, wanted.first_id), min(last or 0, wanted.last_id)


def _query(wanted: Filter) -> tuple[sa.Select[Any], sa.ColumnElement[int]]:
    """The query, and the column that gives its order without a sort."""
    # Clocks can step back, so the range of ids is not enough. The cast keeps the planner from
    # choosing the time index, which would sort the whole period for every page.
    query = sa.select(records).where(*_period(wanted, sa.cast(records.c.recorded_at, sa.String)))
    for name in ("decision", "channel", "kind", "answer_id"):
        if (value := getattr(wanted, name)) is not None:
            query = query.where(records.c[name] == indexable(value))
    if wanted.client is not None:
        opening = facts_opening(wanted.client)
        query = query.where(sa.func.substr(records.c.facts, 1, len(opening)) == opening)
    if wanted.subject is not None:
        ids = [sa.func.lower(indexable(id_)) for id_ in (wanted.subject, wanted.alias) if id_]
        query = query.where(sa.func.lower(records.c.subject).in_(ids))
    position = records.c.id
    for table, column in names_read(wanted):
        read = reads.alias()
        qualifier, _, name = table.rpartition(".")
        query = query.join(read, read.c.record_id == records.c.id).where(
            read.c.column_name == column,
            read.c.table_name == name if name else sa.true(),
            read.c.qualifier == qualifier if qualifier else sa.true(),
        )
        position = read.c.record_id
    return query, position


def names_read(wanted: Filter) -> Iterator[tuple[str, str]]:
    """Pairs of table and column that a record must have read; either may be empty."""
    table = search_name(wanted.table or "")
    owner, _, column = search_name(wanted.column or "").rpartition(".")
    if table:
        yield table, "" if owner else column
    if column and (owner or not table):
        yield owner, column


def _period(wanted: Filter, time: sa.ColumnElement[str]) -> list[sa.ColumnElement[bool]]:
    since = [time >= timestamp(wanted.since)] if wanted.since else []
    return since + ([time < timestamp(wanted.before)] if wanted.before else [])
