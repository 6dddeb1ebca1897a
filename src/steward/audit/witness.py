"""A file beside an embedded database with the newest receipt, which shows a rolled-back log."""

import os
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from steward.audit.receipt import Receipt
from steward.core.errors import ConfigError


class Witness:
    """It may lag behind the log, but is never ahead of it: it is written after the commit."""

    def __init__(self, state: sa.Engine) -> None:
        database = state.url.database if state.dialect.name == "sqlite" else None
        on_disk = database and database != ":memory:"
        self.path = Path(f"{database}.receipt") if on_disk else None

    def read(self) -> Receipt | None:
        with suppress(OSError, ConfigError):
            if self.path:
                return Receipt.parse(self.path.read_text(errors="replace"))
        return None

    def write(self, receipt: Receipt) -> None:
        # The record is already durable, so a failure here must not be reported as its loss.
        with suppress(OSError):
            if self.path:
                # One fixed-width write over the old one: a reader never finds the file empty.
                with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                    file.write(f"{receipt!s:<40}\n")

    def forget(self) -> None:
        """For an operator who restores an older log, or starts a new one, on purpose."""
        if self.path:
            self.path.unlink(missing_ok=True)
