"""Keeps the joins that the data bears out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from steward.catalog.model import ColumnRef
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.scout.candidates import Clue, Target, Targets
from steward.knowledge_ingest.scout.checks import Checks, OutOfTime
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

# The share of a column's different values that the key must hold. Real data has orphans, so a
# telling name may have some; a weak clue may not, since small integers match almost anything.
DECLARED_SHARE, NAMED_SHARE, GUESSED_SHARE = 0.5, 0.75, 0.99
# In fewer rows a column is often unique by chance, and the next row would fan the join out.
BEYOND_CHANCE_ROWS = 1_000
MAX_TRIED = 20  # tables for one column, or for one compound key outside its schema


@dataclass(frozen=True)
class FoundJoin:
    reference: Reference
    one_to_one: bool


class JoinFinder:
    def __init__(
        self,
        checks: Checks,
        tables: Mapping[str, TableProfile],
        keys: Mapping[str, tuple[str, ...]],
    ) -> None:
        self._checks = checks
        self._tables = tables
        self._keys = keys
        self._found: dict[tuple[str, tuple[str, ...]], Reference] = {}
        self.notes: list[str] = []
        self.unjoined: dict[
            ColumnRef, str
        ] = {}  # why each has no join, though its name asks for one

    def find(
        self, declared: Sequence[Reference], progress: Callable[[str, int, int], None]
    ) -> list[FoundJoin]:
        for reference in dict.fromkeys(declared):
            with suppress(OutOfTime):
                if self._declared_holds(reference):
                    self._keep(reference)
        targets = Targets(self._tables.values(), self._keys)
        # Small tables first: of two that share a unique column, the smaller extends the larger.
        ordered = sorted(self._tables.values(), key=lambda table: (table.rows, table.name))
        for done, table in enumerate(ordered):
            progress("Checking joins", done, len(ordered))
            for column in table.columns.values():
                if (table.name, (column.name,)) not in self._found:
                    with suppress(OutOfTime):
                        self._follow(table, column, targets.candidates(table, column))
        for reference in self._compound_references():
            with suppress(OutOfTime):
                if self._share(reference) >= NAMED_SHARE:
                    self._keep(reference)
        return [FoundJoin(found, self._one_to_one(found)) for found in sorted(self._found.values())]

    def _follow(
        self, table: TableProfile, column: ColumnProfile, candidates: Mapping[Clue, list[Target]]
    ) -> None:
        for clue, targets in sorted(candidates.items()):
            if clue > Clue.ROLE_AND_TABLE and column.counts.distinct < 2 and not column.repeats:
                return  # one value in one row bears out no guess
            needed = NAMED_SHARE if clue <= Clue.ROLE_AND_TABLE else GUESSED_SHARE
            proposed = [
                Reference(table.name, (column.name,), target.table.name, (target.column.name,))
                for target in _nearest(table, targets)
                if target.column.counts.distinct >= needed * column.counts.distinct
            ]
            if len(proposed) > MAX_TRIED:
                self._note(table, column, f"could refer to any of {len(proposed)} tables")
                return
            held = [reference for reference in proposed if self._share(reference) >= needed]
            if len(held) == 1 or (held and clue == Clue.SAME_NAME):
                self._keep(max(held, key=lambda reference: self._tables[reference.one].rows))
            elif held:
                self._note(table, column, f"fits {' and '.join(r.one for r in held)} alike")
            elif clue == Clue.TABLE_AND_KEY:
                self._note(table, column, f"has many values that {targets[0].table.name} lacks")
            else:
                continue
            return

    def _note(self, table: TableProfile, column: ColumnProfile, problem: str) -> None:
        self.unjoined[ColumnRef(table.name, column.name)] = problem

    def _keep(self, reference: Reference) -> None:
        opposite = Reference(*reference[2:], *reference[:2])
        # The catalog writes a join as table.column, which a dot in the column's name would break.
        writable = not any("." in name for name in reference.many_columns + reference.one_columns)
        if writable and self._found.get(opposite[:2]) != opposite:
            self._found.setdefault(reference[:2], reference)

    def _compound_references(self) -> Iterator[Reference]:
        """To each compound key of ids, from the tables that have all its columns."""
        holders: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for table in (table for table in self._tables.values() if table.rows):
            for name in table.columns:
                holders[name,].add(table.name)
                holders[name, *table.table.path[:-1]].add(table.name)
        for one, key in self._keys.items():
            columns = [self._tables[one].columns[name] for name in key]
            if len(key) < 2 or not any(column.is_id for column in columns):
                continue
            sharing = set.intersection(*(holders[name,] for name in key))
            if len(sharing) > MAX_TRIED:
                sharing &= holders[key[0], *self._tables[one].table.path[:-1]]
            for many in sorted(sharing - {one}):
                same_kinds = all(self._tables[many].columns[c.name].kind == c.kind for c in columns)
                if same_kinds and set(self._keys[many]) != set(key):
                    yield Reference(many, key, one, key)

    def _declared_holds(self, reference: Reference) -> bool:
        for table, columns in (reference[:2], reference[2:]):
            if table not in self._tables or not set(columns) <= set(self._tables[table].columns):
                return False
        return (
            not self._repeats(reference.one, reference.one_columns)
            and self._share(reference, if_empty=1) >= DECLARED_SHARE
        )

    def _one_to_one(self, reference: Reference) -> bool:
        many = self._tables[reference.many]
        if reference.many == reference.one or not many.rows:
            return False
        if set(reference.many_columns) == set(self._keys[many.name]):
            return True
        first, *others = (many.columns[name] for name in reference.many_columns)
        return not others and many.is_unique(first) and many.rows >= BEYOND_CHANCE_ROWS

    def _repeats(self, name: str, columns: tuple[str, ...]) -> bool:
        table = self._tables[name]
        if table.partial or len(columns) == 1:
            return table.partial or table.columns[columns[0]].repeats
        return self._checks.combinations(table, columns) < table.rows

    def _share(self, reference: Reference, if_empty: float = 0) -> float:
        many, one = self._tables[reference.many], self._tables[reference.one]
        try:
            values, found = self._checks.matches(
                many, reference.many_columns, one, reference.one_columns
            )
        except Refused as error:
            self.notes.append(f"The join of {many.name} to {one.name} is unchecked: {error}")
            return 0
        except QueryFailed as error:
            if error.failure in (Failure.UNAVAILABLE, Failure.CANCELLED):
                raise
            if error.failure not in (Failure.INVALID, Failure.DATA):  # types that do not compare
                self.notes.append(f"The join of {many.name} to {one.name} is unchecked: {error}")
            return 0
        return found / values if values else if_empty


def _nearest(table: TableProfile, targets: list[Target]) -> list[Target]:
    """Those in the table's own schema, if any: layers of a warehouse repeat the same names."""
    beside = [t for t in targets if t.table.table.path[:-1] == table.table.path[:-1]]
    return beside or targets
