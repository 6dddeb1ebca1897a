"""What a row's figure could vary with: its columns, joined ones, and gaps between its dates."""

from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.attribution.dimensions import usable_dimensions
from steward.agent.compile.clock import DATED
from steward.agent.compile.source import Source
from steward.agent.parse.meanings import Meanings, is_quantity
from steward.agent.tasks.intent import Field, Intent
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column, ColumnRef, Table

MOST_FEATURES = 30
MOST_DATES = 5  # of a table


class Feature(NamedTuple):
    field: Field
    is_number: bool
    since: Field | None = None  # it is the days from this date to that one
    is_named: bool = False

    def node(self, source: Source) -> exp.Expr:
        if self.since is None:
            return exp.cast(source.field(self.field), "double" if self.is_number else "text")
        end, start = (exp.cast(source.field(each), "date") for each in (self.field, self.since))
        return exp.cast(exp.DateDiff(this=end, expression=start, unit=exp.var("DAY")), "double")

    def name(self, wording: Wording) -> str:
        name = wording.field(self.field)
        return (
            wording.say("drivers_gap", start=wording.field(self.since), end=name)
            if self.since
            else name
        )

    @property
    def key(self) -> str:
        return f"{self.field.name} - {self.since.name}" if self.since else self.field.name


def features_for(
    wording: Wording, intent: Intent, home: str, own: Collection[ColumnRef], named: list[Field]
) -> list[Feature]:
    """`own` are the columns that the figure is made of. The nearest tables come first."""
    view, definitions, meanings = wording.view, wording.definitions, Meanings(wording.scope)
    names = sorted(view.reachable(home), key=lambda name: min(map(len, view.routes(home, name))))
    tables = [definitions.table(name) for name in names]
    columns = [
        meanings.field_of(ColumnRef(table.name, column.name))
        for table in tables
        for column in table.columns
        if _can_be_feature(table, column)
    ]

    def is_open(field: Field) -> bool:
        reads = definitions.dimension(field).reads
        return not definitions.is_personal(field) and all(
            read not in own and wording.access.sees_clear(*read) for read in reads
        )

    defined = [Field(name=dimension.name) for dimension in view.dimensions()]
    fields = usable_dimensions(wording, intent, list(filter(is_open, [*named, *columns, *defined])))
    plain = [
        Feature(
            field,
            is_quantity(definitions.column(field)),
            is_named=any(definitions.same(field, other) for other in named),
        )
        for field in fields
    ]
    single = [table for table in tables if len(view.routes(home, table.name)) == 1]
    if wording.access.sees_all_rows(home):  # a join to a filtered table would leave rows out
        single = [table for table in single if wording.access.sees_all_rows(table.name)]
    gaps = [gap for table in single for gap in _gaps(table) if gap.since]
    gaps = [gap for gap in gaps if is_open(gap.field) and gap.since and is_open(gap.since)]
    if len(plain) + len(gaps) > MOST_FEATURES:
        wording.note("drivers_many", limit=MOST_FEATURES)
    kept = gaps[: max(MOST_FEATURES - len(plain), MOST_FEATURES // 3)]
    return plain[: MOST_FEATURES - len(kept)] + kept


def _can_be_feature(table: Table, column: Column) -> bool:
    if column.role or table.key == (column.name,):
        return column.role in ("measure", "dimension") and column.name != table.label
    return is_quantity(column) or column.kind in ("text", "boolean")


def _gaps(table: Table) -> Iterator[Feature]:
    """From the table's own date to each other, then between the others."""
    dates = [column.name for column in table.columns if column.kind in DATED]
    dates.sort(key=lambda name: name != table.time)
    for start, end in combinations(dates[:MOST_DATES], 2):
        yield Feature(Field(table=table.name, name=end), True, Field(table=table.name, name=start))
