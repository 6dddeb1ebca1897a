"""What each catalog version was made from, and by whom."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("author", "note"):
        column = sa.Column(name, sa.Text, nullable=False, server_default="")
        op.add_column("catalog_versions", column)
    op.create_table(
        "catalog_written",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("file", "section", "name", "digest", "tables", "body"),
        sa.Column("added_in", sa.Integer, nullable=False),
        sa.Column("removed_in", sa.Integer),
    )
    op.create_table(
        "catalog_files", *_texts("name", "digest", "stamp"), sa.PrimaryKeyConstraint("name")
    )
    op.drop_index("catalog_terms_key", "catalog_terms")
    op.create_index("catalog_terms_key", "catalog_terms", ["key", "owner"])


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]
