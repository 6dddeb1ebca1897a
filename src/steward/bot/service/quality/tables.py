"""The review queue's table in the state database."""

import sqlalchemy as sa

from steward.core.state import metadata

memory_reviews = sa.Table(
    "memory_reviews",
    metadata,
    sa.Column("memory_id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("declined", sa.Boolean, nullable=False),  # it stays its owner's, and leaves the queue
    sa.Column("sealed", sa.LargeBinary),  # the latest trial, which may quote figures
)
