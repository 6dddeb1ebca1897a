"""Types a small table's plainest columns with no query, since planning one outweighs its rows."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from steward.knowledge_ingest.files.numbers import number_type
from steward.knowledge_ingest.files.stage import Stage

SMALL_ROWS = 1_000
# No leading zero, which marks a code, and no third decimal, which may be a group of thousands.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,2})?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def values_if_small(stage: Stage, cells: Sequence[str]) -> dict[str, set[str]]:
    """Returns each staged column's values, or nothing if the table is not small."""
    query = f"SELECT {', '.join(cells)} FROM staged LIMIT {SMALL_ROWS + 1}"
    rows = stage.database.execute(query).fetchall() if cells else []
    if not rows or len(rows) > SMALL_ROWS:
        return {}
    return {cell: {row[at] for row in rows} - {None} for at, cell in enumerate(cells)}


def plain_number_type(values: Collection[str]) -> str | None:
    """Returns the type of values that are all numbers as SQL spells them."""
    if not (values and all(map(_NUMBER.fullmatch, values))):
        return None
    decimals = max(len(value.partition(".")[2].rstrip("0")) for value in values)
    return number_type(decimals, max(abs(float(value)) for value in values))


def are_days(values: Collection[str]) -> bool:
    try:
        return bool(values) and all(_DAY.fullmatch(v) and date.fromisoformat(v) for v in values)
    except ValueError:  # such as 30 February
        return False
