"""The catalog's tables in the state database."""

import sqlalchemy as sa

from steward.core.state import UtcTime, metadata

versions = sa.Table(
    "catalog_versions",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("files_digest", sa.Text, nullable=False),
    sa.Column("conventions", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False, server_default=""),
    sa.Column("note", sa.Text, nullable=False, server_default=""),
)

# A row belongs to the versions from `added_in` up to, and not including, `removed_in`, so a new
# version stores only what changed.
entries = sa.Table(
    "catalog_entries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),  # schema, table, metric, dimension and so on
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("lookup", sa.Text, nullable=False),  # the name's last part, in lower case
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("added_in", sa.Integer, nullable=False),
    sa.Column("removed_in", sa.Integer),
    sa.Index("catalog_entries_lookup", "kind", "lookup"),
)

terms = sa.Table(
    "catalog_terms",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("fit", sa.Integer, nullable=False),
    sa.Column("added_in", sa.Integer, nullable=False),
    sa.Column("removed_in", sa.Integer),
    sa.Index("catalog_terms_key", "key", "owner"),
)

# The entries as they were written, so that a version can be made again without its files.
written = sa.Table(
    "catalog_written",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("section", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("tables", sa.Text, nullable=False),  # those that it names, one to a line
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("added_in", sa.Integer, nullable=False),
    sa.Column("removed_in", sa.Integer),
)

# The folder as it was last imported.
files = sa.Table(
    "catalog_files",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("stamp", sa.Text, nullable=False),  # while it holds, the file is not read again
)

# Only ever added to, in lower case: it outlives the tag in the files, and the column itself.
pii_tags = sa.Table(
    "catalog_pii_tags",
    metadata,
    sa.Column("table_name", sa.Text, primary_key=True),
    sa.Column("column_name", sa.Text, primary_key=True),
    sa.Column("pii", sa.Text, primary_key=True),
)

values = sa.Table(
    "catalog_values",
    metadata,
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("table_name", sa.Text, nullable=False),
    sa.Column("column_name", sa.Text, nullable=False),
    sa.Column("value", sa.Text, nullable=False),
    sa.Index("catalog_values_key", "key"),
    sa.Index("catalog_values_column", "table_name", "column_name"),
)

# What ingest has found in the warehouse, and whether what the catalog rests on still holds there.
facts = sa.Table(
    "ingest_facts",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("stamp", sa.Text, nullable=False),  # of what it was found from
    sa.Column("digest", sa.Text, nullable=False),  # of the body
    sa.Column("found_at", UtcTime, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)


def in_version(table: sa.Table, version: int | sa.BindParameter[int]) -> sa.ColumnElement[bool]:
    return (table.c.added_in <= version) & (
        table.c.removed_in.is_(None) | (table.c.removed_in > version)
    )
