"""Recipes."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    texts = ("owner", "name_key", "status", "spec", "reach")
    op.create_table(
        "recipes",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("uses", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("reviewed_by", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_recipes_owner", "recipes", ["owner"])
