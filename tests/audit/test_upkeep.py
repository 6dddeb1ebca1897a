from datetime import UTC, datetime

import pytest

from steward.audit import retention
from steward.audit.checkpoint import sign_checkpoint
from steward.audit.entry import Entry
from steward.audit.erasure import drop_old_copies, erase_records
from steward.audit.receipt import Receipt
from steward.audit.retention import prune
from steward.audit.tables import records
from steward.audit.verify import verify
from steward.core.errors import StewardError

BY = Entry("", "operator:test")


def erase(log, *ids):
    with log.state.begin() as connection:
        erase_records(log, connection, ids, BY)
    assert drop_old_copies(log.state)


def test_erased_text_is_gone_and_everything_still_verifies(filled, tmp_path):
    pins = {
        "checkpoints": [sign_checkpoint(filled)],
        "receipts": [Receipt.parse(filled.receipt(3))],
    }

    erase(filled, 1, 3, 5)
    erase(filled, 5, 6)

    queries, report = filled.records(kind="query"), verify(filled, **pins)
    assert [r.erased_by for r in queries] == [7, None, 7, None, 7, 8]
    assert [r.id for r in queries if r.question or r.proposed_sql] == [2, 4]
    assert (report.intact, report.erased) == (True, 4)
    if filled.state.dialect.name == "sqlite":
        on_disk = b"".join(path.read_bytes() for path in tmp_path.iterdir())
        assert b"secret question 2" in on_disk and b"secret question 3" not in on_disk


def test_one_records_erasure_does_not_cover_another(filled):
    erase(filled, 1)
    with filled.state.begin() as connection:
        first = connection.execute(records.select().where(records.c.id == 1)).one()
        copied = {
            name: getattr(first, name) for name in ("text", "salt", "erased_by", "erasure_seal")
        }
        connection.execute(records.update().where(records.c.id == 2).values(copied))

    assert [problem.record for problem in verify(filled).problems] == [2]


def test_retention_removes_the_oldest_and_the_rest_verifies(filled, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_SIZE", 2)
    receipt = Receipt.parse(filled.receipt(2))

    assert prune(filled, filled.records()[3].recorded_at, BY) == 3

    assert [r.id for r in filled.records(kind="query")] == [4, 5, 6]
    assert verify(filled).intact and filled.records(table="teams") == []
    assert "retention removed" in verify(filled, receipts=[receipt]).problems[0].message
    with filled.state.begin() as connection:
        connection.execute(records.delete().where(records.c.id == 4))
    assert verify(filled).problems[0].record == 4
    with pytest.raises(StewardError, match="Nothing was deleted"):
        prune(filled, datetime.now(UTC), BY)


def test_the_log_goes_on_after_all_of_it_has_expired(filled):
    assert [prune(filled, datetime.now(UTC), BY) for _ in range(2)] == [6, 1]

    newest = filled.append(Entry("query", "bo"))

    assert verify(filled).intact
    if filled.witness.path:
        assert filled.witness.read().record_id == newest
