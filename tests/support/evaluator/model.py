"""A business and a question about it, as plain values."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from tests.support.evaluator.dates import Calendar, Days, Length


class Unspecified(Exception):
    """The manual does not say what this question's figures are."""


@dataclass(frozen=True)
class Join:
    many: str
    column: str
    one: str
    key: str = "id"
    role: str = ""
    valid: tuple[str, str] | None = None


@dataclass(frozen=True)
class Column:
    """A column of the rows at hand, or of those that the joins lead to."""

    name: str
    joins: tuple[Join, ...] = ()
    bridge: Join | None = None  # first go down this join, to any number of rows


@dataclass(frozen=True)
class Dimension:
    name: str


@dataclass(frozen=True)
class DatePart:
    name: str


@dataclass(frozen=True)
class Test:
    field: Column | Dimension | DatePart
    test: str  # in, missing, between, gt, gte, lt or lte
    values: tuple = ()
    negated: bool = False


@dataclass(frozen=True)
class TotalOver:
    """Keeps the rows of entities whose own figure, over all time, is above a limit."""

    metric: "Metric"
    limit: int


@dataclass(frozen=True)
class InSet:
    """Keeps the rows of the entities that a metric counts, or whose figure passes a test."""

    metric: "Metric"
    test: str | None = None
    values: tuple = ()
    days: Days | None = None
    negated: bool = False


@dataclass(frozen=True)
class Flow:
    table: str
    function: str  # sum, count, distinct, avg, min, max or median
    column: str | None = None
    filter: Test | TotalOver | None = None
    first_per: str | None = None
    fill: float | None = None


@dataclass(frozen=True)
class Level:
    base: Flow
    kind: str  # snapshot, carried, uncarried or active
    over_time: str = "last"


@dataclass(frozen=True)
class Window:
    base: "Metric"
    length: Length | None = None  # with no `to_date` either, all time
    to_date: str | None = None
    over_time: str = "last"


@dataclass(frozen=True)
class Average:
    base: "Metric"
    per: str


@dataclass(frozen=True)
class MovingAverage:
    base: "Metric"
    length: Length


@dataclass(frozen=True)
class Offset:
    base: "Metric"
    length: Length | None = None  # its unit may be `period`
    to: str | None = None


@dataclass(frozen=True)
class Filtered:
    base: "Metric"
    filter: Test


@dataclass(frozen=True)
class Among:
    base: "Metric"
    members: "Metric"


@dataclass(frozen=True)
class Conversion:
    base: Flow
    to: Flow
    within: Length | None = None
    same: str | None = None


@dataclass(frozen=True)
class Formula:
    left: "Metric"
    operator: str
    right: "Metric"


Metric = (
    Flow
    | Level
    | Window
    | Average
    | MovingAverage
    | Offset
    | Filtered
    | Among
    | Conversion
    | Formula
)


def parts(metric):
    """Yields the metric and those whose rows it adds up, from the outermost in."""
    yield metric
    for name in ("base", "left", "right"):
        if part := getattr(metric, name, None):
            yield from parts(part)


def has(metric, *kinds):
    return any(isinstance(part, kinds) for part in parts(metric))


def tables_of(metric):
    return {part.table for part in parts(metric) if isinstance(part, Flow)}


@dataclass
class Table:
    types: dict[str, str]
    rows: list[dict]
    key: tuple[str, ...] = ()
    time: str | None = None
    until: str | None = None  # where rows are active from `time`
    monthly: bool = False
    cents: tuple[str, ...] = ()
    mandatory: Test | None = None
    carries: bool = False


@dataclass(frozen=True)
class Rule:
    """The rows of a table that someone may see: those that pass, or whose parent they see."""

    test: Test | None = None
    follows: Join | None = None


@dataclass
class Business:
    tables: dict[str, Table]
    joins: list[Join]
    dimensions: dict[str, dict[str, Column]]  # by name, then by the table that they are asked of
    entity: str  # the column by which every table with a date knows whom a row is about
    calendar: Calendar
    zone: ZoneInfo
    people: dict[str, dict[str, Rule]] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    measures: tuple[Metric, ...]
    groups: tuple[Dimension | DatePart, ...] = ()
    filters: tuple[Test | InSet, ...] = ()
    days: Days = field(default_factory=Days)
    length: Length | None = None  # of the period: how far back the previous one lies
    grain: str | None = None
    zone: ZoneInfo | None = None
    dated_by: str | None = None
    compare: Length | None = None
    share: bool = False
    running: bool = False
    asker: str = "admin"
