"""What the counts of two columns say of a join, at the cost of no query."""

from steward.knowledge_ingest.scout.profile import ColumnProfile

EXACT_BELOW = 10_000  # the ends of a range are stored rounded from here on
DENSE = 0.2  # of the whole numbers between a key's ends
FAR = 0.6  # of the way from a key's lowest value to its highest
UNLIKELY = 0.02
VARIED_SHARE, VARIED_VALUES = 0.25, 50


def known_matches(column: ColumnProfile, key: ColumnProfile) -> int | None:
    """Returns how many of the column's different values the key has, if the ranges settle it."""
    ours, theirs = _ends(column), _ends(key)
    if not (ours and theirs) or max(map(abs, (*ours, *theirs))) >= EXACT_BELOW:
        return None
    if ours[1] < theirs[0] or ours[0] > theirs[1]:
        return 0
    has_no_gap = key.counts.distinct == theirs[1] - theirs[0] + 1
    is_within = theirs[0] <= ours[0] and ours[1] <= theirs[1]
    return column.counts.distinct if has_no_gap and is_within else None


def fits_anything(key: ColumnProfile) -> bool:
    """Whether the key is a counter, which holds the small integers of any column."""
    ends = _ends(key)
    if ends is None:
        return key.is_digits
    return ends[0] < EXACT_BELOW and key.counts.distinct >= DENSE * (ends[1] - ends[0] + 1)


def spans(column: ColumnProfile, key: ColumnProfile, *, if_few: bool) -> bool:
    """Whether the column reaches as far up a counter as values drawn from it would.

    Ratings of 1 to 5 are all among 900 ids, but ids drawn from those would not stop at 5.
    `if_few` also passes a column with so few values that they may stop early by chance.
    """
    if not fits_anything(key):
        return True
    ours, theirs = _ends(column), _ends(key)
    if ours and theirs:
        reach = max(ours[1] - theirs[0] + 1, 0) / (theirs[1] - theirs[0] + 1)
    else:
        reach = column.counts.distinct / max(key.counts.distinct, 1)
    return reach >= FAR or (if_few and reach**column.counts.distinct >= UNLIKELY)


def is_varied(column: ColumnProfile, key: ColumnProfile) -> bool:
    """Whether the column uses much of the key, which terms of 6, 12 and 18 months do not."""
    possible = min(column.counts.filled, key.counts.distinct)
    return column.counts.distinct >= min(VARIED_SHARE * possible, VARIED_VALUES)


def has_stand_in(column: ColumnProfile, key: ColumnProfile) -> bool:
    """Whether the column has a 0 or -1 for "none", which the key lacks."""
    ours, theirs = _ends(column), _ends(key)
    return bool(ours and theirs and ours[0] in (0, -1) and theirs[0] > 0)


def _ends(column: ColumnProfile) -> tuple[int, int] | None:
    lowest, highest = column.counts.lowest, column.counts.highest
    return None if lowest is None or highest is None else (lowest, highest)
