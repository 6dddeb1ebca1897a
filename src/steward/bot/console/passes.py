"""The secrets that let someone in: sessions, one-time links and API tokens."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.bot.console.tables import passes
from steward.bot.service.project import Project
from steward.bot.service.web_threads import SURFACE as SURFACE
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.file import Duty
from steward.policy.subjects import Subject

LINK_LIFE = timedelta(minutes=10)
LONGEST_TOKEN_DAYS = 366
TOUCH_AFTER = timedelta(minutes=1)  # so that reading pages does not write for each one
# A token's scope works only while its owner holds one of these duties.
SCOPES = {
    "policy:read": {Duty.ADMIN, Duty.REVIEWER},
    "policy:write": {Duty.ADMIN},
    "audit:read": {Duty.REVIEWER},
}

Kind = Literal["session", "link", "token"]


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

    @property
    def id(self) -> str:
        return self.digest[:12]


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
        self, id_: str, name: str, scopes: Iterable[str], days: int, operator: str = ""
    ) -> str:
        owner, scopes = self._known(id_), set(scopes)
        if not scopes or not 0 < len(name.strip()) <= 100 or not name.isprintable():
            raise ConfigError("A token needs a name of up to 100 characters, and a scope.")
        if not 1 <= days <= LONGEST_TOKEN_DAYS:
            raise ConfigError(f"A token lasts from 1 to {LONGEST_TOKEN_DAYS} days.")
        for scope in scopes:
            if scope not in SCOPES:
                raise ConfigError(f"Unknown scope '{scope}'.{did_you_mean(scope, SCOPES)}")
            if not SCOPES[scope] & owner.duties:
                duties = " or ".join(sorted(SCOPES[scope]))
                raise ConfigError(f"{scope} needs the duty {duties}. Give it in the policy first.")
        return self._issue("token", owner.id, scopes, name.strip(), operator, timedelta(days))

    def find(self, kind: Kind, secret: str) -> Pass | None:
        now = datetime.now(UTC)
        found = next(iter(self._live(kind, passes.c.digest == _digest(secret))), None)
        if found is None:
            return None
        unused, idle = now - (found.used_at or now), timedelta(minutes=self._settings.idle_minutes)
        if kind == "session" and unused > idle:
            return None
        if found.used_at is None or unused > min(TOUCH_AFTER, idle / 10):
            self.update(found, used_at=now)
        return found

    def tokens(self, person: str | None = None) -> list[Pass]:
        return self._live("token", passes.c.person == person if person else sa.true())

    def update(self, held: Pass, **values: Any) -> None:
        with self._project.state.begin() as connection:
            connection.execute(passes.update().where(passes.c.digest == held.digest), values)

    def end(self, held: Pass, by: str = "") -> bool:
        """False if another request ended it first."""
        with self._project.state.begin() as connection:
            ended = connection.execute(passes.delete().where(passes.c.digest == held.digest))
            if ended.rowcount and held.kind != "link":  # a used link shows as its sign-in
                kind = "sign_out" if held.kind == "session" else "token_revoked"
                entry = Entry(kind, by or held.person, SURFACE, details=_details(held))
                self._project.audit.append(entry, connection)
        return bool(ended.rowcount)

    def _known(self, id_: str) -> Subject:
        if found := self.subject(id_):
            return found
        raise ConfigError(f"{id_[:200]} is not in the policy, or has left. Add them under `users`.")

    def _live(self, kind: Kind, chosen: sa.ColumnElement[bool]) -> list[Pass]:
        live = (passes.c.kind == kind) & (passes.c.expires_at > datetime.now(UTC))
        with self._project.state.connect() as connection:
            rows = connection.execute(sa.select(passes).where(live, chosen).order_by("expires_at"))
            return [Pass(*row) for row in rows]

    def _issue(
        self, kind: Kind, who: str, rights: Iterable[str], label: str, by: str, life: timedelta
    ) -> str:
        secret, now = f"stw_{secrets.token_urlsafe(32)}", datetime.now(UTC)
        used_at = now if kind == "session" else None
        held = Pass(
            _digest(secret), kind, who, " ".join(sorted(rights)), label, by, "", now + life, used_at
        )
        event = "sign_in" if kind == "session" else f"{kind}_issued"
        entry = Entry(
            event, self._known(who).id, SURFACE, by, decision="allow", details=_details(held)
        )
        with self._project.state.begin() as connection:
            connection.execute(passes.delete().where(passes.c.expires_at <= now))
            connection.execute(passes.insert(), vars(held))
            self._project.audit.append(entry, connection)
        return secret


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _details(held: Pass) -> dict[str, Any]:
    return {held.kind: held.id, "label": held.label, "rights": held.rights.split()}
