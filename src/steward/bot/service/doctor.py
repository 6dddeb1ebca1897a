"""Tests each part of a project, and says how to fix what fails."""

from dataclasses import dataclass
from typing import Literal, Self


@dataclass(frozen=True)
class Check:
    name: str  # what was tested, such as "warehouse"
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str  # what was found; never a secret
    fix: str = ""

    @classmethod
    def ok(cls, name: str, detail: str) -> Self:
        return cls(name, "ok", detail)

    @classmethod
    def warning(cls, name: str, detail: str, fix: str = "") -> Self:
        return cls(name, "warning", detail, fix)

    @classmethod
    def failed(cls, name: str, detail: str, fix: str = "") -> Self:
        return cls(name, "failed", detail, fix)

    @classmethod
    def skipped(cls, name: str, detail: str) -> Self:
        """For a part that is optional and not configured."""
        return cls(name, "skipped", detail)
