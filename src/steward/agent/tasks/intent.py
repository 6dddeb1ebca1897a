"""The parts of a query, in the catalog's terms. They hold no SQL."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

import pydantic
from pydantic.json_schema import SkipJsonSchema

from steward.agent.tasks.frozen import Frozen
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.periods import Period, Span, Unit
from steward.catalog.model import ColumnRef

Function = Literal["sum", "avg", "min", "max", "median", "count"]
Comparator = Literal["gt", "gte", "lt", "lte", "eq", "between"]
Figure = Literal["value", "change", "growth"]
Scalar = bool | int | float | str


@dataclass(frozen=True)
class Kept:
    """The rows of a table that count. It is added as an intent is run, and is in no task."""

    table: str
    sql: str  # a catalog fragment
    reads: tuple[ColumnRef, ...]


# JSON can neither give nor show one, since it holds SQL.
_Kept = pydantic.InstanceOf[Kept]
_UNWRITTEN = pydantic.Field(exclude=True)


class Field(Frozen):
    """A catalog dimension, or a column when `table` is set.

    The query's date also has day_of_week ("Monday"), day_type ("Weekday", "Weekend"), hour_of_day,
    day_of_month, week_of_year (ISO), month_of_year and quarter_of_year. via names the join that the
    way to it must take: a role, or `table.column>table`; `a then b` for two.
    """

    name: str
    table: str = ""
    via: str = ""
    entity: bool = False  # it stands for its table's rows, so two rows with one name stay apart


class Filter(Frozen):
    """Keeps the rows whose field passes the test. negated keeps the others, and empty ones.

    For the test "among", the field is the key of the entities, and `among` says which. unit is
    that of the numbers, such as USD, minutes, kg or percent; with none they are as stored.
    """

    field: Field
    test: Comparator | Literal["in", "missing", "among"] = "in"
    values: tuple[Scalar, ...] = ()
    negated: bool = False
    among: "Population | None" = None
    unit: str = ""


class Measure(Frozen):
    """A catalog metric, a function of a field (`count` is of distinct values), or a row count.

    trailing takes the rows of that long up to each period's last day. moving_average is the mean of
    so many days', weeks' or months' figures; both read before the period. average_per is the mean
    of a period's daily, weekly or monthly figures. For a level, over_time says which of a period's
    dates count; sum is only for someone who asks to add the dates up. unit shows a length of time,
    a mass or the like in that unit.
    """

    metric: str = ""
    function: Function | None = None
    of: Field | None = None
    rows_of: str = ""
    filters: tuple[Filter, ...] = ()  # for this measure alone
    waived: tuple[Field, ...] = ()  # the definition's conditions on these are set aside
    trailing: Span | None = None
    moving_average: Span | None = None
    average_per: Unit | None = None
    over_time: Literal["last", "first", "average", "sum"] | None = None
    unit: str = ""
    stored_in: Annotated[SkipJsonSchema[str], _UNWRITTEN] = ""  # as the asker says its column is
    kept: Annotated[SkipJsonSchema[_Kept | None], _UNWRITTEN] = None


class Population(Frozen):
    """The entities that a metric counts, or with a test, those whose own figure passes it.

    With no period it is taken in the query's, and anew in each step of its grain. {} is all time.
    """

    measure: Measure
    test: Comparator | None = None
    values: tuple[int | float, ...] = ()
    period: PeriodSpec | None = None


class Threshold(Frozen):
    """Keeps the groups whose measure passes the test. A percentage is a fraction."""

    measure: Measure
    test: Comparator
    values: tuple[int | float, ...]
    unit: str = ""  # as in a filter. Default: as the measure is shown, so never cents


class Ranking(Frozen):
    """Sorts by a measure or a field, by default the first measure, and keeps the first few.

    on change or growth needs compare. by_date sorts a list of rows by their date. within ranks
    inside each of those groups, and within_period inside each step of the grain.
    """

    descending: bool = True
    limit: int | None = None
    by: Measure | Field | None = None
    on: Figure = "value"
    by_date: bool = False
    within: tuple[Field, ...] = ()
    within_period: bool = False


class Figures(Frozen):
    """All of a query but its dates."""

    measures: tuple[Measure, ...] = ()
    groups: tuple[Field, ...] = ()  # in a list, its columns; with no table, their distinct values
    rows_of: str = ""
    filters: tuple[Filter, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    dated_by: Field | None = None  # instead of the measure's own date
    zone: str | None = None
    grain: Unit | None = None
    fiscal: bool = False  # the grain follows the fiscal year
    ranking: Ranking | None = None
    share: bool = False
    against_target: bool = False
    running: bool = False
    across: Literal["count", "avg"] | None = None  # one figure over the groups


class Intent(Figures):
    """A query whose periods have their dates, as the compiler takes it."""

    period: Period | None = None
    compare: Span | Period | None = None  # that much earlier, or another period
    absent_in: Period | None = None  # only groups that have no rows then
    # For the tables that it lists, takes its groups from, or passes through.
    kept: Annotated[SkipJsonSchema[tuple[_Kept, ...]], _UNWRITTEN] = ()

    def kept_in(self, table: str) -> str | None:
        return next((each.sql for each in self.kept if each.table == table), None)


_Asked = TypeVar("_Asked", bound=Figures)


def swap_measure(intent: _Asked, old: Measure, new: Measure) -> _Asked:
    """Wherever the intent names it."""

    def swapped(measure: Measure) -> Measure:
        return new if measure == old else measure

    ranking = intent.ranking
    if ranking and ranking.by == old:
        ranking = ranking.model_copy(update={"by": new})
    thresholds = (t.model_copy(update={"measure": swapped(t.measure)}) for t in intent.thresholds)
    return intent.model_copy(
        update={
            "measures": tuple(dict.fromkeys(map(swapped, intent.measures))),
            "thresholds": tuple(thresholds),
            "ranking": ranking,
        }
    )
