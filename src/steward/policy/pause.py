"""The switch that stops all answers. Every process reads it before each answer and query."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog, store_errors
from steward.core.state import UtcTime, exclusive, metadata
from steward.policy.request import Refused

# One row while answers are paused, else none.
pause = sa.Table(
    "pause",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("since", UtcTime, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
)
_CURRENT = sa.select(pause.c.since, pause.c.author)
_MESSAGES = {
    "en": "An operator has paused Steward, so it gives no answers for now. Please ask again later.",
    "zh": "管理员已暂停 Steward，目前无法回答。请稍后再问。",
}


class Paused(Refused):
    def __init__(self, language: str = "en") -> None:
        super().__init__("paused", _MESSAGES[language])


@dataclass(frozen=True)
class Pause:
    since: datetime
    author: str


class PauseSwitch:
    def __init__(self, audit: AuditLog) -> None:
        self._audit = audit

    def current(self) -> Pause | None:
        with store_errors("read"), self._audit.state.connect() as connection:
            row = connection.execute(_CURRENT).first()
        return Pause(*row) if row else None

    def check(self, surface: str = "", language: str = "en") -> None:
        """Raises `Paused`. An operator's tests still run, to try a repair before resuming."""
        if surface != "eval" and self.current():
            raise Paused(language)

    def set(self, paused: bool, by: Entry) -> bool:
        """False if it was so already. The change and its audit record commit together."""
        with store_errors("written"), exclusive(self._audit.state, "pause") as connection:
            if paused == bool(connection.execute(_CURRENT).first()):
                return False
            row = {"id": 1, "since": datetime.now(UTC), "author": by.subject}
            connection.execute(pause.insert().values(row) if paused else pause.delete())
            self._audit.append(replace(by, kind="pause" if paused else "resume"), connection)
        return True
