"""Finds text columns that hold the codes of another table, from their sketches alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from hashlib import md5
from string import ascii_lowercase, digits

from steward.catalog.model import ColumnRef
from steward.knowledge_ingest.clues.abbreviations import ends_like, name_of, thing_of
from steward.knowledge_ingest.clues.words import listed
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.outlines import OUTLINE
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.sketches import MIN_SHARED, sketch_of
from steward.knowledge_ingest.store import Facts

MOST_HOLDERS = 8  # a value that more keys have tells none of them from the others
# A few short codes are in a long list by chance, as some states' are among countries'.
LEAST_COVERED, BEYOND_CHANCE_VALUES = 0.25, 20


def joins_by_value(
    facts: Facts,
    sketch_key: bytes,
    tables: Mapping[str, TableProfile],
    keys: Mapping[str, tuple[str, ...]],
) -> list[Reference]:
    """Returns a reference from each text column to each key that shares telling values with it."""
    coded = {
        name: table
        for name, table in tables.items()
        if any(_is_code(table, column, keys[name]) for column in table.columns.values())
    }
    if not coded:
        return []
    commonplace = _commonplace(sketch_key)
    holders: dict[str, list[ColumnRef]] = defaultdict(list)
    for table, column, hashes in _sketches(facts, coded):
        if _is_code(table, column, keys[table.name]):
            for value in hashes - commonplace:
                holders[value].append(ColumnRef(table.name, column.name))
    found = []
    for table, column, hashes in _sketches(facts, tables):
        lists = (holders.get(value, ()) for value in hashes)
        shared = Counter(key for each in lists if len(each) <= MOST_HOLDERS for key in each)
        for holder, count in shared.items():
            key = tables[holder.table].columns[holder.column]
            needed = min(LEAST_COVERED * key.counts.distinct, BEYOND_CHANCE_VALUES)
            if count >= MIN_SHARED and key is not column and column.counts.distinct >= needed:
                found.append(Reference(table.name, (column.name,), holder.table, (key.name,)))
    return sorted(found)


def _is_code(table: TableProfile, column: ColumnProfile, key: tuple[str, ...]) -> bool:
    """Whether the column is text that is meant to name the table's rows."""
    if not (_is_telling(column) and table.is_unique(column)):
        return False
    if key != (column.name,):
        return table.owns(column)
    subject, mark = name_of(column)
    return bool(mark) or subject[-1:] == ("name",) or ends_like(thing_of(table), subject)


def _is_telling(column: ColumnProfile) -> bool:
    return column.kind == "text" and not (column.is_digits or column.is_wordy or column.pii)


def _commonplace(sketch_key: bytes) -> set[str]:
    values = {*ascii_lowercase, *digits, "", *listed("commonplace")}
    hashes = [(md5(value.encode(), usedforsecurity=False).hexdigest(), 1) for value in values]
    return set(sketch_of(hashes, sketch_key).each())


def _sketches(
    facts: Facts, tables: Mapping[str, TableProfile]
) -> Iterator[tuple[TableProfile, ColumnProfile, set[str]]]:
    waiting = {name.lower(): table for name, table in tables.items()}
    for fact in (fact for kind in ("new_outline", "outline") for fact in facts.each(kind)):
        table = waiting.pop(fact.name, None)
        if table and (columns := list(filter(_is_telling, table.columns.values()))):
            outline = OUTLINE.validate_json(fact.body).columns
            for column in columns:
                if (stored := outline.get(column.name.lower())) and stored.sketch:
                    yield table, column, set(stored.sketch.each())
