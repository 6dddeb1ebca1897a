"""The keys that a column may refer to, and the kinds of clue that point to one."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from steward.knowledge_ingest.clues.abbreviations import (
    Lexicon,
    alike,
    ends_like,
    name_of,
    prefix_of,
    thing_of,
)
from steward.knowledge_ingest.scout.names import (
    Words,
)
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile


class Clue(IntEnum):
    """Strongest first."""

    REFERENCED = 1  # "references things", in the column's description
    TABLE_AND_KEY = 2  # `thing_id` for `things.id`
    SAME_NAME = 3
    ROLE_AND_TABLE = 4  # `spare_thing_id`
    QUERIED = 5  # by a view, or in past queries
    DESCRIBED = 6  # "the id of the thing"
    TABLE = 7  # `thing`
    ABBREVIATED = 8  # `thg_id`
    ROLE = 9  # `manager_id`, `parent_id`
    VALUES = 10  # text that the key has too
    SHAPE = 11  # text that looks like the key's


class Target(NamedTuple):
    table: TableProfile
    column: ColumnProfile
    thing: Words = ()  # what a row of the table is
    alias: Words = ()  # what the column calls it: `cust`, for `cstCustNo`
    is_own: bool = False  # the column identifies this table's rows, and not another's


def targets_in(table: TableProfile, key: tuple[str, ...], things: Lexicon) -> Iterator[Target]:
    """Yields the columns that others may refer to. `things` are those of every table."""
    thing, prefix = thing_of(table), prefix_of(table)
    for column in filter(table.is_unique, table.columns.values()):
        alias, mark = name_of(column)
        if len(alias) > 1 and (alias[0] == prefix or alike(alias[0], "".join(thing))):
            alias = alias[1:]
        is_named = bool(mark) and (ends_like(thing, alias) or alias == (prefix,))
        is_key = key == (column.name,)
        if table.owns(column) or is_named:
            yield Target(table, column, thing, alias, is_own=True)
        elif is_key:
            # A key that is named for no table is its own table's, as `emp_no` is in `staff`.
            is_own = bool(mark and alias) and not things.like("".join(alias))
            yield Target(table, column, thing, alias if is_own else (), is_own)
