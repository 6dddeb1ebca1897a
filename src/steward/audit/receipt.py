"""A receipt names a record and enough of its hash to pin the whole log up to it."""

import re
from dataclasses import dataclass
from typing import Self

from steward.core.errors import ConfigError

HASH_DIGITS = 20


@dataclass(frozen=True)
class Receipt:
    record_id: int
    hash_start: str

    @classmethod
    def of(cls, record_id: int, record_hash: str) -> Self:
        return cls(record_id, record_hash[:HASH_DIGITS])

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(rf"([0-9]{{1,18}})-([0-9a-f]{{{HASH_DIGITS}}})", text.strip().lower())
        if not match:
            raise ConfigError(
                f"{text[:60]!r} is not a receipt. Copy all of it: it looks like "
                "17-3f9c0b6e5d1a48c27e90."
            )
        return cls(int(match[1]), match[2])

    def matches(self, record_hash: object) -> bool:
        return isinstance(record_hash, str) and record_hash.startswith(self.hash_start)

    def __str__(self) -> str:
        return f"{self.record_id}-{self.hash_start}"
