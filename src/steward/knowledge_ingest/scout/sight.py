"""One table as the finders see it, and the conditions and counts that they put to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from sqlglot import exp

from steward.catalog.units import name_words_for
from steward.knowledge_ingest.scout.names import Words, singular
from steward.knowledge_ingest.scout.probe import Probe
from steward.knowledge_ingest.scout.profile import ColumnProfile, Look, TableProfile
from steward.knowledge_ingest.scout.roles import is_measure
from steward.knowledge_ingest.scout.vocabulary import known, section

MAX_STATUSES = 30  # values of a column
# Outside these, a date stands in for "never" or "not yet".
_REAL_DAYS = (date(1970, 1, 2), date(2099, 1, 1))
REAL_DAY_KEYS = (1902_01_01, 2099_01_01)


@dataclass(frozen=True)
class Sight:
    probe: Probe
    table: TableProfile
    look: Look
    key: tuple[str, ...]

    @cached_property
    def columns(self) -> list[ColumnProfile]:
        """Those that hold anything."""
        return [column for column in self.table.columns.values() if column.counts.filled]

    @cached_property
    def dates(self) -> list[ColumnProfile]:
        return [column for column in self.columns if holds_days(column) and not column.pii]

    def words(self, column: ColumnProfile) -> Words:
        return self.table.plain[column.name]

    def values(self, column: ColumnProfile) -> list[str]:
        """Returns all values of a text column that has few, unless they are personal."""
        if column.pii or column.counts.distinct > MAX_STATUSES:
            return []
        return sorted(self.look.values.get(column.name, ()))

    def categories(self, *senses: str) -> Iterator[ColumnProfile]:
        """Yields the text columns of few values whose names end in a word of those senses."""
        for column in self.columns:
            named = [w for w in self.words(column) if w not in ("code", "name", "description")]
            if named and named[-1] in known(*senses) and self.values(column):
                yield column

    def comment(self, column: ColumnProfile) -> str:
        found = self.table.table.column(column.name)
        return found.description if found else ""

    def is_set(self, column: ColumnProfile) -> exp.Expr | None:
        """Returns the test that a flag is on, or None if the column is no flag."""
        if column.kind == "boolean":
            return cell(column).eq(exp.true())
        if column.kind == "integer":
            low, high = column.counts.lowest or 0, column.counts.highest or 0
            return cell(column).neq(0) if -1 <= low <= high <= 1 else None
        said = {text: text.strip().lower() for text in self.values(column)}
        on = [text for text in said if said[text] in section("true_values").split()]
        off = [text for text in said if said[text] in ("", *section("false_values").split())]
        return among(column, on) if on and len(on) + len(off) == len(said) else None

    def figures(self, cells: Sequence[exp.Expr]) -> list[int]:
        [row] = self.probe.figures(self.table.table, cells)
        return [int(figure or 0) for figure in row]

    def sql(self, condition: exp.Expr) -> str:
        return condition.sql(self.probe.dialect)

    def of_rows(self, count: int) -> str:
        """Returns a count in words, such as "12 of 300 rows"."""
        first = "the first " if self.table.partial else ""
        return f"{count:,} of {first}{self.table.rows:,} rows"

    def share(self, count: int) -> float:
        return float(f"{count / self.table.rows:.3g}")


def amounts_of(table: TableProfile, *, unnamed: bool = False) -> list[ColumnProfile]:
    """Returns the columns of money. `unnamed` adds decimals that no name says are anything else."""
    found = []
    for column in filter(is_measure, table.columns.values()):
        named = [singular((word,))[0] for word in table.plain[column.name]]
        is_whole = column.kind == "integer" and not column.unit
        is_other = named[-1] in name_words_for("not_money") or {"quantity", "count"} & set(named)
        is_someone = is_whole and named[-1] in known("staff") and "per" not in named
        may_be = unnamed and column.kind == "decimal"
        may_be = may_be and name_words_for("not_money").isdisjoint(named)
        if may_be or (name_words_for("money").intersection(named) and not (is_other or is_someone)):
            found.append(column)
    return found


def cell(column: ColumnProfile | str, table: str | None = None) -> exp.Column:
    name = column if isinstance(column, str) else column.name
    return exp.column(exp.to_identifier(name, quoted=True), table=table)


def among(column: ColumnProfile, values: Sequence[Any]) -> exp.Expr:
    typed = map(int if column.kind == "integer" else str, values)
    return exp.In(this=cell(column), expressions=[exp.convert(value) for value in typed])


def is_empty(value: exp.Expr) -> exp.Expr:
    return value.is_(exp.null())


def count_if(condition: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.case().when(condition, exp.convert(1)))


def holds_days(column: ColumnProfile) -> bool:
    return column.is_dated or (column.stored_as, column.kind) == ("yyyymmdd", "integer")


def has_date(column: ColumnProfile) -> exp.Expr:
    """Returns the test that a date is there, and is no stand-in such as 9999 or 1900."""
    return lacks_date(column).not_()


def lacks_date(column: ColumnProfile) -> exp.Expr:
    return exp.or_(is_empty(cell(column)), *_stand_in_tests(column))


def _stand_in_tests(column: ColumnProfile) -> list[exp.Expr]:
    earliest, latest = (
        exp.convert(number) if column.stored_as else exp.cast(exp.convert(str(day)), "date")
        for day, number in zip(_REAL_DAYS, REAL_DAY_KEYS, strict=True)
    )
    tests = (cell(column) < earliest, cell(column) >= latest)
    return [test for test, is_needed in zip(tests, stand_ins(column), strict=True) if is_needed]


def stand_ins(column: ColumnProfile) -> tuple[bool, bool]:
    """Returns whether its first day, and whether its last, is no real date."""
    days = column.counts.days
    if column.stored_as:
        low, high = column.counts.lowest, column.counts.highest
        if not holds_days(column) or low is None or high is None:
            return False, False
        return low < REAL_DAY_KEYS[0], high >= REAL_DAY_KEYS[1]
    if len(days) < 2:  # an infinite date is not kept
        return False, bool(column.counts.filled)
    is_early = days[0] < "1902" or days[0] == "1970-01-01"
    return is_early, days[1] >= str(_REAL_DAYS[1])
