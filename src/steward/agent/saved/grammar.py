"""The regular expressions in an analysis's `phrasings.yaml` that read parts of a message."""

import re
from functools import cache
from pathlib import Path

from steward.core.documents import parse_yaml, read_text


class Grammar:
    def __init__(self, beside: str) -> None:
        self._path = Path(beside).with_name("phrasings.yaml")

    def every(self, name: str) -> list[re.Pattern[str]]:
        return _compiled(self._path)[name]

    def whole(self, name: str, text: str) -> dict[str, str] | None:
        """The named parts of the first pattern that fits all of the text."""
        found = next(
            filter(None, (each.fullmatch(trimmed(text)) for each in self.every(name))), None
        )
        return found and {key: trimmed(part or "") for key, part in found.groupdict().items()}

    def search(self, name: str, text: str) -> re.Match[str] | None:
        return next(filter(None, (each.search(text) for each in self.every(name))), None)


def trimmed(text: str) -> str:
    return " ".join(text.split()).strip(" ,:;.!?。、")


def without(text: str, found: re.Match[str], instead: str = " ") -> str:
    return text[: found.start()] + instead + text[found.end() :]


@cache
def _compiled(path: Path) -> dict[str, list[re.Pattern[str]]]:
    parts = parse_yaml(read_text(path), str(path))["parts"]
    return {name: [re.compile(each, re.IGNORECASE) for each in parts[name]] for name in parts}
