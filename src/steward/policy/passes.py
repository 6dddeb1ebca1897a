"""Stored sessions, sign-in links and API tokens, and their end when the holder is removed.

The console issues them. They are stored beside the policy so that a change which removes someone
deletes theirs in the same transaction, and no later change can bring them back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.policy import versions
from steward.policy.definitions import Definitions, id_key
from steward.policy.subjects import find_person
from steward.policy.tables import passes

Kind = Literal["session", "link", "token"]

END_RECORDS = {"session": "sign_out", "link": "link_revoked", "token": "token_revoked"}


@dataclass(frozen=True)
class Pass:
    digest: str
    kind: Kind
    person: str
    rights: str  # a token's scopes, or the duties that a link lends; parted by spaces
    label: str
    operator: str  # who made the link or token at the command line
    notice: str  # shown on the session's next page
    expires_at: datetime
    used_at: datetime | None
    alias: str = ""  # the id that a token's maker was known by, if it was not the owner's own

    @property
    def id(self) -> str:
        return self.digest[:12]

    @property
    def details(self) -> dict[str, Any]:
        """What the audit log records of it for good."""
        label = {} if self.kind == "token" else {"label": self.label}
        return {self.kind: self.id, **label, "rights": self.rights.split()}

    @property
    def note(self) -> str:
        """A token's name is a person's own words, so the log keeps it where it can be erased."""
        return self.label if self.kind == "token" else ""


def live_passes(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Pass]:
    """Those that have not expired and meet the conditions, the first to expire first."""
    query = sa.select(passes).where(passes.c.expires_at > datetime.now(UTC), *conditions)
    return [Pass(*row) for row in connection.execute(query.order_by(passes.c.expires_at))]


def stored_owner(connection: sa.Connection, id_: str) -> str | None:
    """Whom the id names as this transaction sees the policy. None for a stranger or a leaver."""
    return _owner(Definitions(partial(versions.read_entry, connection), version=0), id_)


def end_passes(
    connection: sa.Connection, audit: AuditLog, chosen: Sequence[Pass], by: Entry
) -> list[Pass]:
    """Delete these passes, with an audit record for each. Returns those that were still there."""
    # Every delete comes before the first record, as in a sign-out, or the two could deadlock.
    ended = [
        held
        for held in chosen
        if connection.execute(passes.delete().where(passes.c.digest == held.digest)).rowcount
    ]
    for held in ended:
        details = {**held.details, "holder": held.person}
        entry = replace(by, kind=END_RECORDS[held.kind], details=details, note=held.note)
        audit.append(entry, connection)
    return ended


@contextmanager
def ending_passes_of_removed(
    connection: sa.Connection, audit: AuditLog, author: str
) -> Iterator[None]:
    """Wrap a change to the policy or the directory, and end the passes that it orphans.

    A pass is kept only if its ids name the same person with access before and after the change.
    """
    if not live_passes(connection):
        yield
        return
    before = _definitions(connection)
    yield
    after = _definitions(connection)
    orphans = [held for held in live_passes(connection) if not _is_kept(held, before, after)]
    reason = "Its holder was removed, or the id now names someone else."
    end_passes(connection, audit, orphans, Entry("", author, rule="removed", reason=reason))


def _definitions(connection: sa.Connection) -> Definitions:
    entries = versions.read_entries(connection, people=False)
    entries |= versions.read_entries(connection, people=True)
    return Definitions(entries.get, version=0)


def _is_kept(held: Pass, before: Definitions, after: Definitions) -> bool:
    ids = [held.person, held.alias] if held.alias else [held.person]
    owners = {id_key(_owner(state, id_) or "") for state in (before, after) for id_ in ids}
    return len(owners) == 1 and "" not in owners


def _owner(definitions: Definitions, id_: str) -> str | None:
    person = find_person(definitions, id_)
    return person.id if person and person.seats else None
