"""Appending to the log and reading it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from steward.audit import tables
from steward.audit.chain import FIRST_LINK, AuditKey, text_digest
from steward.audit.entry import Entry
from steward.audit.racing import race
from steward.audit.receipt import Receipt
from steward.audit.rows import Record, chained, read_rows, record_of, row_of
from steward.audit.search import Filter, pages
from steward.audit.trials import attributed
from steward.audit.witness import Witness
from steward.core.batching import Batcher
from steward.core.errors import StewardError

# Updating the head locks it until the commit, so writers queue and the chain cannot fork.
_TAKE_NEXT_ID = (
    tables.head.update()
    .values(last_id=tables.head.c.last_id + 1)
    .returning(tables.head.c.last_id, tables.head.c.link)
)
# The SQLite connection is set up to do the same.
_WAIT_BRIEFLY_AND_FLUSH = sa.text(
    "SELECT set_config('lock_timeout', '30s', true), set_config('synchronous_commit', 'on', true)"
)
_MOVE_HEAD = tables.head.update()
_ADD_RECORD = tables.records.insert()
_ADD_READS = tables.reads.insert()
_HASH = sa.select(tables.records.c.hash).where(tables.records.c.id == sa.bindparam("id"))


class AuditUnavailable(StewardError):
    """The log cannot be used, so whatever was to be recorded must not happen."""


class AuditLog:
    def __init__(self, state: sa.Engine, key: bytes) -> None:
        self.state = state
        self.key = AuditKey(key)
        self.witness = Witness(state)
        self._batches = Batcher(self._append_together)

    def append(self, entry: Entry, connection: sa.Connection | None = None) -> int:
        """Return the new record's id once it is durable.

        With a connection, the record commits or rolls back with that transaction.
        """
        row = row_of(attributed(entry))
        with store_errors("written"):
            if connection is not None:
                return self._insert(connection, row).record_id
            if self.state.dialect.name == "postgresql":
                return self._batches.submit(row)
            witnessed = self.witness.read()
            with self.state.begin() as own:
                receipt = self._insert(own, row)
                # After a rollback the witness stays put, or new records would hide the loss.
                continues = not witnessed or _descends_from(own, witnessed)
        if continues:
            self.witness.write(receipt)
        return receipt.record_id

    def lock(self, connection: sa.Connection) -> None:
        """Hold back other writers until this transaction ends."""
        connection.execute(tables.head.update().values(last_id=tables.head.c.last_id))

    def receipt(self, record_id: int) -> str:
        with store_errors("read"), self.state.connect() as connection:
            record_hash = stored_hash(connection, record_id)
        if record_hash is None:
            raise StewardError(f"The audit log has no record {record_id}.")
        return str(Receipt.of(record_id, record_hash))

    def holds(self, record_id: int) -> bool | None:
        """Whether one record matches its hash. None if the key or the record before is not here."""
        pair = sa.select(tables.records).where(
            tables.records.c.id.between(record_id - 1, record_id)
        )
        with store_errors("read"), self.state.connect() as connection:
            rows = {row.id: row._asdict() for row in connection.execute(pair)}
        row, before = rows.get(record_id), rows.get(record_id - 1)
        if not row or not (before or record_id == 1):
            return None
        if any(each["key_id"] != self.key.id for each in rows.values()):
            return None
        link = self.key.link_after(before["hash"]) if before else FIRST_LINK
        if row["text"] is not None and text_digest(row["salt"], row["text"]) != row["text_digest"]:
            return False
        return bool(self.key.record_hash(link, row) == row["hash"])

    def records(
        self, *, newest_first: bool = False, limit: int | None = None, **filters: Any
    ) -> list[Record]:
        """The records that match the fields of a `Filter`, for Steward's own use."""
        return list(self.stream(Filter(**filters), newest_first=newest_first, limit=limit))

    def stream(
        self, wanted: Filter, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Record]:
        """To show records to a person, use `steward.audit.review`, which records the read."""
        with store_errors("read"):
            for page in pages(self.state, wanted, newest_first=newest_first, limit=limit):
                yield from map(record_of, page)

    def _append_together(self, rows: list[dict[str, Any]]) -> list[int]:
        if ids := race(self.state, self.key, rows):
            return ids
        with self.state.begin() as connection:  # waiting for the lock, it cannot lose again
            return [self._insert(connection, row).record_id for row in rows]

    def _insert(self, connection: sa.Connection, row: dict[str, Any]) -> Receipt:
        record_id, link = _take_next_id(connection)
        row = chained(row, record_id, link, self.key)
        connection.execute(_ADD_RECORD, row)
        if reads := read_rows(row):
            connection.execute(_ADD_READS, reads)
        connection.execute(_MOVE_HEAD, {"link": self.key.link_after(row["hash"])})
        return Receipt.of(record_id, row["hash"])


def _descends_from(connection: sa.Connection, receipt: Receipt) -> bool:
    if receipt.matches(stored_hash(connection, receipt.record_id)):
        return True
    oldest = connection.scalar(sa.select(sa.func.min(tables.records.c.id)))
    return bool(receipt.record_id < oldest)  # retention removed it


def _take_next_id(connection: sa.Connection) -> tuple[int, str]:
    if connection.dialect.name == "postgresql":
        connection.execute(_WAIT_BRIEFLY_AND_FLUSH)
    match [tuple(row) for row in connection.execute(_TAKE_NEXT_ID)]:
        case [(int(record_id), link)]:
            return record_id, link
    raise AuditUnavailable(
        "The audit log's head was removed or altered, so Steward stopped. "
        "Run `steward audit verify`, and restore the state database from a backup."
    )


@contextmanager
def store_errors(action: str) -> Iterator[None]:
    try:
        yield
    except sa.exc.SQLAlchemyError as error:
        # Only the first line: the rest of a driver's message can quote the row.
        cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
        raise AuditUnavailable(
            f"The audit log cannot be {action} ({cause}), so Steward stopped. Check that the "
            "state database is up and has space, then run `steward audit verify`."
        ) from error


def stored_hash(connection: sa.Connection, record_id: int) -> str | None:
    found: str | None = connection.scalar(_HASH, {"id": record_id})
    return found
