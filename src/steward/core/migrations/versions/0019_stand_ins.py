"""New tables and columns that may stand in for restricted ones."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "policy_stand_ins",
        sa.Column("table_name", sa.Text, primary_key=True),
        sa.Column("column_name", sa.Text, primary_key=True),
        sa.Column("is_held", sa.Boolean, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
