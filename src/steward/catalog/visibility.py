import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import translate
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
        return name in self._allowed and name not in self._refused

    @property
    def is_whole(self) -> bool:
        return "*" in self.granted and not self.denied

    @cached_property
    def _allowed(self) -> "_Names":
        return _Names(self.granted)

    @cached_property
    def _refused(self) -> "_Names":
        return _Names(self.denied)


class _Names:
    def __init__(self, written: Iterable[str]) -> None:
        names = {name.lower() for name in written}
        self._exact = {name for name in names if "*" not in name and "?" not in name}
        patterns = (translate(name.replace("[", "[[]")) for name in names - self._exact)
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def __contains__(self, name: str) -> bool:
        return name in self._exact or self._pattern.match(name) is not None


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
