"""Rules out a key that would hold a column's values whether or not they refer to it."""

from steward.knowledge_ingest.clues.abbreviations import (
    Name,
    ends_like,
    name_of,
)
from steward.knowledge_ingest.clues.ranges import fits_anything, is_varied, known_matches, spans
from steward.knowledge_ingest.clues.targets import Clue, Target
from steward.knowledge_ingest.clues.words import listed, players
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile


def comparable(column: ColumnProfile, key: ColumnProfile) -> bool:
    if column.kind == key.kind:
        return column.kind != "decimal" or column.is_id
    # Exports turn whole numbers into decimals when some are missing, or into text.
    kinds = {column.kind, key.kind}
    digits = column.is_digits and key.is_digits
    if kinds == {"integer", "decimal"}:
        return bool(name_of(column).mark)
    return column.is_id and kinds == {"integer", "text"} and digits


def has_rival(column: ColumnProfile, target: Target) -> bool:
    """Whether the column is named as another id of that table: `thing_id` beside `thing_key`."""
    ending = column.words[-1]
    return ending != target.column.words[-1] and any(
        other.words[-1] == ending
        and other is not column
        and (name := name_of(other)).mark
        and ends_like(target.thing, name.subject or target.thing)
        and comparable(column, other)
        and known_matches(column, other) != 0
        for other in target.table.columns.values()
    )


def is_beyond_chance(
    table: TableProfile, column: ColumnProfile, name: Name, clue: Clue, target: Target
) -> bool:
    """Whether it would mean anything that the key has the column's values."""
    if clue <= Clue.SAME_NAME or not fits_anything(target.column):
        return True
    if not listed("foreign").isdisjoint(name.subject[:-1]):
        return False
    if clue == Clue.ROLE_AND_TABLE:
        return True
    kinds = {(*name.subject, word) for word in listed("kinds")}
    if any(c.words in kinds and c.counts.distinct > 1 for c in table.columns.values()):
        return clue in (Clue.TABLE, Clue.ABBREVIATED) and spans(column, target.column, if_few=False)
    # Managers and parents are often the first rows of their table.
    is_staff = target.thing[-1] in listed("staff") and listed("staff") <= players().get(
        part_of(name), set()
    )
    is_senior = clue == Clue.ROLE and (is_staff or target.table is table)
    # One bare word, such as `agent`, may as well be a count or a flag.
    is_telling = name.mark or len(name.subject) > 1 or target.table is table
    if clue <= Clue.DESCRIBED or (is_senior and is_telling):
        return True
    if not (name.mark or is_varied(column, target.column)):
        return False
    return spans(column, target.column, if_few=bool(name.mark) or clue == Clue.TABLE)


def part_of(name: Name) -> str:
    """Returns the word that names a role: `owner`, or `assigned` in `assigned_to`."""
    *first, last = name.subject or ("",)
    return first[-1] if first and last == "to" else last
