"""The catalog tables."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "catalog_versions",
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *_texts("files_digest", "conventions"),
    )
    _create_versioned("catalog_entries", *_texts("kind", "name", "lookup", "body"))
    op.create_index("catalog_entries_lookup", "catalog_entries", ["kind", "lookup"])
    _create_versioned(
        "catalog_terms",
        *_texts("key", "kind", "owner", "name"),
        sa.Column("fit", sa.Integer, nullable=False),
    )
    op.create_index("catalog_terms_key", "catalog_terms", ["key"])
    op.create_table(
        "catalog_pii_tags",
        *_texts("table_name", "column_name", "pii"),
        sa.PrimaryKeyConstraint("table_name", "column_name", "pii"),
    )
    op.create_table("catalog_values", *_texts("key", "table_name", "column_name", "value"))
    op.create_index("catalog_values_key", "catalog_values", ["key"])
    op.create_index("catalog_values_column", "catalog_values", ["table_name", "column_name"])


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _create_versioned(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer, primary_key=True),
        *columns,
        sa.Column("added_in", sa.Integer, nullable=False),
        sa.Column("removed_in", sa.Integer),
    )
