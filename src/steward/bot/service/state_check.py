"""Opens a project's state database, and stops if one that was in use is missing or empty.

Starting on a blank one would begin a new audit log, and forget every earlier decision about
access. A file in the private folder marks each database that the project has used.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from steward.audit.log import store_errors
from steward.audit.tables import records
from steward.bot.service.tables import key_fingerprints
from steward.core.errors import StewardError
from steward.core.keys import KEY_NAMES, key_file
from steward.core.settings import Settings
from steward.core.state import open_state

MARKER_TEXT = "This project has a state database. Steward stops if it is missing or empty.\n"


class StateLost(StewardError):
    """The project has had a state database, which is now missing or empty."""

    exit_status = 2


class StateCheck:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._url = settings.database_url.get_secret_value() if settings.database_url else None
        self._folder = folder
        self._file = folder / "state.db"

    def open(self) -> sa.Engine:
        """Open the database, or make the project's first. Raises StateLost."""
        # The signs of use are read first, since another process may be making the first database.
        was_used = self._was_used()
        if self._url is None and (was_used or self._has_key_files()):
            if not self._file.exists():
                raise self._lost("is missing")
            if self._file.stat().st_size == 0:
                raise self._lost("is empty")
        state = self._open()
        if was_used and _is_blank(state):
            state.dispose()
            raise self._lost("is empty")
        return state

    def open_even_if_lost(self) -> tuple[sa.Engine, bool]:
        """The database, and whether it was lost. Until it is filled, `open` goes on refusing."""
        try:
            return self.open(), False
        except StateLost:
            self.mark_used()
            return self._open(), True

    def mark_used(self) -> None:
        """Does nothing where the private folder is absent or read-only, as in a container."""
        with suppress(OSError):
            if not self._marker().exists():
                self._marker().write_text(MARKER_TEXT, encoding="utf-8")

    def _open(self) -> sa.Engine:
        if self._url is not None:
            return open_state(self._url)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        url = sa.URL.create("sqlite", database=str(self._folder.resolve() / self._file.name))
        return open_state(url.render_as_string())

    def _was_used(self) -> bool:
        has_receipt = self._url is None and Path(f"{self._file}.receipt").exists()
        return has_receipt or self._marker().exists()

    def _has_key_files(self) -> bool:
        return any(key_file(name, self._folder).exists() for name in KEY_NAMES)

    def _marker(self) -> Path:
        """One for each database, so that pointing the project at another is no loss."""
        if self._url is None:
            return self._folder / "state.used"
        # Without the login, which can change, and the options, which can hold a password.
        address = self._url.partition("?")[0].rpartition("@")[2]
        return self._folder / f"state-{hashlib.sha256(address.encode()).hexdigest()[:12]}.used"

    def _lost(self, found: str) -> StateLost:
        if self._url is None:
            place = str(self._file)
            fix = "Put the file back, or set STEWARD_DATABASE_URL if the state moved to Postgres."
        else:
            place = "in STEWARD_DATABASE_URL"
            fix = "Check that the variable names the right server."
        return StateLost(
            f"The state database {place} {found}, but this project has used it. It held the audit "
            f"log and the policy's history. {fix} To restore a backup, run `steward state restore "
            "FILE`. If there is none, run `steward state accept-loss state --reason TEXT`."
        )


def _is_blank(state: sa.Engine) -> bool:
    with store_errors("read"), state.connect() as connection:
        return not any(
            connection.execute(sa.select(column).limit(1)).first()
            for column in (key_fingerprints.c.name, records.c.id)
        )
