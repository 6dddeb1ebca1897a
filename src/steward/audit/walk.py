"""One pass over the chain and its search index, in constant memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from steward.audit.chain import AuditKey, text_digest
from steward.audit.index_check import IndexCheck
from steward.audit.report import Report
from steward.audit.rows import Read, reads_of
from steward.audit.search import PAGE_SIZE
from steward.audit.tables import countersignatures, reads, records

Row = Mapping[str, Any]


class Walk:
    def __init__(self, keys: Mapping[str, AuditKey], report: Report, link: str) -> None:
        self._keys = keys
        self._report = report
        self._unknown_keys: set[str] = set()
        self.last_id = report.removed_through
        # None after a record that is missing or has no known key: the next cannot be judged.
        self.link: str | None = link
        self.index_fault: tuple[int, str] | None = None

    def run(self, connection: sa.Connection) -> None:
        index = IndexCheck(connection, self.last_id)
        for page in _pages(connection, after=self.last_id):
            indexed = _indexed_reads(connection, page[0]["id"], page[-1]["id"])
            signed = _countersignatures(connection, page[0]["id"], page[-1]["id"])
            for row in page:
                self._step(row, indexed[row["id"]], signed.get(row["id"]))
                index.step(row)
        self.index_fault = index.fault(self.last_id)

    def expect_through(self, record_id: int, cause: str) -> None:
        first = self.last_id + 1
        if first <= record_id:
            span = f"Records {first} to {record_id} are" if first < record_id else None
            self._report.flag(first, f"{span or f'Record {first} is'} missing: {cause}.")
            self.link = None

    def _step(self, row: Row, indexed: set[Read], countersigned: Row | None) -> None:
        self.expect_through(row["id"] - 1, "deleted or renumbered")
        self.last_id = row["id"]
        self._report.records += 1
        if countersigned and countersigned["key_id"] in self._keys:
            self._step_countersigned(row, indexed, countersigned)
            return
        key = self._keys.get(row["key_id"])
        if key is None:
            self._flag_unknown_key(row)
            self.link = None
            return
        if self.link is not None and (fault := self._fault(row, key, self.link, indexed)):
            self._report.flag(row["id"], f"Record {row['id']} {fault}.")
        self.link = key.link_after(row["hash"])

    def _step_countersigned(self, row: Row, indexed: set[Read], countersigned: Row) -> None:
        key = self._keys[countersigned["key_id"]]
        self._report.countersigned += 1
        if key.countersignature(row) != countersigned["signature"]:
            self._report.flag(row["id"], f"Record {row['id']} does not match its countersignature.")
        elif fault := self._content_fault(row, indexed):
            self._report.flag(row["id"], f"Record {row['id']} {fault}.")
        self.link = key.link_after(row["hash"])

    def _fault(self, row: Row, key: AuditKey, link: str, indexed: set[Read]) -> str | None:
        if key.record_hash(link, row) != row["hash"]:
            return "does not match its hash: it was edited, moved or forged"
        return self._content_fault(row, indexed)

    def _content_fault(self, row: Row, indexed: set[Read]) -> str | None:
        if indexed != reads_of(row["facts"]):
            return "has altered entries in the index of tables and columns, so filters mislead"
        if row["erased_by"] is not None or row["erasure_seal"] is not None:
            return self._erasure_fault(row)
        if row["text"] is None and row["salt"] is None:
            return "had its text removed with no erasure record" if row["text_digest"] else None
        if text_digest(row["salt"], row["text"]) != row["text_digest"]:
            return "had its question, SQL or note edited"
        return None

    def _erasure_fault(self, row: Row) -> str | None:
        seals = (key.erasure_seal(row["hash"], row["erased_by"]) for key in self._keys.values())
        if row["erasure_seal"] not in seals:
            return "is marked as erased, but no erasure record covers it"
        if row["text"] is not None or row["salt"] is not None:
            return "was erased, but has text again"
        self._report.erased += 1
        return None

    def _flag_unknown_key(self, row: Row) -> None:
        if row["key_id"] in self._unknown_keys:
            return
        if len(self._unknown_keys) < PAGE_SIZE:
            self._unknown_keys.add(row["key_id"])
        self._report.flag(
            row["id"],
            f"Record {row['id']} is the first with the unknown key {row['key_id']!r:.20}. It was "
            "forged, or STEWARD_AUDIT_KEY changed: then add the old one to audit.previous_keys.",
        )


def _pages(connection: sa.Connection, after: int) -> Iterator[list[Row]]:
    names = records.c.keys()
    query = sa.select(records).order_by(records.c.id).limit(PAGE_SIZE)
    while rows := connection.execute(query.where(records.c.id > after)).all():
        yield [dict(zip(names, row, strict=True)) for row in rows]
        after = rows[-1].id


def _countersignatures(connection: sa.Connection, first: int, last: int) -> dict[int, Row]:
    query = sa.select(countersignatures).where(countersignatures.c.record_id.between(first, last))
    return {row.record_id: row._asdict() for row in connection.execute(query)}


def _indexed_reads(connection: sa.Connection, first: int, last: int) -> dict[int, set[Read]]:
    found = defaultdict(set)
    query = sa.select(reads).where(reads.c.record_id.between(first, last))
    for record_id, qualifier, table, column in connection.execute(query).all():
        found[record_id].add((qualifier, table, column))
    return found
