"""A premise, the verdict on it, and what is kept of a table between ingests."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict

from steward.catalog.model import ColumnRef

PremiseKind = Literal[
    "key",  # the columns tell the rows apart. texts, if it is a mere guess: the rows that it had
    "copies",  # a table with no key was not loaded twice
    "snapshot",  # one row for each thing and date. columns: the thing's, then the date
    "one",  # the `one` side of a join is unique
    "versions",  # those of an as-of join do not overlap. texts: their start and end
    "matches",  # the `one` side of a join holds the other's values
    "unfit",  # a join that people wrote names only what the tables have
    "filled",  # a column that was hardly ever empty still is
    "type",  # the column has not become text. texts: number, date or flag
    "text",  # a column of text that is sorted or compared holds no numbers or dates
    "undated",  # a column that the scout read dates from still holds them
    "stored_as",  # texts: the form of the column's dates
    "value",  # texts: a value that a definition tests for, then the others that it names
    "scale",  # texts: the column's unit
]
REPEATS = ("key", "copies", "snapshot")


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Premise(_Frozen):
    """One thing that figures rest on. For a join, `table` is its `many` side."""

    kind: PremiseKind
    table: str
    columns: tuple[str, ...] = ()
    one: str = ""
    one_columns: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    where: str = ""  # the mandatory filter of `home`
    is_past: bool = False  # the scout found it once, and the catalog no longer says it
    is_backwards: bool = False  # the other direction of a one-to-one join
    dated_rows: bool = False  # the column was its table's `time`

    @property
    def id(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:32]

    @property
    def is_guessed_key(self) -> bool:
        """Whether it is a key that may have been unique by chance, and that no join needs."""
        return self.kind == "key" and bool(self.texts)

    @property
    def is_lost_join(self) -> bool:
        return bool(self.one) and (self.is_past or self.kind == "unfit")

    @property
    def home(self) -> str:
        """The table whose data is wrong if it does not hold."""
        return self.one if self.kind in ("one", "versions") else self.table

    @property
    def home_columns(self) -> tuple[str, ...]:
        return self.one_columns if self.kind in ("one", "versions") else self.columns

    @property
    def tables(self) -> tuple[str, ...]:
        return (self.table, self.one) if self.one else (self.table,)

    @property
    def reads(self) -> list[ColumnRef]:
        dates = self.texts if self.kind == "versions" else ()
        own = [ColumnRef(self.table, name) for name in self.columns]
        return own + [ColumnRef(self.one, name) for name in (*self.one_columns, *dates)]


class Reading(_Frozen):
    """What a test counted: `bad` of `total` rows or values go against the premise."""

    total: int = 0
    bad: int = 0
    copies: int = 0  # of the bad rows, those that are the same as another in every cell
    values: tuple[str, ...] = ()  # of the column, so only for those who see all of it
    sizes: tuple[float, ...] = ()  # of log10 of the amounts: mean, deviation, least and most
    is_meant: bool = False  # a person said so

    @property
    def share(self) -> float:
        return self.bad / self.total if self.total else 0


class Verdict(_Frozen):
    premise: Premise
    state: Literal["holds", "broken", "unchecked"]
    now: Reading = Reading()
    was: Reading | None = None  # the last reading that held, or that a person said is meant
    shown: tuple[str, ...] = ()  # the values that broke it
    is_respelt: bool = False  # the value has come in another letter case, or with an accent
    stamp: str = ""  # of the data that it is about


class Watched(_Frozen):
    """A table as an ingest last saw it."""

    stamp: str  # empty while a load is replacing it
    version: int  # of the catalog then
    rows: int | None  # None for a table that is too large to scan
    unique: tuple[tuple[str, ...], ...] = ()  # as scouting proved, which spares a query
    past: tuple[Premise, ...] = ()  # those that stopped holding, and so left the catalog
