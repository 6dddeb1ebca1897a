"""Erasing records' personal text. The rest of each record stays, and the chain still verifies."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.audit.tables import records

BATCH_SIZE = 1000

_ERASE = (
    records.update()
    .where(records.c.id == sa.bindparam("record_id"))
    .values(text=sa.null(), salt=sa.null())
)


def erase_records(log: AuditLog, connection: sa.Connection, ids: Sequence[int], by: Entry) -> None:
    """Erase the question, SQL and note of up to `BATCH_SIZE` records, and record that it was done.

    `by` says who asks and why. Records that have no text any more are passed over.
    """
    log.lock(connection)  # so that two erasures cannot both take one record
    with_text = sa.select(records.c.id, records.c.hash).where(
        records.c.id.in_(ids), records.c.text.is_not(None)
    )
    hashes = dict(connection.execute(with_text.order_by(records.c.id)).all())
    if not hashes:
        return
    entry = replace(by, kind="erasure", row_count=len(hashes), details={"records": list(hashes)})
    erased_by = log.append(entry, connection)
    proofs = [
        {
            "record_id": record_id,
            "erased_by": erased_by,
            "erasure_seal": log.key.erasure_seal(record_hash, erased_by),
        }
        for record_id, record_hash in hashes.items()
    ]
    connection.execute(_ERASE, proofs)


def drop_old_copies(state: sa.Engine) -> bool:
    """Empty SQLite's write-ahead log, which holds earlier versions of pages.

    Returns False if a long read by another process kept it from being emptied.
    """
    if state.dialect.name != "sqlite":
        return True
    with state.connect() as connection:
        is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    return not is_busy
