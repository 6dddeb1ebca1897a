"""Counts the rows that each person's agents get in a day, across all processes."""

import math
from datetime import UTC, datetime, time, timedelta
from typing import Any

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.bot.service.agents.paging import size_of
from steward.bot.service.agents.replies import DataReply
from steward.bot.service.tables import agent_rows
from steward.core.state import exclusive
from steward.policy.definitions import id_key

BYTES_A_ROW = 500  # or one cell could hold a whole table, joined into text

_OF_PERSON = agent_rows.c.person == sa.bindparam("whose")
_READ = sa.select(agent_rows.c.day, agent_rows.c.spent).where(_OF_PERSON)
_UPDATE = agent_rows.update().where(_OF_PERSON)
_INSERT = agent_rows.insert()


class OverBudget(Exception):
    def __init__(self, left: int) -> None:
        super().__init__()
        self.left = left


def rows_in(reply: DataReply) -> int:
    """Returns what a reply counts as: the most of its rows, its chart's points and its size."""
    pages = reply.pages
    words = (reply.text, reply.warnings, reply.options)  # these can quote values too
    size = size_of([words, reply.analysis, [(page.columns, page.rows) for page in pages]])
    rows = sum(len(page.rows) for page in pages)
    return max(rows, _points(reply.chart), math.ceil(size / BYTES_A_ROW))


def spend(audit: AuditLog, delivery: Entry, limit: int) -> int:
    """Takes the delivery's rows from its subject's budget and records it, or does neither.

    Returns how many are left today. Raises `OverBudget`.
    """
    person, today = id_key(delivery.subject), datetime.now(UTC).date()
    with exclusive(audit.state, f"agent_rows:{person}") as connection:
        stored = connection.execute(_READ, {"whose": person}).first()
        # Another replica's clock may have passed midnight already.
        day, before = stored if stored and stored.day >= today else (today, 0)
        spent = before + (delivery.row_count or 0)
        if spent > limit:
            raise OverBudget(max(limit - before, 0))
        if stored:
            connection.execute(_UPDATE, {"whose": person, "day": day, "spent": spent})
        else:
            connection.execute(_INSERT, {"person": person, "day": day, "spent": spent})
        audit.append(delivery, connection)
    return limit - spent


def seconds_to_renewal() -> int:
    now = datetime.now(UTC)
    return int((datetime.combine(now + timedelta(days=1), time.min, UTC) - now).total_seconds()) + 1


def _points(spec: Any) -> int:
    """Returns how many points the largest data set of a Vega-Lite spec has."""
    if isinstance(spec, list):
        return max(map(_points, spec), default=0)
    if not isinstance(spec, dict):
        return 0
    own = len(spec.get("data", {}).get("values", ()))
    return max(own, _points([part for key, part in spec.items() if key != "data"]))
