"""Table names in a policy, where `*` stands for any characters and `?` for one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def name_regex(name: str) -> str:
    """Matches only that name. It has no comma or bracket, at which a Casbin rule file splits."""
    return "".join(f"\\x{ord(c):02x}" if c.isascii() and not _plain(c) else c for c in name)


def _plain(character: str) -> bool:
    return character.isalnum() or character in "_-"


def pattern_regex(pattern: str) -> str:
    """Anchored, and in any letter case."""
    wildcards = {"*": ".*", "?": "."}
    parts = (wildcards.get(c) or name_regex(c) for c in re.sub(r"\*+", "*", pattern))
    return f"(?is)^{''.join(parts)}$"


@lru_cache(maxsize=10_000)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern_regex(pattern))


def matches_any(names: Iterable[str], table: str) -> bool:
    """Whether the table is one of these names, or matches one of these patterns."""
    return any(compiled(name).match(table) for name in names)


class NameIndex(Generic[T]):
    """Finds what was filed under a name or a matching pattern, without a scan of the names."""

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._named: dict[str, list[tuple[str, T]]] = defaultdict(list)
        self._patterns: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for name, item in items:
            filed = self._patterns[name] if is_pattern(name) else self._named[name.lower()]
            filed.append((name, item))

    def find(self, name: str) -> list[tuple[str, T]]:
        found = list(self._named.get(name.lower(), ()))
        for pattern, items in self._patterns.items():
            if compiled(pattern).match(name):
                found += items
        return found
