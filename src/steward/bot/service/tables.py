"""The service's part of the state database. A `sealed` column is encrypted."""

import sqlalchemy as sa

from steward.core.state import UtcTime, metadata

Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")

answers = sa.Table(
    "answers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("asker", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("sealed", sa.LargeBinary, nullable=False),
)

# Where each answer's conversation can go on: one delivered privately has several threads.
turns = sa.Table(
    "turns",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("thread", sa.Text, nullable=False),
    sa.Column("asker", sa.Text, nullable=False),
    sa.Column("answer_id", sa.Text, nullable=False, index=True),
    sa.Index("ix_turns_thread", "thread", "asker", "id"),
)

feedback = sa.Table(
    "feedback",
    metadata,
    sa.Column("answer_id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("signal", sa.Text, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
)

# What the online measures count. It holds no text, so it outlives the answers.
outcomes = sa.Table(
    "outcomes",
    metadata,
    sa.Column("answer_id", sa.Text, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False, index=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("is_reply", sa.Boolean, nullable=False),  # to a clarifying question
    sa.Column("seconds", sa.Float, nullable=False),
    sa.Column("cost", sa.Float, nullable=False),
    sa.Column("tokens", sa.Integer, nullable=False),
)

# Each stored answer that its asker may still be owed a message about. See `service/unanswered`.
unanswered = sa.Table(
    "unanswered",
    metadata,
    sa.Column("answer_id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("surface", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("tried_at", UtcTime, nullable=False),
    sa.Column("tried_under", sa.Text, nullable=False),  # a `Stamp`
    sa.Column("failures", sa.Integer, nullable=False, default=0),  # of the latest tries, in a row
    sa.Column("known", sa.Integer, nullable=False, default=0),  # a bit for each word since learned
    sa.Column("followed_by", sa.Text),  # the answer that settled it, or the late one
)

WITH_AN_ANSWER = (turns.c.answer_id, unanswered.c.answer_id)  # their rows go when it does

eval_runs = sa.Table(
    "eval_runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("sealed", sa.LargeBinary, nullable=False),
)

chat_events = sa.Table(
    "chat_events",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("ticket", sa.Text, nullable=False, unique=True),  # also its answer's id
    sa.Column("lane", sa.Text, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("received_at", UtcTime, nullable=False, index=True),
    sa.Column("sealed", sa.LargeBinary),  # erased once the event is handled
    sa.Column("pending", sa.Boolean, nullable=False),
    sa.Column("throttled", sa.Boolean, nullable=False),
    sa.Column("cancelled", sa.Boolean, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("held_until", UtcTime, nullable=False),  # a worker's lease, or the wait for a retry
    sa.Column("progress_message", sa.Text, nullable=False),
    sa.Column("replied", sa.Boolean, nullable=False),
    sa.Column("long_work", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("overdue", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("ix_chat_events_pending", "pending", "id"),
    sa.Index("ix_chat_events_lane", "lane", "pending", "id"),
    sa.Index("ix_chat_events_actor", "actor", "received_at"),
)

help_requests = sa.Table(
    "help_requests",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("answer_id", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("question", sa.Text, nullable=False),  # with PII replaced; erased on closing
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("closed_at", UtcTime),
    sa.UniqueConstraint("kind", "answer_id", name="uq_help_requests_answer"),
)

# Which audit key and mask key the state was written with. No key can be had from its fingerprint.
key_fingerprints = sa.Table(
    "key_fingerprints",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False),
)

# The rows that each person's agents have got, on the latest day that they got any.
agent_rows = sa.Table(
    "agent_rows",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, nullable=False),  # in UTC
    sa.Column("spent", sa.BigInteger, nullable=False),
)

# The identity provider's tokens that were issued to a person up to this time are refused.
token_cutoffs = sa.Table(
    "token_cutoffs",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("ended_at", UtcTime, nullable=False),
)
