"""Reads rows by key without reading all those of a key that thousands of tables share."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import TypeVar

CROWD = 30  # rows of one key
Row = TypeVar("Row", bound=tuple[object, ...])


def without_crowds(
    fetch: Callable[[Collection[str], int], list[Row]], keys: Collection[str], limit: int
) -> tuple[list[Row], dict[str, list[Row]]]:
    """All rows, if there are at most `limit`. Else those of the other keys, and some of each crowd.

    `fetch` takes keys and a limit, and gives rows that start with their key.
    """
    crowds: dict[str, list[Row]] = {}
    while True:
        rows = fetch([key for key in keys if key not in crowds], limit + 1)
        is_all = len(rows) <= limit
        if is_all and not crowds:
            return rows, crowds
        large = [str(key) for key, size in Counter(row[0] for row in rows).items() if size > CROWD]
        crowds |= {key: [row for row in rows if row[0] == key] for key in large}
        if is_all:
            return [row for row in rows if row[0] not in crowds], crowds
        limit *= 1 if large else 2
