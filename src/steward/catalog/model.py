"""The catalog once its files are merged and checked against the warehouse's schema.

Names are spelt as the warehouse spells them. SQL fragments are in its dialect, with every column
written as `"table name"."column"`, where the table name is the catalog's, as one identifier. A
column that is reached by roles has their joins before that: `"via"."table name"."column"`.
"""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from steward.catalog.entries import (
    Finding,
    Format,
    Grain,
    Note,
    PiiType,
    QueryEntry,
    Role,
    StoredAs,
)
from steward.catalog.timing import PLAIN, Timing

Kind = Literal["text", "integer", "decimal", "boolean", "date", "timestamp", "instant", "other"]
TextScan = Literal["all", "sentences"]  # every cell of prose; in other text, not codes or labels


class ColumnRef(NamedTuple):
    table: str
    column: str

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"


class _Resolved(BaseModel):
    model_config = ConfigDict(frozen=True)


class Column(_Resolved):
    name: str
    type: str
    kind: Kind  # an instant is a timestamp with a time zone
    role: Role | None = None
    description: str = ""
    synonyms: tuple[str, ...] = ()
    plain_name: str = ""
    # Every tag it has ever had: editing the catalog must not widen access.
    pii: tuple[PiiType, ...] = ()
    scan_before_tag: TextScan | None = None  # set if it was in use before it had a tag
    unit: str = ""
    currency: str | None = None  # the column that holds each row's currency code
    stored_as: StoredAs | None = None
    ahead: bool | None = None  # whether its dates may be still to come
    over_time: Literal["last", "sum"] | None = None
    pitfalls: tuple[str, ...] = ()
    min: float | None = None
    max: float | None = None
    definition: str = ""
    lineage: tuple[ColumnRef, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def text_scan(self) -> TextScan | None:
        """Which of its cells are scanned for personal data when they are shown."""
        if self.scan_before_tag == "all":
            return "all"
        if self.kind not in ("text", "other") or self.role == "key":
            return self.scan_before_tag
        return "all" if self.role == "text" else "sentences"


class Join(_Resolved):
    """Each row of `many` matches at most one row of `one`."""

    many: str
    many_columns: tuple[str, ...]
    one: str
    one_columns: tuple[str, ...]
    curated: bool = False  # a person wrote it
    backwards: bool = False  # the other direction of a one-to-one join
    role: str | None = None
    valid: tuple[str, ...] | None = None  # the columns of `one` at which its row starts and ends
    default: bool = False  # the way to `one` that is taken where none is named
    usual_for: tuple[str, ...] = ()  # the tables to which the way that was settled begins with it

    def reversed(self) -> "Join":
        return Join(
            many=self.one,
            many_columns=self.one_columns,
            one=self.many,
            one_columns=self.many_columns,
            curated=self.curated,
            backwards=not self.backwards,
        )

    @property
    def condition(self) -> str:
        pairs = zip(self.many_columns, self.one_columns, strict=True)
        keys = " AND ".join(f"{self.many}.{many} = {self.one}.{one}" for many, one in pairs)
        return f"{keys} AND {self.validity}" if self.valid else keys

    @property
    def validity(self) -> str:
        """What an as-of join needs beside equal keys, in SQL with a gap for the date."""
        start, *ends = (f"{self.one}.{name}" for name in self.valid or ("",))
        date = "<the row's date>"
        if not ends:
            return f"{start} = <its key's latest {start} that is not after the row's date>"
        [end] = ends
        return f"({start} <= {date} OR {start} IS NULL) AND ({date} < {end} OR {end} IS NULL)"

    def __str__(self) -> str:
        return f"{self.many}.{'+'.join(self.many_columns)}>{self.one}"


class Table(_Resolved):
    name: str
    path: tuple[str, ...]  # see `TableSchema`
    columns: tuple[Column, ...]
    is_view: bool = False
    description: str = ""
    synonyms: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    time: str | None = None
    label: str | None = None
    joins: tuple[Join, ...] = ()  # those with this table on the `many` side
    purpose: str = ""
    avoid: str = ""
    owner: str = ""
    pitfalls: tuple[str, ...] = ()
    mandatory_filter: str | None = None
    filter_reads: tuple[ColumnRef, ...] = ()
    filter_carries: bool = False
    default_filter: str | None = None
    default_reads: tuple[ColumnRef, ...] = ()
    has_broken_default: bool = False  # the default filter that was written no longer fits
    broken_joins: tuple[str, ...] = ()  # the tables to which a person's join no longer fits
    grain: str = ""
    lineage: tuple[str, ...] = ()
    usage: int = 0
    trust: float | None = None
    notes: tuple[Note, ...] = ()
    findings: tuple[Finding, ...] = ()
    settled: dict[str, bool] = {}

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.name not in self.settled]

    @property
    def has_broken_filter(self) -> bool:
        """Its imported mandatory filter does not fit its columns."""
        return bool(self.mandatory_filter) and not self.filter_reads

    def column(self, name: str) -> Column | None:
        """By its exact name, else whatever the letter case."""
        return self._by_name.get(name) or self._by_name.get(name.lower())

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        vars(copy).pop("_by_name", None)  # it would give the columns of the original
        return copy

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {c.name.lower(): c for c in self.columns} | {c.name: c for c in self.columns}


