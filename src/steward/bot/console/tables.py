"""The console's tables in the state database."""

import sqlalchemy as sa

from steward.core.state import UtcTime, metadata

# Changes that wait for a second admin. A decision removes the row, and the audit log keeps it.
proposals = sa.Table(
    "policy_proposals",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("base_version", sa.Integer, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)
