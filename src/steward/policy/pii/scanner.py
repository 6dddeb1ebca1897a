"""The one entry point to PII detection."""

import re
from collections.abc import Sequence

from steward.catalog.entries import PiiType
from steward.core.settings.pii import PiiSettings

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


class PiiScanner:
    def __init__(self, settings: PiiSettings) -> None:
        self._settings = settings

    def tag_column(self, table: str, column: str, sample: Sequence[object]) -> PiiType | None:
        return "email" if any(_EMAIL.fullmatch(str(value)) for value in sample) else None

    def scrub(self, text: str) -> str:
        return _EMAIL.sub("<EMAIL>", text)

    def protect(self, text: str) -> tuple[str, dict[str, str]]:
        names: dict[str, str] = {}
        safe = _EMAIL.sub(lambda m: names.setdefault(m[0], f"<EMAIL_{len(names) + 1}>"), text)
        return safe, {name: value for value, name in names.items()}
