"""The policy's tables in the state database."""

import sqlalchemy as sa

from steward.core.state import UtcTime, metadata

versions = sa.Table(
    "policy_versions",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),  # as it was written, comments too
)

# The active version and the directory, in pieces, so that a query reads only its subject's.
entries = sa.Table(
    "policy_entries",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# One row, which every query reads: that is how a change reaches every process.
head = sa.Table(
    "policy_head",
    metadata,
    sa.Column("revision", sa.Integer, nullable=False),  # moves with any change to the entries
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),  # of the active version's text
    sa.Column("file_digest", sa.Text, nullable=False),  # of policy.yaml when it was last in step
)

# The console's sessions, one-time links and API tokens. Only a hash of each secret is kept.
passes = sa.Table(
    "console_passes",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("rights", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("operator", sa.Text, nullable=False),
    sa.Column("notice", sa.Text, nullable=False),
    sa.Column("expires_at", UtcTime, nullable=False, index=True),
    sa.Column("used_at", UtcTime),
    sa.Column("alias", sa.Text, nullable=False, server_default=""),
)

# What each directory entry was until a sync replaced it, for reviews of past access.
past_people = sa.Table(
    "policy_past_people",
    metadata,
    sa.Column("replaced_at", UtcTime, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text),  # NULL if the directory did not list them yet
)

# New tables and columns that resemble earlier ones, with the roles that they are kept from.
stand_ins = sa.Table(
    "policy_stand_ins",
    metadata,
    sa.Column("table_name", sa.Text, primary_key=True),  # these two in lower case
    sa.Column("column_name", sa.Text, primary_key=True),  # empty for a whole table
    sa.Column("is_held", sa.Boolean, nullable=False),  # from at least one role
    sa.Column("body", sa.Text, nullable=False),
)
