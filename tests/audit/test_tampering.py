import shutil

import pytest
import sqlalchemy as sa

from steward.audit.checkpoint import sign_checkpoint
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.audit.receipt import Receipt
from steward.audit.tables import head, reads, records
from steward.audit.verify import verify
from steward.core.state import open_state

CUT = "DELETE FROM audit_records WHERE id > 4; DELETE FROM audit_reads WHERE record_id > 4"
COPIED = ", ".join(name for name in records.c.keys() if name != "id")  # noqa: SIM118


def edit(assignments):
    return f"UPDATE audit_records SET {assignments} WHERE id = 3"


def move(old, new):
    return f"UPDATE audit_records SET id = {new} WHERE id = {old}"


def copy(old, new):
    chosen = f"SELECT {new}, {COPIED} FROM audit_records WHERE id = {old}"
    return f"INSERT INTO audit_records (id, {COPIED}) {chosen}"


# What is done, and the record that `verify` must name first.
TAMPERINGS = {
    **{edit(f"{name} = 'x'"): 3 for name in COPIED.split(", ") if name != "erased_by"},
    edit("text = NULL, salt = NULL"): 3,
    edit("text = NULL, salt = NULL, text_digest = ''"): 3,
    edit("text = NULL, salt = NULL, erased_by = 6"): 3,
    edit('kind = \'retention\', facts = \'{"details": {"removed_through": 2, "link": ""}}\''): 3,
    "DELETE FROM audit_records WHERE id = 1": 1,
    "DELETE FROM audit_records WHERE id IN (3, 4)": 3,
    "DELETE FROM audit_records": 1,
    f"DELETE FROM audit_records WHERE id = 5; {move(6, 5)}; UPDATE audit_head SET last_id = 5": 5,
    f"{move(3, 99)}; {move(5, 3)}; {move(99, 5)}": 3,
    CUT: 5,
    f"{CUT}; UPDATE audit_head SET last_id = 4": 5,
    f"{CUT}; DELETE FROM audit_head": 5,
    copy(6, 7): 7,
    copy(1, 0): 0,
    "DELETE FROM audit_reads WHERE record_id = 2 AND column_name = 'salary'": 2,
    "INSERT INTO audit_reads VALUES (5, '', 'other', '')": 5,
}


def run(log, statements):
    with log.state.begin() as connection:
        for statement in statements.split("; "):
            connection.exec_driver_sql(statement)


def backup_of(log):
    with log.state.connect() as connection:
        return {
            t: connection.execute(sa.select(t)).mappings().all() for t in (records, reads, head)
        }


def restore(log, backup):
    with log.state.begin() as connection:
        for table, rows in backup.items():
            connection.execute(table.delete())
            connection.execute(table.insert(), [dict(row) for row in rows])


def test_every_kind_of_tampering_is_found_and_placed(filled):
    backup = backup_of(filled)
    for statements, place in TAMPERINGS.items():
        assert verify(filled).intact

        run(filled, statements)

        report = verify(filled)
        assert not report.intact, statements
        assert report.problems[0].record == place, statements
        assert str(place) in report.problems[0].message
        restore(filled, backup)


def test_new_records_do_not_hide_a_cut_tail(filled):
    run(filled, f"{CUT}; UPDATE audit_head SET last_id = 4")
    for _ in range(3):
        filled.append(Entry("query", "bo"))

    assert verify(filled).problems[0].record == 5


def test_a_checkpoint_or_a_receipt_shows_a_restored_backup(filled):
    backup = backup_of(filled)
    receipt = Receipt.parse(filled.receipt(filled.append(Entry("answer", "bo"))))
    pins = [{"checkpoints": [sign_checkpoint(filled)]}, {"receipts": [receipt]}]
    assert [len(verify(filled, **pin).confirmed) for pin in pins] == [1, 1]

    restore(filled, backup)

    for fault in ("records from 7 on are missing", "does not match record 7"):
        assert all(fault in verify(filled, **pin).problems[-1].message for pin in pins)
        filled.append(Entry("answer", "ana"))


def test_an_edited_checkpoint(filled):
    moved = sign_checkpoint(filled).model_copy(update={"signed_at": "2099"})

    assert "bad signature" in verify(filled, checkpoints=[moved]).problems[0].message


def test_an_embedded_log_notices_an_older_copy_of_its_file(tmp_path):
    log = AuditLog(open_state(f"sqlite:///{tmp_path}/state.db"), b"key")
    log.append(Entry("query", "bo"))
    log.state.dispose()
    shutil.copy(tmp_path / "state.db", tmp_path / "old.db")
    log.append(Entry("query", "ana"))
    log.state.dispose()

    shutil.copy(tmp_path / "old.db", tmp_path / "state.db")
    log.append(Entry("query", "bo"))
    log.append(Entry("query", "bo"))

    assert verify(log).problems[0].record == 2


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "statement",
    [
        edit("facts = x'00'"),
        edit("hash = x'00'"),
        "UPDATE audit_head SET last_id = 'x'",
        "UPDATE audit_reads SET record_id = 'x' WHERE record_id = 6",
    ],
)
def test_a_value_of_another_type(filled, statement):
    run(filled, statement)

    assert not verify(filled).intact


def test_a_rotated_key(filled):
    rotated = AuditLog(filled.state, b"new key")
    rotated.append(Entry("query", "bo"))

    assert verify(rotated, previous_keys=[b"key"]).intact
    assert "audit.previous_keys" in verify(rotated).problems[0].message
