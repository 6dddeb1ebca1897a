"""Finds a second reference to a table, whose name is only a role: `ordPayNo` by `ordCustNo`."""

from steward.knowledge_ingest.clues.abbreviations import name_of
from steward.knowledge_ingest.clues.ranges import FAR, has_stand_in, is_varied
from steward.knowledge_ingest.clues.words import listed
from steward.knowledge_ingest.scout.profile import ColumnProfile
from steward.knowledge_ingest.scout.roles import names_a_quantity

# A key that starts here or above holds no column of small numbers by chance.
DISTINCTIVE_FROM, DISTINCTIVE_UNMARKED_FROM = 100, 1000


def is_shaped_like(column: ColumnProfile, sibling: ColumnProfile) -> bool:
    """Whether it is named and stored as the sibling is, and may refer to something."""
    name = name_of(column)
    is_other = names_a_quantity(column) or column.stored_as or column.unit
    is_alike = column.kind == sibling.kind == "integer" and name.mark == name_of(sibling).mark
    return is_alike and column.repeats and not is_other and listed("foreign").isdisjoint(name[0])


def fills_range_of(column: ColumnProfile, key: ColumnProfile) -> bool:
    """Whether its values lie in the key's range and use much of it, and that range is telling."""
    low, high = column.counts.lowest, column.counts.highest
    first, last = key.counts.lowest, key.counts.highest
    if low is None or high is None or first is None or last is None or key.stored_as:
        return False
    is_marked = bool(name_of(column).mark)
    least = DISTINCTIVE_FROM if is_marked else max(DISTINCTIVE_UNMARKED_FROM, last - first)
    is_within = (first <= low or has_stand_in(column, key)) and first <= high <= last
    reaches = high - first >= FAR * (last - first)
    return first >= least and is_within and reaches and is_varied(column, key)
