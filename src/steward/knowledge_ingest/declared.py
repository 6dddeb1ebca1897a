"""Keys that a source says it has. Scouting checks each on the data before it believes it."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Reference(NamedTuple):
    many: str
    many_columns: tuple[str, ...]
    one: str
    one_columns: tuple[str, ...]


@dataclass
class Declared:
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
