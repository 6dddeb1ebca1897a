"""Deletes what has been kept long enough. The audit log has a retention of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from steward.bot.service import tables
from steward.bot.service.chat.inbox import KEYS_KEPT
from steward.core.settings import Settings
from steward.policy.tables import past_people

BATCH = 2_000  # short transactions, since questions are being stored meanwhile


@dataclass(frozen=True)
class Rule:
    key: sa.Column[Any]
    time: sa.Column[Any]
    kept: timedelta
    only: sa.ColumnElement[bool] | None = None
    along: Sequence[sa.Column[Any]] = ()  # columns of other tables that refer to the key


def rules(settings: Settings) -> list[Rule]:
    answers = timedelta(days=settings.chat.keep_days)
    measures = timedelta(days=settings.operations.keep_measures_days)
    event, answer = tables.chat_events.c, tables.answers.c
    found = [
        Rule(event.id, event.received_at, KEYS_KEPT, only=event.pending == sa.false()),
        Rule(answer.id, answer.created_at, answers, along=tables.WITH_AN_ANSWER),
        Rule(tables.outcomes.c.answer_id, tables.outcomes.c.created_at, measures),
        Rule(tables.feedback.c.answer_id, tables.feedback.c.created_at, measures),
        Rule(tables.eval_runs.c.id, tables.eval_runs.c.created_at, measures),
        Rule(tables.help_requests.c.id, tables.help_requests.c.closed_at, measures),
    ]
    if days := settings.audit.retention_days:  # access reviews read it beside the log
        found.append(Rule(past_people.c.replaced_at, past_people.c.replaced_at, timedelta(days)))
    return found


def expire(state: sa.Engine, settings: Settings, now: datetime | None = None) -> dict[str, int]:
    """The number of rows deleted from each table. Several processes may do this at once."""
    now = now or datetime.now(UTC)
    return {rule.key.table.name: _apply(state, rule, now) for rule in rules(settings)}


def _apply(state: sa.Engine, rule: Rule, now: datetime) -> int:
    old = sa.and_(rule.time < now - rule.kept, sa.true() if rule.only is None else rule.only)
    deleted = 0
    while True:
        with state.connect() as connection:
            keys = connection.scalars(sa.select(rule.key).where(old).limit(BATCH)).all()
        if not keys:
            return deleted
        with state.begin() as connection:
            for column in rule.along:
                connection.execute(column.table.delete().where(column.in_(keys)))
            gone = rule.key.table.delete().where(rule.key.in_(keys), old)
            deleted += connection.execute(gone).rowcount
