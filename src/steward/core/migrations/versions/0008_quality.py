"""A memory's share of users, each answer's outcome, and eval runs."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("memories", sa.Column("share", sa.Integer, nullable=False, server_default="100"))
    op.create_table(
        "outcomes",
        sa.Column("answer_id", sa.Text, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("person", "status")),
        sa.Column("is_reply", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("seconds", "cost")),
        sa.Column("tokens", sa.Integer, nullable=False),
    )
    op.create_table(
        "eval_runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
    )
