"""Tells a delimited file that was cut in its last value from one that only lacks a line break.

A cut there leaves every field in place, so the signs are in how that value differs from the rest
of its column, and from the same row in the table that the file replaces.
"""

import re

from steward.knowledge_ingest.files.stage import Stage, literal, quoted

MIN_ROWS_ABOVE = 10  # fewer say too little about what the column's values are like
MIN_ROWS_PER_CATEGORY = 4
_DATE_SHAPE = re.compile(r"9+[-/.]9+[-/.]9.*")


def is_unlike_its_column(stage: Stage, cell: str) -> bool:
    """Whether the last staged value of a column looks like the start of those above it."""
    row, value = stage.one(f"SELECT rowid, {cell} FROM staged ORDER BY rowid DESC LIMIT 1")
    start = literal(value or "")
    shape = f"regexp_replace({cell}, '[0-9]', '9', 'g')"
    decimals = f"length(regexp_extract({cell}, '^[^0-9]*[0-9][0-9., ]*?[.,]([0-9]+)$', 1))"
    rows, filled, distinct, repeats, longer, fewest_decimals, shortest_shape = stage.one(
        f"SELECT count(*), count({cell}), count(DISTINCT {cell}), count_if({cell} = {start}), "
        f"count_if(starts_with({cell}, {start})), min({decimals}), arg_min({shape}, length({cell}))"
        f" FROM staged WHERE rowid < {row}"
    )
    if filled < MIN_ROWS_ABOVE:
        return False
    if value is None:
        return bool(filled == rows)
    own_shape = re.sub("[0-9]", "9", value)
    if _DATE_SHAPE.fullmatch(shortest_shape):
        return bool(shortest_shape.startswith(own_shape) and shortest_shape != own_shape)
    if fewest_decimals:
        own_decimals = re.search(r"[.,]([0-9]*)$", value)
        return bool(len(own_decimals[1] if own_decimals else "") < fewest_decimals)
    is_category = distinct * MIN_ROWS_PER_CATEGORY <= filled and not value[-1].isdigit()
    return bool(is_category and longer and not repeats)


def was_longer_before(stage: Stage, old: str, new: str) -> bool:
    """Whether the old table has the new one's last row, but with a longer value at its end."""
    *others, last = map(quoted, stage.column_types(new))
    if not others or not {*others, last} <= set(map(quoted, stage.column_types(old))):
        return False
    same = " AND ".join(
        f"CAST(old.{column} AS VARCHAR) IS NOT DISTINCT FROM CAST(new.{column} AS VARCHAR)"
        for column in others
    )
    before = f"CAST(old.{last} AS VARCHAR)"
    written = f"(SELECT coalesce(c{len(others)}, '') FROM staged ORDER BY rowid DESC LIMIT 1)"
    is_unchanged = (
        f"{before} IS NOT DISTINCT FROM CAST(new.{last} AS VARCHAR) "
        f"OR TRY_CAST({before} AS DOUBLE) = TRY_CAST(new.{last} AS DOUBLE)"
    )
    longer, unchanged = stage.one(
        f"SELECT bool_or(starts_with({before}, {written})), bool_or({is_unchanged}) "
        f"FROM {old} AS old JOIN (FROM {new} OFFSET (SELECT count(*) - 1 FROM {new})) AS new "
        f"ON {same}"
    )
    return bool(longer and not unchanged)
