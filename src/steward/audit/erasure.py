"""Erasing personal text. The rest of each record stays, and the chain still verifies."""

from collections.abc import Iterator
from dataclasses import replace

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog, store_errors
from steward.audit.rows import PERSONAL, Record, record_of
from steward.audit.search import Filter, pages
from steward.audit.tables import records

_ERASE = (
    records.update()
    .where(records.c.id == sa.bindparam("record_id"))
    .values(text=sa.null(), salt=sa.null())
)


def erase(log: AuditLog, wanted: Filter, by: Entry, containing: str = "") -> int:
    """Erase the question, SQL and note of the matching records, and return how many had any.

    `by` says who asks and why. Each batch commits with the erasure record that lists it, so an
    interrupted erasure leaves a valid log and can be run again.
    """
    count = 0
    with store_errors("written"):
        for batch in _batches(log, wanted, containing.casefold()):
            _erase_batch(log, batch, by)
            count += len(batch)
        if not count:
            log.append(replace(by, kind="erasure", row_count=0))
        drop_old_copies(log.state)
    return count


def drop_old_copies(state: sa.Engine) -> None:
    """SQLite's write-ahead log holds earlier versions of pages until it is emptied."""
    if state.dialect.name == "sqlite":
        with state.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _batches(log: AuditLog, wanted: Filter, containing: str) -> Iterator[list[Record]]:
    for page in pages(log.state, wanted):
        with_text = (record_of(row) for row in page if row["text"] is not None)
        if batch := [record for record in with_text if _mentions(record, containing)]:
            yield batch


def _mentions(record: Record, text: str) -> bool:
    spellings = {text, text.replace("'", "''"), text.replace("'", "\\'")}  # O'Neil, in SQL
    fields = [getattr(record, name).casefold() for name in PERSONAL]
    return any(spelling in field for spelling in spellings for field in fields)


def _erase_batch(log: AuditLog, batch: list[Record], by: Entry) -> None:
    listed = {"records": [record.id for record in batch]}
    with log.state.begin() as connection:
        entry = replace(by, kind="erasure", row_count=len(batch), details=listed)
        erased_by = log.append(entry, connection)
        proofs = [
            {
                "record_id": record.id,
                "erased_by": erased_by,
                "erasure_seal": log.key.erasure_seal(record.hash, erased_by),
            }
            for record in batch
        ]
        connection.execute(_ERASE, proofs)
