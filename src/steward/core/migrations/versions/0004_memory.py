"""The memory table."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", sa.Integer, primary_key=True),
        *(
            sa.Column(n, sa.Text, nullable=False)
            for n in ("owner", "kind", "topic", "text", "lesson")
        ),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("approved_by", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("memories_owner", "memories", ["owner", "kind"])
