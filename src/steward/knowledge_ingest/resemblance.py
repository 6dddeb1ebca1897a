"""Finds the earlier tables and columns that a new one may stand in for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from steward.catalog.model import ColumnRef
from steward.knowledge_ingest.outlines import ColumnOutline, Outline
from steward.knowledge_ingest.scout.names import words
from steward.knowledge_ingest.scout.sketches import MIN_SHARED
from steward.policy.stand_ins.model import Evidence, Origin, Place, StandIn

MIN_NAME_OVERLAP = 0.7  # of the column names that two tables have between them
MIN_CONTAINED_NAMES = 3  # for one table to be a part of another
MAX_NAMESAKES = 200  # a column name that more tables have says nothing by itself

_NUMBERS = ("integer", "decimal")
Source = tuple[Outline, ColumnOutline]


class ColumnChecks(Protocol):
    """What the warehouse, its SQL and the policy can tell that outlines cannot."""

    def sources_of(self, column: ColumnRef) -> Iterable[ColumnRef]:
        """The columns whose values reach this one, however indirectly."""

    def is_in_a_rule(self, column_name: str) -> bool:
        """Whether a grant or a deny names a column so, in lower case."""

    def would_be_held(self, column: Place, origin: Origin) -> bool:
        """Whether having this origin would hide the column from some role."""

    def may_be_drawn_from(self, column: Place, origin: Origin) -> bool:
        """Whether most of the column's values may be in the origin, where that would matter."""


def find_stand_ins(
    published: Mapping[str, Outline],
    scouted: Mapping[str, Outline],
    going: set[str],
    checks: ColumnChecks,
) -> Iterator[StandIn]:
    """Compares what was just scouted with what the catalog has or once had.

    The mappings are by table name in lower case. `going` names the published tables that the
    warehouse has lost since the last ingest.
    """
    comparison = _Comparison(published, scouted, going, checks)
    for name, table in scouted.items():
        before = published.get(name)
        known = before.present if before and not before.is_gone else {}
        # A table that keeps its name but little else is a new one.
        is_new = len(known.keys() & table.columns.keys()) * 2 < len(table.columns)
        relatives = comparison.tables_like(table) if is_new else []
        if relatives:
            origins = (Origin(table=old.name, evidence=why) for old, why in relatives)
            yield StandIn(table=table.name, origins=tuple(origins))
        predecessors = [old for old, why in relatives if why != "missing"]
        for key, column in table.columns.items():
            if key in known:
                found = comparison.swapped_in(column, known[key])
            else:
                found = comparison.columns_like(table, column, predecessors)
            # The first evidence for an origin is the best.
            origins_by_key: dict[tuple[str, str], Origin] = {}
            for origin in found:
                origins_by_key.setdefault(origin.key, origin)
            origins_by_key.pop((name, key), None)
            if origins_by_key:
                found_origins = tuple(origins_by_key.values())
                yield StandIn(table=table.name, column=column.column, origins=found_origins)


