"""The documents' access lists in the state database."""

import sqlalchemy as sa

from steward.core.state import metadata

# Like the policy's entries, they are read by key, and a change moves the policy's revision.
readers = sa.Table(
    "document_readers",
    metadata,
    sa.Column("reader", sa.Text, primary_key=True),
    sa.Column("document", sa.Integer, primary_key=True, autoincrement=False),
    sa.Index("document_readers_document", "document"),
)
