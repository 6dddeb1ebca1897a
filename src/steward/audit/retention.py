"""Deleting the oldest records. A retention record tells `verify` where the chain now starts."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from steward.audit.chain import AuditKey
from steward.audit.countersign import linking_key_id
from steward.audit.entry import Entry
from steward.audit.erasure import drop_old_copies
from steward.audit.index import drop_through
from steward.audit.log import AuditLog, store_errors
from steward.audit.rows import timestamp
from steward.audit.tables import countersignatures, reads, records
from steward.audit.verify import verify
from steward.core.errors import StewardError

BATCH_SIZE = 5000  # queries wait while a batch is deleted


def prune(log: AuditLog, before: datetime, by: Entry, previous_keys: Collection[bytes] = ()) -> int:
    """Delete the records from before a time, and return how many there were."""
    report = verify(log, previous_keys=previous_keys)
    if not report.intact:  # or backdating a record would get it deleted with a clean trail
        raise StewardError(
            f"Nothing was deleted, because the log does not verify. {report.problems[0].message} "
            "Run `steward audit verify`."
        )
    keys = {key.id: key for key in (log.key, *map(AuditKey, previous_keys))}
    entry = replace(by, kind="retention", details={"before": timestamp(before)})
    with store_errors("written"):
        last = min(_last_expired(log.state, before), report.last_id)
        removed = sum(
            _remove_through(log, min(start + BATCH_SIZE, last), entry, keys)
            for start in range(report.removed_through, last, BATCH_SIZE)
        )
        if removed:
            drop_through(log.state, last)
        drop_old_copies(log.state)
    return removed


def _last_expired(state: sa.Engine, before: datetime) -> int:
    """The end of the unbroken run of expired records: a clock may have stepped back."""
    kept = sa.select(sa.func.min(records.c.id)).where(records.c.recorded_at >= timestamp(before))
    with state.connect() as connection:
        if (first_kept := connection.scalar(kept)) is not None:
            return int(first_kept) - 1
        return connection.scalar(sa.select(sa.func.max(records.c.id))) or 0


def _remove_through(log: AuditLog, last: int, entry: Entry, keys: dict[str, AuditKey]) -> int:
    with log.state.begin() as connection:
        # Taking the head first queues this behind any other prune, as it does appends.
        log.lock(connection)
        row = connection.execute(sa.select(records).where(records.c.id == last)).one_or_none()
        if row is None:  # the other prune got here first
            return 0
        count = connection.execute(records.delete().where(records.c.id <= last)).rowcount
        connection.execute(reads.delete().where(reads.c.record_id <= last))
        key = keys[linking_key_id(connection, last, row.key_id)]
        connection.execute(countersignatures.delete().where(countersignatures.c.record_id <= last))
        start = {"removed_through": last, "link": key.link_after(row.hash)}
        log.append(replace(entry, row_count=count, details={**entry.details, **start}), connection)
    return count