class _Comparison:
    def __init__(
        self,
        published: Mapping[str, Outline],
        scouted: Mapping[str, Outline],
        going: set[str],
        checks: ColumnChecks,
    ) -> None:
        self._published, self._going, self._checks = published, going, checks
        self._by_hash: dict[str, list[Source]] = defaultdict(list)
        self._by_column_name: dict[str, list[Outline]] = defaultdict(list)
        self._gone = [table for name, table in published.items() if table.is_gone or name in going]
        for name, table in published.items():
            fresh = scouted[name].columns if name in scouted else {}
            for key, column in table.columns.items():
                self._by_column_name[key].append(table)
                self._index(table, column)
                # A column and its copy may both have been given new rows in this load.
                if key in fresh and fresh[key].sketch != column.sketch:
                    self._index(table, fresh[key].with_tags(column.column.pii))

    def tables_like(self, table: Outline) -> list[tuple[Outline, Evidence]]:
        """The earlier tables that a new one resembles, and those that have gone."""
        found: dict[str, tuple[Outline, Evidence]] = {}
        sharing_names = {o.name: o for key in table.columns for o in self._by_column_name[key]}
        for old in sharing_names.values():
            if _has_like_columns(table, old):
                found[old.name] = old, "columns"
            elif _has_like_name(table, old):
                found[old.name] = old, "name"
        for old in self._tables_with_values_of(table):
            found.setdefault(old.name, (old, "values"))
        if not any(old.name.lower() in self._going for old, _ in found.values()):
            for old in self._gone:
                found.setdefault(old.name, (old, "missing"))
        return [pair for name, pair in found.items() if name.lower() != table.name.lower()]

    def columns_like(
        self, table: Outline, column: ColumnOutline, predecessors: list[Outline]
    ) -> Iterator[Origin]:
        """The origins of a new column. `predecessors` are the tables that its own resembles."""
        for source in self._checks.sources_of(ColumnRef(table.name, column.column.name)):
            parent = self._published.get(source.table.lower())
            if parent and (built_from := parent.columns.get(source.column.lower())):
                yield _origin(parent, built_from, "lineage")
        yield from (_origin(old, each, "values") for old, each in self._with_values_of(column))
        yield from self._namesakes(table, column, predecessors)
        own = self._published.get(table.name.lower())
        for old in [own, *predecessors] if own else predecessors:
            if namesake := old.columns.get(column.column.name.lower()):
                yield _origin(old, namesake, "columns")
                if not namesake.is_gone:
                    continue
            for each in old.columns.values():
                if _extends_name(column, each):
                    yield _origin(old, each, "name")
            is_replaced = old is own or old.is_gone or old.name.lower() in self._going
            if not (is_replaced or _has_like_columns(table, old) or _has_like_name(table, old)):
                continue
            lost = {key: each for key, each in old.columns.items() if key not in table.columns}
            # If it has the values of one of the lost columns, it did not replace the others.
            if not any(_is_renamed(each, column) for each in lost.values()):
                for each in lost.values():
                    is_recent = not (each.is_gone or old.is_gone)
                    recent: Evidence = "gone" if is_replaced else "columns"
                    yield _origin(old, each, recent if is_recent else "missing")

    def swapped_in(self, column: ColumnOutline, before: ColumnOutline) -> Iterator[Origin]:
        """The origins of a column that keeps its name, but now has another column's values."""
        if before.sketch is None or before.sketch == column.sketch or _match(before, column):
            return
        for old, each in self._with_values_of(column):
            if not _match(before, old.columns[each.column.name.lower()]):  # as it was published
                yield _origin(old, each, "values")

    def _namesakes(
        self, table: Outline, column: ColumnOutline, predecessors: list[Outline]
    ) -> Iterator[Origin]:
        """Restricted columns of the same name. It may be an extract too small for a sketch."""
        key, settled = column.column.name.lower(), {each.name for each in (table, *predecessors)}
        place = Place(table=table.name, column=column.column)
        namesakes = self._by_column_name[key]
        if len(namesakes) > MAX_NAMESAKES and not self._checks.is_in_a_rule(key):
            return
        for old in namesakes:
            each = old.columns[key]
            if old.name in settled or each.is_gone or old.is_gone or _match(column, each):
                continue
            extract, namesake = _origin(old, each, "values"), _origin(old, each, "namesake")
            if self._checks.would_be_held(place, namesake):
                yield namesake
            elif not _are_fully_compared(column, each) and self._checks.may_be_drawn_from(
                place, extract
            ):
                yield extract

    def _tables_with_values_of(self, table: Outline) -> Iterator[Outline]:
        """Those that hold the values of at least half of the columns that tell tables apart."""
        telling = [c for c in table.columns.values() if not (c.is_commonplace or c.is_category)]
        holders: dict[str, set[str]] = defaultdict(set)
        for column in telling:
            for old, each in self._with_values_of(column):
                if not (each.is_commonplace or each.is_category):  # as in a lookup table
                    holders[old.name.lower()].add(column.column.name)
        for name, matched in holders.items():
            if len(matched) * 2 >= len(telling):
                yield self._published[name]

    def _with_values_of(self, column: ColumnOutline) -> Iterator[Source]:
        keys = _index_keys(column)
        candidates = {id(each): (old, each) for key in keys for old, each in self._by_hash[key]}
        return (source for source in candidates.values() if _match(column, source[1]))

    def _index(self, table: Outline, column: ColumnOutline) -> None:
        for key in _index_keys(column):
            self._by_hash[key].append((table, column))


def _index_keys(column: ColumnOutline) -> Iterable[str]:
    if column.sketch is None:
        return ()
    return [column.sketch.histogram] if column.is_range else column.sketch.each()


def _match(one: ColumnOutline, other: ColumnOutline) -> bool:
    """Whether two columns share their values more than chance would have them."""
    if one.sketch is None or other.sketch is None:
        return False
    if one.sketch.histogram == other.sketch.histogram:
        return not (one.is_id and other.is_id and one.is_range)  # any two tables count from 1
    return not (one.is_range or other.is_range) and one.sketch.overlaps(other.sketch)


def _are_fully_compared(column: ColumnOutline, old: ColumnOutline) -> bool:
    """Whether the sketches hold enough of both for the lack of a match to mean something."""
    if column.sketch is None or old.sketch is None:
        return False
    return old.sketch.is_whole and len(column.sketch.each()) >= MIN_SHARED


def _is_renamed(lost: ColumnOutline, column: ColumnOutline) -> bool:
    return lost.sketch is not None and (lost.sketch == column.sketch or _match(lost, column))


def _has_like_columns(table: Outline, old: Outline) -> bool:
    mine, theirs = table.columns.keys(), old.present.keys()
    shared = mine & theirs
    if len(shared) >= MIN_NAME_OVERLAP * len(mine | theirs):
        return True
    return len(shared) >= MIN_CONTAINED_NAMES and shared in (mine, theirs)


def _has_like_name(table: Outline, old: Outline) -> bool:
    """As `wages_2026` is to `wages`, if the two share half their columns, not all of them ids."""
    mine, theirs = (set(words(each.name.rpartition(".")[2])) for each in (table, old))
    shared = [column for key, column in table.columns.items() if key in old.present]
    has_half = len(shared) * 2 >= min(len(table.columns), len(old.present))
    return theirs <= mine and has_half and not all(column.is_id for column in shared)


def _extends_name(column: ColumnOutline, old: ColumnOutline) -> bool:
    """As `wage_eur` extends `wage`, with the same sort of value."""
    mine, theirs = words(column.column.name), words(old.column.name)
    kinds = {column.column.kind, old.column.kind}
    return mine[: len(theirs)] == theirs and (len(kinds) == 1 or kinds <= set(_NUMBERS))


def _origin(table: Outline, column: ColumnOutline, evidence: Evidence) -> Origin:
    return Origin(
        table=table.name,
        column=column.column,
        evidence=evidence,
        is_commonplace=column.is_commonplace,
        is_category=column.is_category and not column.column.pii,
    )
