"""The secrets that let someone in: sessions, one-time links and API tokens."""

import hashlib
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.tables import token_cutoffs
from steward.bot.service.web_threads import SURFACE as SURFACE
from steward.core.errors import ConfigError, did_you_mean
from steward.core.state import exclusive
from steward.policy.definitions import id_key
from steward.policy.file import Duty
from steward.policy.passes import Kind, end_passes, live_passes, stored_owner
from steward.policy.passes import Pass as Pass
from steward.policy.store import LOCK
from steward.policy.subjects import Subject
from steward.policy.tables import passes

SECRET_PREFIX = "stw_"
LINK_LIFE = timedelta(minutes=10)
LONGEST_TOKEN_DAYS = 366
TOUCH_AFTER = timedelta(minutes=1)  # so that reading pages does not write for each one
AGENT_SCOPE = "data:ask"  # works only while one of the owner's roles has `agents: true`
# Any other scope works only while the token's owner holds one of these duties.
SCOPES = {
    "policy:read": {Duty.ADMIN, Duty.REVIEWER},
    "policy:write": {Duty.ADMIN},
    "audit:read": {Duty.REVIEWER},
}
_BY_DIGEST = sa.select(passes).where(passes.c.digest == sa.bindparam("digest"))


class Passes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._settings = project.settings.console

    def subject(self, id_: str) -> Subject | None:
        """None for a stranger or a leaver."""
        found = self._project.policies.resolve(lambda now: now.person(id_))
        return found if found and found.seats else None

    def new_session(self, id_: str, way: str, lent: Iterable[str] = (), operator: str = "") -> str:
        """It keeps the id as it was given, so that removing an alias ends the sessions by it."""
        life = timedelta(hours=self._settings.session_hours)
        return self._issue("session", id_, lent, way, operator, life)

    def new_link(self, id_: str, lent: Iterable[Duty], operator: str) -> str:
        return self._issue("link", id_, lent, "", operator, LINK_LIFE)

    def new_token(
        self,
        id_: str,
        name: str,
        scopes: Iterable[str],
        days: int,
        operator: str = "",
        *,
        unique: bool = False,
    ) -> str:
        """Make a token and return its secret. If `id_` is an alias, the token ends with it.

        With `unique`, refuses a name that one of the owner's live tokens has.
        """
        owner, scopes = self._known(id_), set(scopes)
        if not scopes or not 0 < len(name.strip()) <= 100 or not name.isprintable():
            raise ConfigError("A token needs a name of up to 100 characters, and a scope.")
        if not 1 <= days <= LONGEST_TOKEN_DAYS:
            raise ConfigError(f"A token lasts from 1 to {LONGEST_TOKEN_DAYS} days.")
        for scope in scopes:
            if scope not in (AGENT_SCOPE, *SCOPES):
                raise ConfigError(
                    f"Unknown scope '{scope}'.{did_you_mean(scope, [AGENT_SCOPE, *SCOPES])}"
                )
            if scope not in self.scopes_of(owner):
                raise ConfigError(
                    f"{scope} needs {needed_for(scope)}. Give it in the policy first."
                )
        life = timedelta(days)
        return self._issue("token", id_, scopes, name.strip(), operator, life, unique=unique)

    def scopes_of(self, owner: Subject) -> list[str]:
        """Returns the scopes that would work in a token of theirs now."""
        by_duty = [scope for scope, duties in SCOPES.items() if duties & owner.duties]
        has_agents = self._project.policies.access(owner.id).agent_rows_per_day
        return [AGENT_SCOPE, *by_duty] if has_agents else by_duty

    def is_cut_off(self, person: str, issued_at: float) -> bool:
        """Whether `end_all` has ended the identity provider's tokens of that time."""
        query = sa.select(token_cutoffs.c.ended_at).filter_by(person=id_key(person))
        with self._project.state.connect() as connection:
            ended_at = connection.scalar(query)
        return ended_at is not None and issued_at <= ended_at.timestamp()

    def find(self, kind: Kind, secret: str) -> Pass | None:
        now = datetime.now(UTC)
        with self._project.state.connect() as connection:
            row = connection.execute(_BY_DIGEST, {"digest": _digest(secret)}).first()
        found = Pass(*row) if row else None
        if found is None or found.kind != kind or found.expires_at <= now:
            return None
        unused, idle = now - (found.used_at or now), timedelta(minutes=self._settings.idle_minutes)
        if kind == "session" and unused > idle:
            return None
        if found.used_at is None or unused > min(TOUCH_AFTER, idle / 10):
            self.update(found, used_at=now)
        return found

    def tokens(self, person: str | None = None) -> list[Pass]:
        own = passes.c.person == person if person else sa.true()
        with self._project.state.connect() as connection:
            return live_passes(connection, passes.c.kind == "token", own)

    def by_holder(self) -> dict[str, list[Pass]]:
        """Every unexpired pass, under its holder's id in the policy, whichever alias they used."""
        with self._project.state.connect() as connection:
            live = live_passes(connection)
        holders = {id_: self._holder(id_) for id_ in {held.person for held in live}}
        found = defaultdict(list)
        for held in live:
            found[holders[held.person]].append(held)
        return dict(found)

    def update(self, held: Pass, **values: Any) -> None:
        with self._project.state.begin() as connection:
            connection.execute(passes.update().where(passes.c.digest == held.digest), values)

    def end(self, held: Pass, by: str = "") -> bool:
        """False if another request ended it first."""
        with self._project.state.begin() as connection:
            if held.kind == "link":  # a used link shows as its sign-in
                used = connection.execute(passes.delete().where(passes.c.digest == held.digest))
                return bool(used.rowcount)
            entry = Entry("", by or held.person, SURFACE)
            return bool(end_passes(connection, self._project.audit, [held], entry))

    def end_all(self, id_: str, by: Entry, *, keep_tokens: bool = False) -> list[Pass]:
        """End the person's sessions, links and tokens, under all their ids, and return them."""
        holder, holders = self._holder(id_), self.by_holder()
        if holder not in holders and self.subject(id_) is None:
            raise ConfigError(
                f"{id_[:200]} is not in the policy, and has no session or token."
                f"{did_you_mean(id_, holders)}"
            )
        chosen = holders.get(holder, [])
        if keep_tokens:
            chosen = [held for held in chosen if held.kind != "token"]
        with exclusive(self._project.state, LOCK) as connection:
            entry = replace(by, rule="end_sessions")
            cuts_off = bool(self._settings.oidc) and not keep_tokens
            if cuts_off:  # the provider's tokens are not stored, so they are ended by their age
                cutoff = {"person": id_key(holder), "ended_at": datetime.now(UTC)}
                connection.execute(token_cutoffs.delete().filter_by(person=id_key(holder)))
                connection.execute(token_cutoffs.insert(), cutoff)
            ended = end_passes(connection, self._project.audit, chosen, entry)
            if cuts_off:
                details = {"token": "oauth", "holder": holder}
                revoked = replace(entry, kind="token_revoked", details=details)
                self._project.audit.append(revoked, connection)
        return ended

    def _holder(self, id_: str) -> str:
        found = self.subject(id_)
        return found.id if found else id_

    def _known(self, id_: str) -> Subject:
        if found := self.subject(id_):
            return found
        raise _unknown(id_)

    def _issue(
        self,
        kind: Kind,
        id_: str,
        rights: Iterable[str],
        label: str,
        operator: str,
        life: timedelta,
        *,
        unique: bool = False,
    ) -> str:
        secret, now = SECRET_PREFIX + secrets.token_urlsafe(32), datetime.now(UTC)
        # Under the policy's lock, so that a removal either stops this or sees the new pass.
        with exclusive(self._project.state, LOCK) as connection:
            owner = stored_owner(connection, id_)
            if owner is None:
                raise _unknown(id_)
            held = Pass(
                digest=_digest(secret),
                kind=kind,
                person=owner if kind == "token" else id_,
                rights=" ".join(sorted(rights)),
                label=label,
                operator=operator,
                notice="",
                expires_at=now + life,
                used_at=now if kind == "session" else None,
                alias=id_ if kind == "token" and id_ != owner else "",
            )
            same = (passes.c.kind == kind, passes.c.person == owner, passes.c.label == label)
            if unique and live_passes(connection, *same):
                raise ConfigError(
                    f"You already have a token named “{label}”, so no other was made. Its secret "
                    "is shown only once. Revoke it, or choose another name."
                )
            connection.execute(passes.delete().where(passes.c.expires_at <= now))
            connection.execute(passes.insert(), vars(held))
            event = "sign_in" if kind == "session" else f"{kind}_issued"
            entry = Entry(event, owner, SURFACE, operator, decision="allow", details=held.details)
            self._project.audit.append(replace(entry, note=held.note), connection)
        return secret


def needed_for(scope: str) -> str:
    """Returns, in words, what the policy must give a token's owner for this scope to work."""
    if scope == AGENT_SCOPE:
        return "a role with `agents: true`"
    return f"the duty {' or '.join(sorted(SCOPES[scope]))}"


def describe_ended(person: str, ended: Iterable[Pass]) -> str:
    """A sentence that counts what `Passes.end_all` ended."""
    counts = Counter(held.kind for held in ended)
    return (
        f"Ended {counts['session']} session(s), {counts['link']} sign-in link(s) and "
        f"{counts['token']} token(s) of {person}."
    )


def _unknown(id_: str) -> ConfigError:
    return ConfigError(f"{id_[:200]} is not in the policy, or has left. Add them under `users`.")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
