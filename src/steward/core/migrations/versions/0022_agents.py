"""The rows that agents have got today, and the ends of the identity provider's tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.create_table(
        "agent_rows",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("spent", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "token_cutoffs",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("ended_at", sa.DateTime, nullable=False),
    )
