import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol


@dataclass(frozen=True)
class Scope:
    """Names and patterns (`*`, `?`), in any letter case, outside of which nothing is visible.

    It narrows a search without a decision for each name. It never grants: what is inside it
    still has to be checked.
    """

    granted: frozenset[str] = frozenset("*")
    denied: frozenset[str] = frozenset()

    def __contains__(self, name: str) -> bool:
        name = name.lower()
        return name in self.allowed and name not in self.refused

    @property
    def is_whole(self) -> bool:
        return "*" in self.granted and not self.denied

    @cached_property
    def allowed(self) -> "Names":
        return Names(self.granted)

    @cached_property
    def refused(self) -> "Names":
        return Names(self.denied)


class Names:
    """In lower case."""

    def __init__(self, written: Iterable[str]) -> None:
        names = {re.sub(r"\*+", "*", name.lower()) for name in written}
        self.exact = {name for name in names if "*" not in name and "?" not in name}
        self.regexes = ["".join(map(_as_regex, name)) for name in names - self.exact]
        self._pattern = re.compile("|".join(self.regexes) or "(?!)", re.DOTALL)

    def __contains__(self, name: str) -> bool:
        return name in self.exact or self._pattern.fullmatch(name) is not None


def _as_regex(character: str) -> str:
    """In the syntax that Python and the index share."""
    is_plain = character.isalnum() or not character.isascii()
    literal = character if is_plain else f"\\x{ord(character):02x}"
    return {"*": ".*", "?": "."}.get(character, literal)


class Visibility(Protocol):
    """What one subject may see. `policy` makes it; names are the catalog's own spellings."""

    @property
    def scope(self) -> Scope:
        """Holds every table that they see."""

    def sees_table(self, table: str) -> bool: ...

    def sees_column(self, table: str, column: str) -> bool:
        """It exists for them, perhaps masked."""

    def sees_clear(self, table: str, column: str) -> bool:
        """It is clear in every row that they see."""

    def sees_all_rows(self, table: str) -> bool: ...
