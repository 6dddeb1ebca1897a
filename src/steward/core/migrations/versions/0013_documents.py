"""Documents, their passages and their access lists."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("origin", sa.Text, nullable=False, unique=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("title", "digest")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("given_access", "rules")),
        sa.Column("rules_catalog", sa.Integer),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "document_passages",
        sa.Column("key", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("document", "position")),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("text", "heading", "link", "version")),
        *(sa.Column(name, sa.Integer) for name in ("page", "second")),
    )
    op.create_index("document_passages_document", "document_passages", ["document", "position"])
    op.create_table(
        "document_readers",
        sa.Column("reader", sa.Text, primary_key=True),
        sa.Column("document", sa.Integer, primary_key=True, autoincrement=False),
    )
    op.create_index("document_readers_document", "document_readers", ["document"])
