"""The directory as it once was."""

from collections.abc import Mapping
from datetime import UTC, datetime

import sqlalchemy as sa

from steward.policy import versions
from steward.policy.definitions import PERSON, Key
from steward.policy.tables import past_people

_PAST = past_people.c


def keep_past(
    connection: sa.Connection, before: Mapping[Key, str], after: Mapping[Key, str]
) -> None:
    now = datetime.now(UTC)
    changed = (key for key in {*before, *after} if before.get(key) != after.get(key))
    rows = [{"replaced_at": now, "key": key[1], "body": before.get(key)} for key in changed]
    connection.execute(past_people.insert(), rows)


def people_at(connection: sa.Connection, moment: datetime) -> dict[Key, str]:
    people: dict[Key, str | None] = {**versions.read_entries(connection, people=True)}
    later = sa.select(_PAST.key, _PAST.body).where(_PAST.replaced_at > moment)
    for key, body in connection.execute(later.order_by(_PAST.replaced_at.desc())):
        people[PERSON, key] = body
    return {key: body for key, body in people.items() if body}


def known_since(connection: sa.Connection) -> datetime | None:
    """Earlier releases kept no past, so what a sync before this time replaced is lost."""
    first: datetime | None = connection.scalar(sa.select(sa.func.min(_PAST.replaced_at)))
    return first
