"""Appends on Postgres in one statement, so that no process holds the head while it computes.

A writer that held it across round trips would stop every replica whenever its own process paused,
as one does to draw a chart.
"""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from steward.audit import tables
from steward.audit.chain import AuditKey
from steward.audit.rows import chained, read_rows

MOST_RACES = 20

# Writes nothing unless the head is still the one that the hashes were computed from.
_APPEND = sa.text("""
WITH moved AS (
    UPDATE audit_head SET last_id = :last_id, link = :link
    FROM (SELECT set_config('lock_timeout', '30s', true),
                 set_config('synchronous_commit', 'on', true)) AS settings
    WHERE last_id = :seen_id AND link = :seen_link
    RETURNING 1
), records AS (
    INSERT INTO audit_records
    SELECT added.* FROM moved, json_populate_recordset(NULL::audit_records, :records) AS added
), reads AS (
    INSERT INTO audit_reads
    SELECT added.* FROM moved, json_populate_recordset(NULL::audit_reads, :reads) AS added
)
SELECT count(*) FROM moved
""")
_HEAD = sa.select(tables.head)


def race(state: sa.Engine, key: AuditKey, rows: Sequence[dict[str, Any]]) -> list[int] | None:
    """The new records' ids. None if other writers kept winning, or the head is not one row."""
    with state.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for _ in range(MOST_RACES):
            heads = connection.execute(_HEAD).all()
            if len(heads) != 1:
                break
            seen_id, seen_link = heads[0]
            records, link = [], seen_link
            for record_id, row in enumerate(rows, seen_id + 1):
                records.append(chained(row, record_id, link, key))
                link = key.link_after(records[-1]["hash"])
            values = {
                "seen_id": seen_id,
                "seen_link": seen_link,
                "last_id": record_id,
                "link": link,
            }
            values["records"] = json.dumps(records)
            values["reads"] = json.dumps([read for each in records for read in read_rows(each)])
            if connection.scalar(_APPEND, values):
                return [record["id"] for record in records]
    return None
