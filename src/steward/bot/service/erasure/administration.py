"""Finds what admins typed: the reasons for policy changes, and the names of tokens.

The policy's text and the tokens themselves stay, so an erasure changes nobody's access.
"""

import re

import sqlalchemy as sa

from steward.bot.service.erasure.plan import Plan, Trail
from steward.bot.service.erasure.target import ERASED
from steward.bot.service.project import Project
from steward.core.state import UtcTime
from steward.policy.tables import passes, versions

# The console defines this table, and the service may not import it.
proposals = sa.table(
    "policy_proposals",
    sa.column("created_at", UtcTime),
    *(sa.column(name) for name in ("id", "author", "reason", "source", "text")),
)
# Release 0.1.0 gave a token's name, and not its id, as the source of a change made with it.
_TOKEN_NAME = re.compile(r"API token (?![0-9a-f]{12}\b|\[erased\])(.+?)(, approved by .*)?")


def find_reasons(project: Project, plan: Plan, trail: Trail) -> None:
    for key, row in ((versions.c.version, versions.c), (proposals.c.id, proposals.c)):
        query = sa.select(key, row.author, row.created_at, row.reason)
        with project.state.connect() as connection:
            rows = connection.execute(query.where(row.reason.not_in(("", ERASED)))).all()
        found = [number for number, *stored in rows if plan.target.covers(*stored)]
        plan.update(key, found, reason=ERASED)
        plan.count("reasons", len(found))
        if row is proposals.c:
            trail.saved["proposal"].update(found)


def find_token_names(project: Project, plan: Plan) -> None:
    covers = plan.target.covers
    with project.state.connect() as connection:
        rows = connection.execute(sa.select(passes)).all()
    tokens = [row for row in rows if row.kind == "token" and row.label != ERASED]
    named = [row.digest for row in tokens if covers(row.person, None, row.label)]
    plan.update(passes.c.digest, named, label=ERASED)
    plan.count("tokens", len(named))
    for key, stored in ((versions.c.version, versions.c), (proposals.c.id, proposals.c)):
        sources = sa.select(key, stored.author, stored.created_at, stored.source)
        with project.state.connect() as connection:
            changes = connection.execute(sources).all()
        for number, author, at, source in changes:
            if (found := _TOKEN_NAME.fullmatch(source)) and covers(author, at, found[1]):
                plan.update(key, [number], source=f"API token {ERASED}{found[2] or ''}")
                plan.count("tokens")
    # The message for a session's next page can quote what was just saved.
    quoting = [row.digest for row in rows if row.notice and covers(row.person, None, row.notice)]
    plan.update(passes.c.digest, quoting, notice="")
