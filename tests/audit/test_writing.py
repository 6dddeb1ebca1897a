import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import pytest
import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog, AuditUnavailable
from steward.audit.verify import verify
from steward.core.state import open_state

WRITER = """
import sys
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.state import open_state
log = AuditLog(open_state(sys.argv[1]), b"key")
print(flush=True)
input()
for _ in range(40):
    log.append(Entry("query", "process", question="q"))
"""


def test_every_field_comes_back(log):
    texts = {field.name: f"{field.name} 销售" for field in fields(Entry) if field.type is str}
    entry = Entry(
        **texts,
        refers_to=1,
        reads={"t": ["a"]},
        masks={"t.a": "hash"},
        row_filters=["t"],
        policy_version=0,
        catalog_version=2,
        row_count=0,
        details={"n": [1]},
    )

    log.append(entry)

    [record] = log.records()
    assert {field.name: getattr(record, field.name) for field in fields(Entry)} == vars(entry)


def test_odd_text_is_still_recorded(log):
    odd = "a\0\ud800" + "长" * 5000
    log.append(Entry("refusal", odd, channel=odd, reads={odd: [odd]}, proposed_sql=odd))

    assert verify(log).intact and len(log.records(subject=odd)) == 1


def test_threads_and_processes_write_one_chain_while_it_is_verified(log, url):
    command = [sys.executable, "-c", WRITER, url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen(command, **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()

    with ThreadPoolExecutor(6) as pool:
        waits = [pool.submit(process.communicate, b"\n") for process in processes]
        appends = [pool.submit(log.append, Entry("query", "thread")) for _ in range(80)]
        while not all(work.done() for work in waits + appends):
            assert verify(log).intact

    report = verify(log)
    assert (report.intact, report.records, len({a.result() for a in appends})) == (True, 160, 80)


def test_a_record_rolls_back_with_its_transaction_and_leaves_no_gap(log):
    with log.state.connect() as connection:
        log.append(Entry("policy_change", "ana"), connection)
        connection.rollback()

    assert log.append(Entry("query", "bo")) == 1 and verify(log).intact


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_full_store_refuses_and_then_recovers(filled):
    def cap(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    filled.state.dispose()
    sa.event.listen(filled.state, "connect", cap)
    with pytest.raises(AuditUnavailable, match="full") as error:
        filled.append(Entry("query", "bo", question="secret " * 10_000))
    assert "secret" not in str(error.value)

    sa.event.remove(filled.state, "connect", cap)
    filled.state.dispose()
    assert filled.append(Entry("query", "bo")) == 7 and verify(filled).intact


def test_a_server_that_goes_away_and_comes_back(postgres_url, postgres_server):
    import psycopg

    log, name = AuditLog(open_state(postgres_url), b"key"), postgres_url.rpartition("/")[2]
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
        with pytest.raises(AuditUnavailable, match="cannot be written"):
            log.append(Entry("query", "bo"))
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    assert log.append(Entry("query", "bo")) == 1
    log.state.dispose()
