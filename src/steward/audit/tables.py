"""The log's tables in the state database."""

import sqlalchemy as sa

from steward.core.state import metadata

RECORD_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

records = sa.Table(
    "audit_records",
    metadata,
    sa.Column("id", RECORD_ID, primary_key=True, autoincrement=False),  # from 1, with no gaps
    # Fixed-width ISO 8601 in UTC, so that what is hashed is exactly what filters compare.
    sa.Column("recorded_at", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("decision", sa.Text, nullable=False),
    sa.Column("answer_id", sa.Text, nullable=False),
    sa.Column("facts", sa.Text, nullable=False),  # JSON: the entry's other fields
    sa.Column("text_digest", sa.Text, nullable=False),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("hash", sa.Text, nullable=False),  # of all the above and the previous record
    # Either the personal text (JSON) and its salt, or the proof that they were erased.
    sa.Column("text", sa.Text),
    sa.Column("salt", sa.Text),
    sa.Column("erased_by", RECORD_ID),
    sa.Column("erasure_seal", sa.Text),
)
for name in ("recorded_at", "kind", "channel", "decision", "answer_id"):
    sa.Index(f"audit_by_{name}", records.c[name], records.c.id)
sa.Index("audit_by_subject", sa.func.lower(records.c.subject), records.c.id)

# What each record read, in lower case. A table has a row of its own, with an empty column name.
reads = sa.Table(
    "audit_reads",
    metadata,
    sa.Column("record_id", RECORD_ID, primary_key=True),
    sa.Column("qualifier", sa.Text, primary_key=True),  # the schema, if the name has one
    sa.Column("table_name", sa.Text, primary_key=True),
    sa.Column("column_name", sa.Text, primary_key=True),
    sa.Index("audit_by_table", "table_name", "column_name", "record_id"),
    sa.Index("audit_by_column", "column_name", "record_id"),
    sqlite_with_rowid=False,
)

# For each term, the records of one block that have it, as a Roaring bitmap. See `index`.
terms = sa.Table(
    "audit_terms",
    metadata,
    sa.Column("field", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, primary_key=True),
    sa.Column("block", sa.Integer, primary_key=True, index=True),
    sa.Column("ids", sa.LargeBinary, nullable=False),
)

# One row, which writers lock. `link` is what the next record chains to.
head = sa.Table(
    "audit_head",
    metadata,
    sa.Column("last_id", RECORD_ID, nullable=False),
    sa.Column("link", sa.Text, nullable=False),
)

# For the records whose own key was lost: a signature by a later key. See `countersign`.
countersignatures = sa.Table(
    "audit_countersignatures",
    metadata,
    sa.Column("record_id", RECORD_ID, primary_key=True, autoincrement=False),
    sa.Column("key_id", sa.Text, nullable=False),
    sa.Column("signature", sa.Text, nullable=False),
)
