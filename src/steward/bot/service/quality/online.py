"""Measures of real use, from each answer's outcome and its feedback."""

from collections import Counter
from datetime import datetime
from typing import Any, get_args

import sqlalchemy as sa

from steward.agent.tasks.answer import Status
from steward.bot.service.tables import feedback, outcomes

_OUTCOME = outcomes.c


def online_measures(state: sa.Engine, since: datetime) -> dict[str, float | None]:
    """A share is None where there is nothing to divide by."""
    recent = _OUTCOME.created_at >= since
    kinds = (_OUTCOME.status, _OUTCOME.is_reply)
    sums = (
        sa.func.count(_OUTCOME.person.distinct()),
        *map(sa.func.sum, (_OUTCOME.tokens, _OUTCOME.cost)),
    )
    with state.connect() as connection:
        by_kind = sa.select(*kinds, sa.func.count()).where(recent).group_by(*kinds)
        counts = Counter(
            {(status, bool(reply)): n for status, reply, n in connection.execute(by_kind)}
        )
        people, tokens, cost = connection.execute(sa.select(*sums).where(recent)).one()

        def marked(*signals: str) -> int:
            query = sa.select(sa.func.count()).where(recent, has_signal(*signals))
            return connection.scalar(query) or 0

        def seconds_at(share: float) -> float | None:
            place = int(share * max(counts.total() - 1, 0) + 0.5)
            ordered = sa.select(_OUTCOME.seconds).where(recent).order_by(_OUTCOME.seconds)
            seconds: float | None = connection.scalar(ordered.offset(place).limit(1))
            return seconds

        def turns(status: str) -> int:
            return counts[status, False] + counts[status, True]

        questions = sum(n for (_, is_reply), n in counts.items() if not is_reply)
        up, down = marked("up"), marked("down", "correction")
        return {
            "questions": questions,
            "people": people,
            "completion": _share(turns("answered"), questions),
            "success_after_clarifying": _share(counts["answered", True], counts["clarify", False]),
            "correction_rate": _share(marked("correction"), turns("answered")),
            "satisfaction": _share(up, up + down),
            "p50_seconds": seconds_at(0.5),
            "p95_seconds": seconds_at(0.95),
            "tokens": int(tokens or 0),
            "cost": round(cost or 0, 4),
            "failures": turns("failed"),
            "blocks": turns("refused"),
        }


def by_day(state: sa.Engine, since: datetime) -> list[dict[str, Any]]:
    """For each day with a question, in UTC: its turns by status, ratings, time and tokens."""
    day = sa.func.date(_OUTCOME.created_at)

    def counted(condition: sa.ColumnElement[bool], name: str) -> sa.Label[int]:
        return sa.func.count().filter(condition).label(name)

    query = sa.select(
        day.label("day"),
        *(counted(_OUTCOME.status == status, status) for status in get_args(Status)),
        counted(has_signal("up"), "up"),
        counted(has_signal("down", "correction"), "down"),
        sa.func.avg(_OUTCOME.seconds).label("seconds"),
        sa.func.sum(_OUTCOME.tokens).label("tokens"),
    )
    with state.connect() as connection:
        rows = connection.execute(query.where(_OUTCOME.created_at >= since).group_by(day))
        return [row._asdict() | {"day": str(row.day)} for row in rows]


def has_signal(
    *signals: str, answer_id: sa.ColumnElement[str] = _OUTCOME.answer_id
) -> sa.ColumnElement[bool]:
    return answer_id.in_(sa.select(feedback.c.answer_id).where(feedback.c.signal.in_(signals)))


def _share(part: int, whole: int) -> float | None:
    return round(min(part / whole, 1), 3) if whole else None
