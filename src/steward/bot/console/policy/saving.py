"""Saves a change, or holds it for a second admin. Pages and the API both come through here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

import sqlalchemy as sa
from fastapi import HTTPException

from steward.audit.entry import Entry
from steward.bot.console.passes import SURFACE
from steward.bot.console.tables import proposals
from steward.bot.console.visit import Visit
from steward.bot.service.activation import activate
from steward.bot.service.project import Project
from steward.core.documents import parse_yaml
from steward.policy.admin.merging import merged
from steward.policy.file import Duty
from steward.policy.versions import digest_of, read_head

LONGEST_REASON = 1_000
MAX_PROPOSALS = 100
DRAFT = "The policy"  # how an error names the text


class Outdated(HTTPException):
    def __init__(self, base: int, active: int) -> None:
        problem = f"This change was made to version {base}, but version {active} is now active."
        super().__init__(409, f"{problem} Nothing was saved.")


@dataclass(frozen=True)
class Proposal:
    id: int
    created_at: datetime
    base_version: int
    author: str
    reason: str
    source: str
    text: str


@dataclass(frozen=True)
class Saved:
    version: int  # the active one
    proposal: int | None = None  # set if the change waits for a second admin
    warning: str = ""


def may_edit(visit: Visit) -> bool:
    return Duty.ADMIN in visit.duties and visit.project.settings.console.managed != "git"


def require_editable(visit: Visit) -> None:
    if not may_edit(visit):
        raise HTTPException(403, "This policy is managed in git. Change it there.")


def save(
    visit: Visit, text: str, base: int, reason: str, source: str, replaced: Proposal | None = None
) -> Saved:
    """Activates the text, or proposes it. `replaced` is a waiting change that it was made from."""
    project = visit.project
    if len(reason) > LONGEST_REASON:
        raise HTTPException(400, f"A reason has at most {LONGEST_REASON:,} characters.")
    author = visit.person
    if replaced and _is_same_change(project, replaced, text, base):
        author, source = replaced.author, replaced.source

    def first(connection: sa.Connection) -> None:
        _require_active(connection, base)
        if replaced:
            _decide(visit, connection, replaced, "replaced")

    if project.settings.console.second_approver:
        draft = {"base_version": base, "author": author, "source": source, "text": text}
        return _propose(visit, draft, reason, first)
    if author != visit.person:
        source = f"{source}, approved by {visit.person}"
    version, warning = activate(project, text, source, author, reason, first)
    _close_applied(visit)
    return Saved(version, None, warning)


def waiting(project: Project) -> list[Proposal]:
    columns = [column for column in proposals.c if column.name != "text"]
    with project.state.connect() as connection:
        rows = connection.execute(sa.select(*columns).order_by("id")).mappings()
        return [Proposal(**row, text="") for row in rows]


def find(project: Project, number: int) -> Proposal:
    with project.state.connect() as connection:
        if row := connection.execute(sa.select(proposals).filter_by(id=number)).first():
            return Proposal(*row)
    raise _decided()


def is_own(visit: Visit, proposal: Proposal) -> bool:
    return visit.conversations.person(proposal.author) == visit.person


def approve(visit: Visit, proposal: Proposal) -> Saved:
    if is_own(visit, proposal):
        raise HTTPException(403, "You proposed this change, so another admin has to approve it.")

    def first(connection: sa.Connection) -> None:
        _require_active(connection, proposal.base_version)
        _decide(visit, connection, proposal, "approved")

    source = f"{proposal.source}, approved by {visit.person}"
    version, warning = activate(
        visit.project, proposal.text, source, proposal.author, proposal.reason, first
    )
    _close_applied(visit)
    return Saved(version, None, warning)


def reject(visit: Visit, proposal: Proposal) -> None:
    with visit.project.state.begin() as connection:
        _decide(visit, connection, proposal, "rejected")


def _propose(
    visit: Visit, draft: dict[str, Any], reason: str, first: Callable[[sa.Connection], None]
) -> Saved:
    project, base = visit.project, draft["base_version"]
    project.policies.checked(draft["text"], DRAFT)
    with project.state.begin() as connection:
        first(connection)
        if digest_of(draft["text"]) == read_head(connection).digest:
            return Saved(base)
        if same := connection.scalar(sa.select(proposals.c.id).filter_by(**draft)):
            return Saved(base, same)
        if len(connection.scalars(sa.select(proposals.c.id)).all()) >= MAX_PROPOSALS:
            raise HTTPException(429, f"{MAX_PROPOSALS} changes are waiting. Decide on some first.")
        add = proposals.insert().values(**draft, reason=reason, created_at=datetime.now(UTC))
        added = Proposal(**connection.execute(add.returning(proposals)).mappings().one())
        _record(visit, connection, added, "proposed")
    return Saved(base, added.id)


def _is_same_change(project: Project, proposal: Proposal, text: str, base: int) -> bool:
    """Returns whether the text is just the proposal, put on top of version `base`.

    Only then does it keep its author. Otherwise an admin could file an edit of their own under
    another's name, and approve it themselves.
    """
    store = project.policies
    texts = (store.text(proposal.base_version), proposal.text, store.text(base))
    data, clashes = merged(*(parse_yaml(each, DRAFT) for each in texts))
    return not clashes and parse_yaml(text, DRAFT) == data


def _close_applied(visit: Visit) -> None:
    """Takes from the queue each change that the active version already holds in full."""
    project = visit.project
    entries_of = cache(lambda version: parse_yaml(project.policies.text(version), DRAFT))
    for listed in waiting(project):
        with suppress(HTTPException):  # another admin has just decided on it
            proposal, active = find(project, listed.id), entries_of(None)
            base, proposed = entries_of(proposal.base_version), parse_yaml(proposal.text, DRAFT)
            # A change to comments alone has no entry to show that it was applied.
            if proposed != base and merged(base, proposed, active)[0] == active:
                with project.state.begin() as connection:
                    _decide(visit, connection, proposal, "applied already")


def _require_active(connection: sa.Connection, base: int) -> None:
    if (active := read_head(connection).version) != base:
        raise Outdated(base, active)


def _decide(visit: Visit, connection: sa.Connection, proposal: Proposal, outcome: str) -> None:
    if not connection.execute(proposals.delete().filter_by(id=proposal.id)).rowcount:
        raise _decided()
    _record(visit, connection, proposal, outcome)


def _record(visit: Visit, connection: sa.Connection, proposal: Proposal, outcome: str) -> None:
    entry = Entry(
        "policy_proposal",
        visit.person,
        SURFACE,
        visit.operator,
        policy_version=proposal.base_version,
        outcome=outcome,
        details={
            "proposal": proposal.id,
            "author": proposal.author,
            "digest": digest_of(proposal.text),
        },
        note=proposal.reason,
    )
    visit.project.audit.append(entry, connection)


def _decided() -> HTTPException:
    return HTTPException(404, "No such change is waiting. Someone may have decided on it already.")