class Metric(_Resolved):
    """An aggregate (`table` and `sql`), or a `formula` over other metrics.

    One that is written `of` another is resolved to one of these two. Only aggregates have a timing.
    """

    name: str
    description: str = ""
    synonyms: tuple[str, ...] = ()
    format: Format = "number"
    table: str | None = None
    sql: str | None = None
    filter: str | None = None
    time: str | None = None
    rate_date: str | None = None
    formula: str | None = None
    parts: tuple[str, ...] = ()  # the metrics that the formula names
    timing: Timing = PLAIN
    is_flow: bool = False  # `over_time: sum`: it adds up, even where its table looks like snapshots
    among: tuple[str, ...] = ()  # only the entities that these metrics count
    needs: tuple[str, ...] = ()  # other metrics that it rests on: whoever sees it must see them
    unit: str = ""
    is_rescaled: bool = False  # the last factor of its SQL turns cents or the like into whole units
    fill: float | None = None
    every_period: bool = False
    hidden: bool = False
    factors: tuple[str, ...] = ()
    explain_by: tuple[str, ...] = ()
    min: float | None = None
    max: float | None = None
    target: str | None = None
    grain: Grain | None = None
    reads: tuple[ColumnRef, ...] = ()  # by `sql`, `filter` and its timing
    curated: bool = False
    owner: str = ""
    pitfalls: tuple[str, ...] = ()


class Dimension(_Resolved):
    name: str
    sql: str
    reads: tuple[ColumnRef, ...]
    column: ColumnRef | None = None  # set when `sql` is just that column
    description: str = ""
    synonyms: tuple[str, ...] = ()
    values: dict[str, tuple[str, ...]] = {}  # other names for values
    also: tuple[ColumnRef, ...] = ()
    also_via: tuple[str, ...] = ()  # for each of those, the roles by which it is reached
    curated: bool = False


class Event(_Resolved):
    name: str
    table: str
    time: str
    filter: str | None = None
    synonyms: tuple[str, ...] = ()
    reads: tuple[ColumnRef, ...] = ()


class Entity(_Resolved):
    name: str
    keys: tuple[ColumnRef, ...]  # columns that hold the same ids
    synonyms: tuple[str, ...] = ()
    metric: str | None = None
    funnel: tuple[str, ...] = ()
    window: str | None = None


class Experiment(_Resolved):
    name: str
    variant: ColumnRef
    unit: ColumnRef | None = None
    control: str | None = None
    split: dict[str, float] = {}
    metrics: tuple[str, ...] = ()
    filter: str | None = None
    start: date | None = None
    end: date | None = None
    synonyms: tuple[str, ...] = ()
    reads: tuple[ColumnRef, ...] = ()


class Definition(_Resolved):
    """An entry of the glossary."""

    name: str
    definition: str
    synonyms: tuple[str, ...] = ()
    owner: str = ""
    tables: tuple[str, ...] = ()  # what it is about
    columns: tuple[ColumnRef, ...] = ()
    metrics: tuple[str, ...] = ()


class Cookbook(_Resolved):
    name: str
    background: str = ""
    synonyms: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    recipes: tuple[str, ...] = ()
    experts: tuple[str, ...] = ()


class SavedQuery(_Resolved):
    name: str
    query: QueryEntry  # with each name as the catalog spells it


class Skipped(_Resolved):
    """Another tool's definition that Steward cannot compute."""

    name: str
    reason: str
    synonyms: tuple[str, ...] = ()
    about: tuple[ColumnRef, ...] = ()  # a whole table has no column
