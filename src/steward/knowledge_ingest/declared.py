"""What a source says of its tables. Scouting checks each key on the data before it believes it."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Reference(NamedTuple):
    many: str
    many_columns: tuple[str, ...]
    one: str
    one_columns: tuple[str, ...]


class View(NamedTuple):
    sql: str
    dialect: str


@dataclass
class Declared:
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    # Each table that was loaded, with the view that it is a copy of, if any.
    copies: dict[str, View | None] = field(default_factory=dict)

    def add(self, later: "Declared") -> None:
        self.keys |= later.keys
        self.references += later.references
        self.copies |= later.copies
