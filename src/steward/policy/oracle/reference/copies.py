"""Builds one person's physical copy of the warehouse, cell by cell."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from steward.policy.oracle.reference.engines import Engine
from steward.policy.oracle.reference.joins import Join, equal_keys
from steward.policy.oracle.reference.masks import CLEAREST_FIRST, MAKE_TEXT, mask
from steward.policy.oracle.reference.rules import Grant, Person
from steward.policy.oracle.reference.tables import Column, Table, quote

_NUMBERED_SCHEMA, _NUMBER = "steward oracle", "steward row"

# A treatment for each cell of a row; None for a row that no grant admits.
RowTreatments = tuple[str, ...] | None


class Copier:
    """`engine` holds the unfiltered tables, to tell which rows a condition admits."""

    def __init__(self, engine: Engine, tables: Sequence[Table], mask_key: bytes) -> None:
        self.tables = tables
        self._engine = engine
        self._mask_key = mask_key
        self._numbered = {table.name: _numbered(table) for table in tables}
        self._named = {table.name: table for table in tables}
        self._joined: dict[Join, tuple[tuple[int, int], ...]] = {}
        self._admitted: dict[tuple[str, str], set[int]] = {}

    def copy_for(self, person: Person) -> list[Table]:
        return [copy for table in self.tables if (copy := self.copy_of(table, person))]

    def copy_of(self, table: Table, person: Person) -> Table | None:
        grants = person.grants_on(table)
        kept: dict[int, Column] = {}
        for position, column in enumerate(table.columns):
            used = {grant.treatments[position] for grant in grants}
            if used - {"hidden"}:
                kept[position] = replace(column, type="TEXT") if used & MAKE_TEXT else column
        if not kept:
            return None
        late = _partial_masks_of_late_tags(table, grants)

        def shown(position: int, treatment: str, cell: str | None) -> str | None:
            if (position, treatment) in late and cell and _is_sentence(cell):
                treatment = "redact"
            return mask(treatment, cell, table.columns[position].type, self._mask_key)

        rows = tuple(
            tuple(shown(n, treatments[n], row[n]) for n in kept)
            for row, treatments in zip(table.rows, self.treatments(table, person), strict=True)
            if treatments
        )
        return replace(table, columns=tuple(kept.values()), rows=rows)

    def treatments(self, table: Table, person: Person) -> list[RowTreatments]:
        """Each cell takes the clearest treatment among the grants that admit its row."""
        grants = [(grant, self._rows_of(table, grant)) for grant in person.grants_on(table)]
        found: list[RowTreatments] = []
        for number in range(len(table.rows)):
            offers = [grant.treatments for grant, rows in grants if number in rows]
            found.append(_clearest(tuple(offers)))
        return found

    def _rows_of(self, table: Table, grant: Grant) -> set[int]:
        """Returns the numbers of the rows that meet the condition and have an admitted parent."""
        meeting = self._meeting(table, grant)
        if not grant.route:
            return meeting
        parent = self._named[grant.route[-1].one]
        admitted = {number for each in grant.parents for number in self._rows_of(parent, each)}
        for join in reversed(grant.route):
            admitted = {many for many, one in self._pairs(join) if one in admitted}
        return meeting & admitted

    def _pairs(self, join: Join) -> tuple[tuple[int, int], ...]:
        """Returns the numbers of each two rows that the join brings together."""
        if join not in self._joined:
            many, one = self._numbered[join.many], self._numbered[join.one]
            self._engine.hold([*self.tables, *self._numbered.values()])
            self._joined[join] = self._engine.run(
                f"SELECT many.{quote(_NUMBER)}, one.{quote(_NUMBER)} "
                f"FROM {quote(*many.path)} AS many JOIN {quote(*one.path)} AS one "
                f"ON {equal_keys(join, many, one, self._engine.dialect)}"
            ).rows
        return self._joined[join]

    def _meeting(self, table: Table, grant: Grant) -> set[int]:
        if grant.condition in ("TRUE", "FALSE"):
            return set(range(len(table.rows))) if grant.condition == "TRUE" else set()
        if (table.name, grant.condition) not in self._admitted:
            numbered = self._numbered[table.name]
            self._engine.hold([*self.tables, *self._numbered.values()])
            found = self._engine.run(
                f"SELECT {quote(_NUMBER)} FROM {quote(*numbered.path)} AS {quote(table.path[-1])} "
                f"WHERE {grant.condition}\n"
            )
            self._admitted[table.name, grant.condition] = {number for (number,) in found.rows}
        return self._admitted[table.name, grant.condition]


def _partial_masks_of_late_tags(table: Table, grants: Sequence[Grant]) -> set[tuple[int, str]]:
    """Each with its column's position. They show nothing of a sentence."""
    return {
        (position, treatment)
        for grant in grants
        for position, (column, treatment) in enumerate(
            zip(table.columns, grant.treatments, strict=True)
        )
        if column.scan_before_tag
        and column.name.lower() not in grant.named
        and treatment in ("domain", "last4")
    }


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") >= 2 or not cell.isascii()


@lru_cache(maxsize=100)
def _clearest(offers: tuple[tuple[str, ...], ...]) -> RowTreatments:
    cells = zip(*offers, strict=True)
    return tuple(min(cell, key=CLEAREST_FIRST.index) for cell in cells) or None


def _numbered(table: Table) -> Table:
    """A twin with row numbers, kept apart so that a condition's subquery never sees them."""
    return Table(
        table.name,
        (_NUMBERED_SCHEMA, table.name),
        (*table.columns, Column(_NUMBER, "BIGINT")),
        tuple((*row, str(number)) for number, row in enumerate(table.rows)),
    )
