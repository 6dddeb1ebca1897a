"""The one entry point to PII detection."""

from collections.abc import Callable, Sequence
from itertools import count

from steward.catalog.entries import PiiType
from steward.core.settings.pii import PiiSettings
from steward.policy.pii.columns import tag_column
from steward.policy.pii.text import find_pii


class PiiScanner:
    def __init__(self, settings: PiiSettings) -> None:
        self._language_model = settings.language_model

    def tag_column(self, table: str, column: str, sample: Sequence[object]) -> PiiType | None:
        return tag_column(table, column, sample)

    def scrub(self, text: str) -> str:
        """With each piece of personal data replaced by its type, such as <EMAIL>."""
        return self._replace(text, lambda pii, _: f"<{pii.upper()}>")

    def protect(self, text: str) -> tuple[str, dict[str, str]]:
        """The text with placeholders, such as <EMAIL_1>, and the value of each."""
        names: dict[str, str] = {}
        numbers = count(1)

        def placeholder(pii: PiiType, value: str) -> str:
            if value not in names:
                offered = (f"<{pii.upper()}_{number}>" for number in numbers)
                names[value] = next(name for name in offered if name not in text)
            return names[value]

        safe = self._replace(text, placeholder)
        return safe, {name: value for value, name in names.items()}

    def _replace(self, text: str, replacement: Callable[[PiiType, str], str]) -> str:
        pieces, position = [], 0
        for start, end, pii in find_pii(text, self._language_model):
            pieces += [text[position:start], replacement(pii, text[start:end])]
            position = end
        return "".join([*pieces, text[position:]])
