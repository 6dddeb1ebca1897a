"""The lists of words.yaml."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from steward.core.documents import parse_yaml, read_text


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_file()[name].split())


def pattern(name: str) -> str:
    """Returns a regular expression that matches any of the list's own."""
    return f"(?:{'|'.join(_file()[name])})"


@cache
def players() -> dict[str, set[str]]:
    """Returns, for each part such as `owner`, the names of the tables whose rows may play it."""
    found: dict[str, set[str]] = defaultdict(set)
    for role in _file()["roles"]:
        for part in role["parts"].split():
            found[part].update(role["tables"].split())
    return dict(found)


@cache
def _file() -> dict[str, Any]:
    path = Path(__file__).with_suffix(".yaml")
    return dict(parse_yaml(read_text(path), str(path)))
