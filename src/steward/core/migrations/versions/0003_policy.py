"""The policy tables."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "policy_versions",
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *_texts("author", "reason", "source", "text"),
    )
    op.create_table(
        "policy_entries", *_texts("kind", "key", "body"), sa.PrimaryKeyConstraint("kind", "key")
    )
    head = op.create_table(
        "policy_head",
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        *_texts("digest", "file_digest"),
    )
    op.bulk_insert(head, [{"revision": 0, "version": 0, "digest": "", "file_digest": ""}])


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]
