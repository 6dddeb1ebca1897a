"""The service tables."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "answers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False, index=True),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "turns",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("thread", sa.Text, nullable=False),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("answer_id", sa.Text, nullable=False, index=True),
        sa.Index("ix_turns_thread", "thread", "asker", "id"),
    )
    op.create_table(
        "feedback",
        sa.Column("answer_id", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("signal", sa.Text, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "chat_events",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("ticket", sa.Text, nullable=False, unique=True),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("received_at", sa.DateTime, nullable=False, index=True),
        sa.Column("sealed", sa.LargeBinary),
        sa.Column("pending", sa.Boolean, nullable=False),
        sa.Column("throttled", sa.Boolean, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("held_until", sa.DateTime, nullable=False),
        sa.Column("progress_message", sa.Text, nullable=False),
        sa.Column("replied", sa.Boolean, nullable=False),
        sa.Index("ix_chat_events_pending", "pending", "id"),
        sa.Index("ix_chat_events_lane", "lane", "pending", "id"),
        sa.Index("ix_chat_events_actor", "actor", "received_at"),
    )
    op.create_table(
        "help_requests",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("answer_id", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("closed_at", sa.DateTime),
        sa.UniqueConstraint("kind", "answer_id", name="uq_help_requests_answer"),
    )
