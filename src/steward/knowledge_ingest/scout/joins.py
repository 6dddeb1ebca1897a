"""Keeps the joins that the data bears out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from steward.catalog.model import ColumnRef
from steward.knowledge_ingest.clues.abbreviations import name_of, prefix_of
from steward.knowledge_ingest.clues.chance import part_of
from steward.knowledge_ingest.clues.ranges import has_stand_in, is_varied, known_matches, spans
from steward.knowledge_ingest.clues.siblings import fills_range_of, is_shaped_like
from steward.knowledge_ingest.clues.targets import Clue, Target
from steward.knowledge_ingest.clues.words import listed
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.scout.candidates import Targets
from steward.knowledge_ingest.scout.checks import Checks, OutOfTime
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

# The share of a column's different values that the key must hold. Real data has orphans, so a
# telling name may have some; a weak clue may not, since small integers match almost anything.
DECLARED_SHARE, NAMED_SHARE, LIKELY_SHARE, GUESSED_SHARE = 0.5, 0.75, 0.9, 0.99
# In fewer rows a column is often unique by chance, and the next row would fan the join out.
BEYOND_CHANCE_ROWS = 1_000
MAX_TRIED = 20  # tables for one column, or for one compound key outside its schema
FAR_SMALLER = 10  # times
_BACKING = (Clue.QUERIED, Clue.DESCRIBED)  # these decide between keys that fit alike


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
        self,
        declared: Sequence[Reference],
        progress: Callable[[str, int, int], None],
        queried: Sequence[Reference] = (),
        by_value: Sequence[Reference] = (),
    ) -> list[FoundJoin]:
        """`queried` are the joins that SQL has made, and `by_value` those that values suggest."""
        for reference in dict.fromkeys(declared):
            with suppress(OutOfTime):
                if self._declared_holds(reference):
                    self._keep(reference)
        targets = Targets(self._tables, self._keys, {Clue.QUERIED: queried, Clue.VALUES: by_value})
        # Small tables first: of two that share a unique column, the smaller extends the larger.
        ordered = sorted(self._tables.values(), key=lambda table: (table.rows, table.name))
        for done, table in enumerate(ordered):
            progress("Checking joins", done, len(ordered))
            descriptions = {column.name: column.description for column in table.table.columns}
            for column in table.columns.values():
                if (table.name, (column.name,)) not in self._found:
                    candidates = targets.candidates(table, column, descriptions[column.name])
                    with suppress(OutOfTime):
                        self._follow(table, column, candidates)
            with suppress(OutOfTime):
                self._follow_siblings(table)
        for reference in (*filter(self._is_to_compound_key, queried), *self._compound_references()):
            with suppress(OutOfTime):
                if self._share(reference) >= NAMED_SHARE:
                    self._keep(reference)
        return [FoundJoin(found, self._one_to_one(found)) for found in sorted(self._found.values())]

    def _follow(
        self, table: TableProfile, column: ColumnProfile, candidates: Mapping[Clue, list[Target]]
    ) -> None:
        for clue, targets in sorted(candidates.items()):
            if clue > Clue.DESCRIBED and column.counts.distinct < 2 and not column.repeats:
                return  # one value in one row bears out no guess
            needs = ((t, _share_needed(column, clue, t)) for t in _nearest(table, targets))
            proposed = [
                (target, needed)
                for target, needed in needs
                if target.column.counts.distinct >= needed * column.counts.distinct
            ]
            if len(proposed) > MAX_TRIED:
                self._note(table, column, f"could refer to any of {len(proposed)} tables")
                return
            backed = {t.table.name for c in _BACKING for t in candidates.get(c, ())}
            proposed.sort(key=lambda pair: _precedence(pair[0], backed))
            holding = (t for t, needed in proposed if self._share(_to(table, column, t)) >= needed)
            # Keys of one name are copies of each other, so the first that holds will do.
            held = list(islice(holding, 1 if clue == Clue.SAME_NAME else None))
            held = [target for target in held if target.table.name in backed] or held
            if clue == Clue.ROLE and len(held) > 1:
                held = _closest(table, column, held)
            if len(held) == 1:
                self._keep(_to(table, column, held[0]))
            elif held:
                self._note(table, column, f"fits {' and '.join(t.table.name for t in held)} alike")
            elif clue <= Clue.TABLE_AND_KEY:
                self._note(table, column, f"has many values that {targets[0].table.name} lacks")
                if clue == Clue.REFERENCED and Clue.TABLE_AND_KEY in candidates:
                    continue  # the description may name the right table but not its column
            else:
                continue
            return

    def _follow_siblings(self, table: TableProfile) -> None:
        """Joins a column to the key that a like one refers to, if no other key fits it too."""
        found = [self._found.get((table.name, (name,))) for name in table.columns]
        joined = {join.many_columns[0]: join for join in found if join}
        for column in table.columns.values() if joined else ():
            is_settled = column.name in joined or (table.name, column.name) in self.unjoined
            if is_settled or table.owns(column):
                continue
            keys = {
                (join.one, join.one_columns)
                for name, join in joined.items()
                if is_shaped_like(column, table.columns[name])
                if fills_range_of(column, self._tables[join.one].columns[join.one_columns[0]])
            }
            others = {
                (name, key)
                for name, key in (self._keys.items() if keys else ())
                if len(key) == 1 and self._tables[name].table.path[:-1] == table.table.path[:-1]
                if fills_range_of(column, self._tables[name].columns[key[0]])
                if (name, key) not in self._found  # else it only extends another table
            }
            tried = [Reference(table.name, (column.name,), *key) for key in sorted(keys | others)]
            held = [join for join in tried[:MAX_TRIED] if self._holds_all(join, column)]
            if len(held) == 1 and held[0][2:] in keys and len(tried) <= MAX_TRIED:
                self._keep(held[0])

    def _holds_all(self, join: Reference, column: ColumnProfile) -> bool:
        one = self._tables[join.one]
        target = Target(one, one.columns[join.one_columns[0]])
        return self._share(join) >= _share_needed(column, Clue.ROLE, target)

    def _note(self, table: TableProfile, column: ColumnProfile, problem: str) -> None:
        self.unjoined[ColumnRef(table.name, column.name)] = problem

    def _keep(self, reference: Reference) -> None:
        opposite = Reference(*reference[2:], *reference[:2])
        # The catalog writes a join as table.column, which a dot in the column's name would break.
        writable = not any("." in name for name in reference.many_columns + reference.one_columns)
        if writable and self._found.get(opposite[:2]) != opposite:
            self._found.setdefault(reference[:2], reference)
            self.unjoined.pop(ColumnRef(reference.many, reference.many_columns[0]), None)

    def _is_to_compound_key(self, reference: Reference) -> bool:
        key = self._keys.get(reference.one, ())
        is_known = self._exists(reference) and reference.many != reference.one
        return is_known and len(key) > 1 and sorted(key) == sorted(reference.one_columns)

    def _exists(self, reference: Reference) -> bool:
        return all(
            table in self._tables and set(columns) <= set(self._tables[table].columns)
            for table, columns in (reference[:2], reference[2:])
        )

    def _compound_references(self) -> Iterator[Reference]:
        """To each compound key of ids, from the tables that have all its columns."""
        holders: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)  # table: its column
        for table in (table for table in self._tables.values() if table.rows):
            for name, plain in _plain_names(table).items():
                for spelling in (plain, "".join(table.columns[name].words)):
                    holders[spelling,][table.name] = name
                    holders[spelling, *table.table.path[:-1]][table.name] = name
        for one, key in self._keys.items():
            table = self._tables[one]
            columns = [table.columns[name] for name in key]
            if len(key) < 2 or not any(column.is_id for column in columns):
                continue
            plain_names = _plain_names(table)
            for ring in ((), table.table.path[:-1]):
                parts = [holders[plain_names[name], *ring] for name in key]
                sharing = [t for t in min(parts, key=len) if all(t in part for part in parts)]
                if len(sharing) <= MAX_TRIED:
                    break
            for many in sorted(set(sharing) - {one}):
                names = tuple(part[many] for part in parts)
                kinds = [self._tables[many].columns[name].kind for name in names]
                if kinds == [c.kind for c in columns] and set(self._keys[many]) != set(names):
                    yield Reference(many, names, one, key)

    def _declared_holds(self, reference: Reference) -> bool:
        if not self._exists(reference):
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
        if len(reference.many_columns) == 1 and not one.partial:
            column = many.columns[reference.many_columns[0]]
            known = known_matches(column, one.columns[reference.one_columns[0]])
            if known is not None:
                return known / column.counts.distinct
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


def _to(table: TableProfile, column: ColumnProfile, target: Target) -> Reference:
    return Reference(table.name, (column.name,), target.table.name, (target.column.name,))


def _share_needed(column: ColumnProfile, clue: Clue, target: Target) -> float:
    is_marked = column.is_id or column.is_code
    if clue <= Clue.ROLE_AND_TABLE:
        share = NAMED_SHARE
    elif clue <= Clue.DESCRIBED or (is_marked and clue <= Clue.ABBREVIATED):
        share = LIKELY_SHARE
    else:
        share = GUESSED_SHARE
    values = column.counts.distinct
    # Of 0 and 1, a flag's values, only one would be left to bear the join out.
    if values > 2 and has_stand_in(column, target.column) and (is_marked or clue == Clue.ROLE):
        return share * (values - 1) / values
    return share


def _closest(table: TableProfile, column: ColumnProfile, held: list[Target]) -> list[Target]:
    """Returns the keys that the column fills best: ids 1 to 8 are of 20 staff, not 2,000 users."""
    own = [target for target in held if target.table is table]
    if own and part_of(name_of(column)) in listed("superiors"):
        return own
    if spanned := [target for target in held if spans(column, target.column, if_few=False)]:
        return spanned
    smallest, second, *_ = sorted(held, key=lambda target: target.table.rows)
    is_clear = smallest.table.rows * FAR_SMALLER <= second.table.rows
    return [smallest] if is_clear and is_varied(column, smallest.column) else held


def _precedence(target: Target, backed: set[str]) -> tuple[bool, bool, int]:
    return target.table.name not in backed, not target.is_own, -target.table.rows


def _plain_names(table: TableProfile) -> dict[str, str]:
    """Returns each column's name, less the prefix that marks it as this table's."""
    prefix = prefix_of(table)
    return {
        c.name: "".join(c.words[1:] if c.words[0] == prefix and len(c.words) > 2 else c.words)
        for c in table.columns.values()
    }
