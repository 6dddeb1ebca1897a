"""Checking the whole log, and any receipts and checkpoints against it."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

import sqlalchemy as sa

from steward.audit.chain import FIRST_LINK, AuditKey
from steward.audit.checkpoint import Checkpoint
from steward.audit.log import AuditLog, store_errors, stored_hash
from steward.audit.receipt import Receipt
from steward.audit.report import Report
from steward.audit.tables import head, reads, records
from steward.audit.walk import Walk
from steward.core.state import snapshot


def verify(
    log: AuditLog,
    *,
    checkpoints: Iterable[Checkpoint] = (),
    receipts: Iterable[Receipt] = (),
    previous_keys: Iterable[bytes] = (),
) -> Report:
    """Writes nothing and blocks no writer."""
    keys = {key.id: key for key in (log.key, *map(AuditKey, previous_keys))}
    witnessed = log.witness.read()  # before the snapshot, so that it cannot be ahead of it
    with store_errors("read"), snapshot(log.state) as connection:
        removed_through, link = _start(connection)
        report = Report(removed_through=removed_through)
        walk = Walk(keys, report, link)
        walk.run(connection)
        report.last_id = walk.last_id
        if report.countersigned:
            report.confirmed.append(
                f"An audit key was lost, so {report.countersigned:,} record(s) are verified only "
                "from the day that was accepted. See `steward audit list --kind key_change`."
            )
        _check_head(connection, walk, report)
        _check_strays(connection, report)
        if witnessed and witnessed.record_id > removed_through:
            _check_pin(connection, report, witnessed, f"The file {log.witness.path}")
        for receipt in receipts:
            _check_receipt(connection, report, receipt)
        for checkpoint in checkpoints:
            _check_checkpoint(connection, report, checkpoint, keys)
    if report.intact and walk.index_fault:  # after any other fault it is no news
        report.flag(*walk.index_fault)
    return report


def _start(connection: sa.Connection) -> tuple[int, str]:
    """Where the newest retention record says the chain begins. The walk checks that record."""
    newest = sa.select(records.c.facts).where(records.c.kind == "retention")
    facts = connection.scalar(newest.order_by(records.c.id.desc()).limit(1))
    with suppress(ValueError, TypeError, LookupError, OverflowError):
        details = json.loads(facts or "{}")["details"]
        if 0 < int(details["removed_through"]) < 2**63:
            return int(details["removed_through"]), str(details["link"])
    return 0, FIRST_LINK


def _check_head(connection: sa.Connection, walk: Walk, report: Report) -> None:
    last = walk.last_id
    match [tuple(row) for row in connection.execute(sa.select(head).limit(2))]:
        case [(int(head_id), _)] if head_id > last:
            walk.expect_through(head_id, "the end of the log was cut off")
        case [(head_id, link)] if head_id == last and walk.link in (link, None):
            pass
        case _:
            report.flag(
                last + 1,
                f"The log ends at record {last}, and its head does not vouch for that: "
                f"records from {last + 1} on were cut off, or the head was altered.",
            )


def _check_strays(connection: sa.Connection, report: Report) -> None:
    """Rows that filters would return, but the walk did not pass."""
    early = sa.select(sa.func.min(records.c.id)).where(records.c.id <= report.removed_through)
    if (stray := connection.scalar(early)) is not None:
        report.flag(stray, f"Record {stray} lies before the start of the chain: it was forged.")
    if not report.intact:  # a deleted record's index entries are no news
        return
    for outside in (
        reads.c.record_id <= report.removed_through,
        reads.c.record_id > report.last_id,
    ):
        stray = connection.scalar(sa.select(reads.c.record_id).where(outside).limit(1))
        if stray is not None:
            report.flag(
                report.last_id + 1,
                f"The index of tables and columns lists record {stray!r:.20}, which is not there.",
            )


def _check_receipt(connection: sa.Connection, report: Report, receipt: Receipt) -> None:
    name = f"Receipt {receipt}"
    if receipt.record_id <= report.removed_through:
        report.flag(receipt.record_id, f"{name} cannot be checked: retention removed its record.")
    elif _check_pin(connection, report, receipt, name):
        report.confirmed.append(f"{name} matches record {receipt.record_id}.")


def _check_checkpoint(
    connection: sa.Connection, report: Report, checkpoint: Checkpoint, keys: Mapping[str, AuditKey]
) -> None:
    record_id = checkpoint.record
    signed = (record_id, checkpoint.hash, checkpoint.signed_at)
    if checkpoint.signature not in (key.checkpoint_signature(*signed) for key in keys.values()):
        report.flag(
            record_id,
            f"The checkpoint at record {record_id} has a bad signature: it was edited, "
            "or signed with another key.",
        )
        return
    name = f"The checkpoint of {checkpoint.signed_at[:19]}"
    if record_id <= report.removed_through:
        report.confirmed.append(f"{name} proves nothing now: retention removed its records.")
    elif _check_pin(connection, report, Receipt(record_id, checkpoint.hash), name):
        report.confirmed.append(f"{name} matches record {record_id}.")


def _check_pin(connection: sa.Connection, report: Report, pin: Receipt, name: str) -> bool:
    record_id, last = pin.record_id, report.last_id
    if record_id > last:
        report.flag(
            last + 1,
            f"{name} names record {record_id}, but the log ends at {last}: "
            f"records from {last + 1} on are missing.",
        )
        return False
    if not (matches := pin.matches(stored_hash(connection, record_id))):
        report.flag(record_id, f"{name} does not match record {record_id} as the log has it now.")
    return matches
