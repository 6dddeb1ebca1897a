"""The audit log's search index, the directory's past, and stewards' reviews of memories."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "audit_terms",
        sa.Column("field", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, primary_key=True),
        sa.Column("block", sa.Integer, primary_key=True, index=True),
        sa.Column("ids", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "policy_past_people",
        sa.Column("replaced_at", sa.DateTime, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("body", sa.Text),
    )
    op.create_table(
        "memory_reviews",
        sa.Column("memory_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("declined", sa.Boolean, nullable=False),
        sa.Column("sealed", sa.LargeBinary),
    )
