"""Notes on one table's data. They name no value but the first and last day of its rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

from steward.catalog.entries import Note
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import is_measure, main_time

Rows = Mapping[str, Sequence[Any]]  # the first rows, by column
Placed = tuple[str, Note]  # with its column; with "" if it is about the table

NOTABLE_SHARE = 0.05
BEYOND_CHANCE_ROWS = 10
MAX_CATEGORIES = 20
MAX_COMPARED = 40  # columns
_STAND_INS = ("0001", "1900", "1970-01-01", "2999", "9999")


def notes_on(table: TableProfile, first: Rows) -> Iterator[Placed]:
    def note(text: str, *names: str) -> Note:
        return Note(text=text, reads=tuple(f"{table.name}.{n}" for n in names), from_data=True)

    if not table.rows:
        yield "", note("It had no rows when it was last read.")
        return
    time = main_time(table)
    if time and not table.partial and len(days := table.columns[time].counts.days) == 2:
        yield "", note(f"When last read, {time} ran from {days[0]} to {days[1]}.", time)
    for name, column in table.columns.items():
        if any(day.startswith(_STAND_INS) for day in column.counts.days):
            yield name, note("Some of its dates look like stand-ins for unknown or never.", name)
        empty = 1 - column.counts.filled / table.rows
        if empty >= NOTABLE_SHARE:
            where = "its first rows" if table.partial else "rows"
            share = "all" if empty == 1 else f"about {min(round(empty * 20) * 5, 99)}% of"
            yield name, note(f"Empty in {share} {where}.", name)
            if cause := _cause_of_gaps(table, name, first):
                yield name, note(cause[1], name, cause[0])
    for one, other in _look_alikes(table):
        pairs = zip(first[one.name], first[other.name], strict=True)
        same = [a == b for a, b in pairs if a is not None or b is not None]
        how = "is equal in the first rows" if same and all(same) else "holds other values"
        for column, twin in ((one, other), (other, one)):
            text = f"Not to be confused with {twin.name}, which {how}."
            yield column.name, note(text, column.name, twin.name)


def _cause_of_gaps(table: TableProfile, name: str, first: Rows) -> tuple[str, str] | None:
    """Another column that tells, in the first rows, whether this one is empty."""
    gaps = [value is None for value in first[name]]
    if min(sum(gaps), len(gaps) - sum(gaps)) < BEYOND_CHANCE_ROWS:
        return None
    together = None
    for other in islice((c for c in table.columns.values() if c.name != name), MAX_COMPARED):
        values = first[other.name]
        if other.counts.filled == table.columns[name].counts.filled and gaps == [
            value is None for value in values
        ]:
            together = together or (other.name, f"Empty together with {other.name}.")
        elif other.kind in ("text", "boolean") and other.counts.distinct <= MAX_CATEGORIES:
            kinds = len(set(values))
            if kinds * 5 <= len(gaps) and len(set(zip(values, gaps, strict=True))) == kinds:
                return other.name, f"In the first rows, {other.name} decides whether it is empty."
    return together


def _look_alikes(table: TableProfile) -> Iterator[tuple[ColumnProfile, ColumnProfile]]:
    """Measures or dates whose names differ by a word, as with `net` or `local`."""
    columns = [c for c in table.columns.values() if c.is_dated or is_measure(c)][:MAX_COMPARED]
    noted: set[str] = set()
    for one, other in combinations(columns, 2):
        short, long = sorted((set(one.words), set(other.words)), key=len)
        extends = short < long and len(long - short) == 1
        opposed = short ^ long in ({"net", "gross"}, {"local", "utc"}, {"at", "date"})
        if one.is_dated == other.is_dated and (extends or opposed) and other.name not in noted:
            noted.add(other.name)
            yield one, other
