"""The lists of words in vocabulary.yaml."""

from functools import cache
from pathlib import Path
from typing import Any

from steward.core.documents import parse_yaml, read_text


@cache
def section(name: str) -> Any:
    return _file()[name]


@cache
def known(*senses: str) -> frozenset[str]:
    """Returns the words that have any of these senses."""
    return frozenset(word for sense in senses for word in section("words")[sense].split())


@cache
def _file() -> dict[str, Any]:
    path = Path(__file__).with_suffix(".yaml")
    return dict(parse_yaml(read_text(path), str(path)))
