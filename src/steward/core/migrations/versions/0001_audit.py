"""The audit tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RECORD_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "audit_records",
        sa.Column("id", RECORD_ID, primary_key=True, autoincrement=False),
        sa.Column("recorded_at", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("answer_id", sa.Text, nullable=False),
        sa.Column("facts", sa.Text, nullable=False),
        sa.Column("text_digest", sa.Text, nullable=False),
        sa.Column("key_id", sa.Text, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("text", sa.Text),
        sa.Column("salt", sa.Text),
        sa.Column("erased_by", RECORD_ID),
        sa.Column("erasure_seal", sa.Text),
    )
    for name in ("recorded_at", "kind", "channel", "decision", "answer_id"):
        op.create_index(f"audit_by_{name}", "audit_records", [name, "id"])
    op.create_index("audit_by_subject", "audit_records", [sa.text("lower(subject)"), "id"])

    op.create_table(
        "audit_reads",
        sa.Column("record_id", RECORD_ID, primary_key=True),
        sa.Column("qualifier", sa.Text, primary_key=True),
        sa.Column("table_name", sa.Text, primary_key=True),
        sa.Column("column_name", sa.Text, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("audit_by_table", "audit_reads", ["table_name", "column_name", "record_id"])
    op.create_index("audit_by_column", "audit_reads", ["column_name", "record_id"])

    head = op.create_table(
        "audit_head",
        sa.Column("last_id", RECORD_ID, nullable=False),
        sa.Column("link", sa.Text, nullable=False),
    )
    op.bulk_insert(head, [{"last_id": 0, "link": ""}])
