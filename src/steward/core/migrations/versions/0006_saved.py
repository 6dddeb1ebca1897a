"""Saved dashboards, digests and alerts."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "dashboards",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("owner", "name_key", "spec")),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("owner", "name_key", name="uq_dashboards_name"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_dashboards_name_key", "dashboards", ["name_key"])
    op.create_table(
        "schedules",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("surface", "spec")),
        sa.Column("due_at", sa.DateTime, nullable=False, index=True),
        sa.Column("judged_until", sa.Date),
        sqlite_autoincrement=True,
    )
