"""Reading the log on a person's behalf, which is itself recorded."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.audit.rows import Record
from steward.audit.search import Filter

# A reader can type anything into these, such as the name of someone who is later erased.
_TYPED = ("subject", "alias", "table", "column", "channel", "client", "kind", "answer_id")


def review(
    log: AuditLog,
    wanted: Filter,
    by: Entry,
    *,
    newest_first: bool = False,
    limit: int | None = None,
) -> Iterator[Record]:
    """Append `by` (an `audit_read` or an `export`), then return the matches from before it."""
    read_id = record_read(log, wanted, replace(by, details={**by.details, "limit": limit}))
    earlier = replace(wanted, last_id=min(wanted.last_id, read_id - 1))
    return log.stream(earlier, newest_first=newest_first, limit=limit)


def record_read(log: AuditLog, wanted: Filter, by: Entry) -> int:
    """What the reader typed goes into the record's note, which can be erased."""
    unfiltered = asdict(Filter())
    asked = {name: value for name, value in asdict(wanted).items() if value != unfiltered[name]}
    typed = [f"{name}: {asked.pop(name)}" for name in _TYPED if name in asked]
    note = "\n".join(filter(None, [by.note, *typed]))
    return log.append(replace(by, details={**by.details, "filter": asked}, note=note))
