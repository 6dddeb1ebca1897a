"""A yes or a no, with its reason."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Decision:
    allowed: bool
    rule: str  # a stable name, for audit searches and tests
    reason: str  # shown in chat, so it never quotes protected data

    @classmethod
    def allow(cls, rule: str, reason: str) -> Self:
        return cls(True, rule, reason)

    @classmethod
    def deny(cls, rule: str, reason: str) -> Self:
        return cls(False, rule, reason)

    def __bool__(self) -> bool:  # otherwise `if decision:` would pass a denial
        return self.allowed
