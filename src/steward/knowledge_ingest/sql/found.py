"""What is kept of the SQL that was read. It holds no literal."""

from enum import IntEnum
from typing import Literal, NamedTuple

from pydantic import BaseModel


class Flow(IntEnum):
    """How a source's value reaches a column."""

    USED = 0  # counted, or sorted or grouped by: nothing of it shows
    COPIED = 1
    REVEALED = 2  # in part, or transformed

    def then(self, other: "Flow") -> "Flow":
        return max(self, other) if self and other else Flow.USED


class Hint(NamedTuple):
    kind: Literal["join", "filter", "aggregate"]
    sql: str
    tables: tuple[str, ...]
    reads: tuple[str, ...]  # table.column


class Origin(BaseModel):
    definition: str = ""
    sources: dict[str, Flow] = {}  # by table.column

    def add(self, source: str, flow: Flow) -> None:
        self.sources[source] = max(flow, self.sources.get(source, flow))


class Derivation(BaseModel):
    """How one table is built."""

    tables: list[str] = []
    columns: dict[str, Origin] = {}
    grain: tuple[str, ...] = ()
    hints: list[Hint] = []
    is_closed: bool = False  # it depends on nothing but its `tables`: no clock, no function

    def add(self, other: "Derivation") -> None:
        """Another statement that fills the same table."""
        self.tables = sorted({*self.tables, *other.tables})
        self.hints = sorted({*self.hints, *other.hints})
        self.grain = self.grain or other.grain
        for name, origin in other.columns.items():
            own = self.columns.setdefault(name, origin.model_copy(deep=True))
            if own.definition != origin.definition:
                own.definition = ""
            for source, flow in origin.sources.items():
                own.add(source, flow)


class Use(BaseModel):
    runs: int = 0
    trust: float = 0  # of the most trusted statement that reads the table
    hints: list[Hint] = []  # the most trusted first


class Findings(BaseModel):
    """Of one source."""

    derivations: dict[str, Derivation] = {}
    uses: dict[str, Use] = {}
    statements: int = 0
    unread: list[str] = []  # the places of statements that could not be read
