"""The console's sessions, sign-in links and API tokens, and policy changes awaiting approval."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "console_passes",
        sa.Column("digest", sa.Text, primary_key=True),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("kind", "rights", "label", "operator")),
        sa.Column("person", sa.Text, nullable=False, index=True),
        sa.Column("notice", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False, index=True),
        sa.Column("used_at", sa.DateTime),
    )
    op.create_table(
        "policy_proposals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("base_version", sa.Integer, nullable=False),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("author", "reason", "source", "text")),
        sqlite_autoincrement=True,
    )
