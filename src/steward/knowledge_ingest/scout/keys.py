"""Finds the columns that identify a row, and proves it on the data."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import prod

from steward.knowledge_ingest.scout.probe import Probe
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import is_measure, is_prose, names_a_quantity

MAX_COMPOUND_TRIES = 6
MAX_COMPOUND_CANDIDATES = 6


def find_key(probe: Probe, table: TableProfile, declared: Sequence[str]) -> tuple[str, ...]:
    def holds(key: Sequence[str]) -> bool:
        if len(key) == 1:
            return table.is_unique(table.columns[key[0]])
        return probe.combinations(table.table, key) == table.rows

    if table.partial:
        return ()
    if declared and set(declared) <= set(table.columns) and holds(declared):
        return tuple(declared)
    if single := _single_key(table):
        return (single.name,)
    return next(filter(holds, islice(_compound_keys(table), MAX_COMPOUND_TRIES)), ())


def _single_key(table: TableProfile) -> ColumnProfile | None:
    """A column that is unique and was meant to be: prices and comments can be so by chance."""
    first = next(iter(table.columns.values()))
    unique = [c for c in table.columns.values() if table.is_unique(c)]
    own = sorted(filter(table.owns, unique), key=lambda column: not column.is_id)
    if own or not table.rows:
        return own[0] if own else None
    if first in unique and first.kind != "decimal":
        is_number = _counts_up(first) or table.plain[first.name] == table.plain_entity
        is_amount = names_a_quantity(first) or (is_measure(first) and not is_number)
        if first.is_id or not (is_amount or (first.kind == "text" and is_prose(first))):
            return first
    # After a leading id that repeats, a unique one is more likely half of a pair.
    return None if first.is_id else next((c for c in unique if c.is_id or c.is_code), None)


def _counts_up(column: ColumnProfile) -> bool:
    filled, _, lowest, highest = column.counts[:4]
    return lowest is not None and highest is not None and highest - lowest + 1 == filled


def _compound_keys(table: TableProfile) -> Iterator[tuple[str, ...]]:
    """Likeliest first: pairs before triples, and the columns that come first in the table."""
    candidates = [
        column
        for column in table.columns.values()
        if column.counts.filled == table.rows > 0
        and column.counts.distinct
        and not is_measure(column)
        and not (column.kind == "text" and is_prose(column))
    ][:MAX_COMPOUND_CANDIDATES]
    for size in (2, 3):
        for columns in combinations(candidates, size):
            # With a column that is unique by chance, any pair would pass.
            by_chance = any(table.is_unique(c) and not c.is_id for c in columns)
            if prod(c.counts.distinct for c in columns) >= table.rows and not by_chance:
                yield tuple(column.name for column in columns)
