"""Requests for access, and questions handed to the data team."""

from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Literal

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.tables import help_requests
from steward.bot.service.turns import Turn
from steward.core.errors import ConfigError
from steward.core.state import exclusive

Kind = Literal["access", "question"]


@dataclass(frozen=True)
class HelpRequest:
    id: int
    kind: Kind
    person: str
    answer_id: str
    channel: str
    question: str
    created_at: datetime


def file_request(
    project: Project, kind: Kind, turn: Turn, surface: str, operator: str = ""
) -> tuple[int, bool]:
    """Its number, and whether it is new: pressing the button twice files one request."""
    same = {"kind": kind, "answer_id": turn.answer.id}
    with exclusive(project.state, "help_requests") as connection:
        if filed := connection.scalar(sa.select(help_requests.c.id).filter_by(**same)):
            return filed, False
        add = help_requests.insert().values(
            **same,
            person=turn.asker,
            channel=turn.channel,
            question=turn.question,
            created_at=datetime.now(UTC),
        )
        number: int = connection.execute(add.returning(help_requests.c.id)).scalar_one()
        entry = Entry(
            "access_request",
            turn.asker,
            surface=surface,
            operator=operator,
            channel=turn.channel,
            answer_id=turn.answer.id,
            outcome="filed",
            details={"request": number, "kind": kind},
            question=turn.question,
        )
        project.audit.append(entry, connection)
    return number, True


def open_requests(project: Project, kind: Kind | None = None) -> list[HelpRequest]:
    columns = [help_requests.c[field.name] for field in fields(HelpRequest)]
    query = sa.select(*columns).where(_is_open(kind))
    with project.state.connect() as connection:
        rows = connection.execute(query.order_by(help_requests.c.id)).mappings()
        return [HelpRequest(**row) for row in rows]


def close_request(
    project: Project, number: int, operator: str, surface: str = "cli", kind: Kind | None = None
) -> None:
    close = (
        help_requests.update()
        .where(help_requests.c.id == number, _is_open(kind))
        .values(closed_at=datetime.now(UTC), question="")
        .returning(help_requests)
    )
    with project.state.begin() as connection:
        closed = connection.execute(close).one_or_none()
        if closed is None:
            raise ConfigError(f"No open request has the id {number}. See `steward requests list`.")
        entry = Entry(
            "access_request",
            closed.person,
            surface=surface,
            operator=operator,
            answer_id=closed.answer_id,
            outcome="closed",
            details={"request": number, "kind": closed.kind},
        )
        project.audit.append(entry, connection)


def close_requests_about(project: Project, answer_id: str, kind: Kind, operator: str) -> None:
    for request in open_requests(project, kind):
        if request.answer_id == answer_id:
            with suppress(ConfigError):  # someone has just closed it
                close_request(project, request.id, operator, "system")


def _is_open(kind: Kind | None) -> sa.ColumnElement[bool]:
    is_open = help_requests.c.closed_at.is_(None)
    return is_open & (help_requests.c.kind == kind) if kind else is_open
