"""A calendar quarter in UTC, like the log."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from steward.core.errors import ConfigError


@dataclass(frozen=True, order=True)
class Quarter:
    number: int  # counted from the year 0

    @classmethod
    def current(cls) -> "Quarter":
        now = datetime.now(UTC)
        return cls(now.year * 4 + (now.month - 1) // 3)

    @classmethod
    def parse(cls, text: str) -> "Quarter":
        found = re.fullmatch(r"(2[0-9]{3})[- ]?q([1-4])", text.strip(), re.IGNORECASE)
        if not found:
            raise ConfigError(f"{text[:40]!r} is not a quarter. Write it as {cls.current()}.")
        quarter = cls(int(found[1]) * 4 + int(found[2]) - 1)
        if quarter > cls.current():
            raise ConfigError(f"{quarter} has not begun.")
        return quarter

    def earlier(self, by: int = 1) -> "Quarter":
        return Quarter(self.number - by)

    @property
    def start(self) -> datetime:
        return datetime(self.number // 4, self.number % 4 * 3 + 1, 1, tzinfo=UTC)

    @property
    def end(self) -> datetime:
        """Left out."""
        return self.earlier(-1).start

    @property
    def last_moment(self) -> datetime:
        """Now, while it lasts."""
        return min(self.end - timedelta(microseconds=1), datetime.now(UTC))

    def __str__(self) -> str:
        return f"{self.number // 4}-Q{self.number % 4 + 1}"
