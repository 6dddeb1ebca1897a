"""Whether an answer's table holds the expected rows."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

Rows = Sequence[Sequence[Any]]
TOLERANCE = 1e-6
MAX_ROWS_SEARCHED = 2_000


def holds(found: Rows, expected: Rows, *, ordered: bool) -> bool:
    """By value. The answer's columns may come in another order, and it may have more."""
    if is_empty(found) or is_empty(expected):
        return is_empty(found) and is_empty(expected)
    if len(found) != len(expected):
        return False
    ours, theirs = (list(zip(*rows, strict=True)) for rows in (found, expected))
    candidates = [
        [i for i, column in enumerate(ours) if _same_rows(_each(column), _each(wanted), False)]
        for wanted in theirs
    ]
    return any(
        _same_rows([[row[i] for i in chosen] for row in found], expected, ordered)
        for chosen in product(*candidates)
    )


def found_share(found: Rows, expected: Rows) -> float:
    """Of the expected rows, those whose every value is in one row of the answer."""
    if is_empty(expected):
        return float(is_empty(found))
    rows = [set(map(_rounded, row)) for row in found[:MAX_ROWS_SEARCHED]]
    wanted = [set(map(_rounded, row)) for row in expected[:MAX_ROWS_SEARCHED]]
    return sum(any(cells <= row for row in rows) for cells in wanted) / len(wanted)


def _rounded(cell: Any) -> str:
    return f"{cell:.6g}" if isinstance(cell, int | float) else repr(_plain(cell))


def is_empty(rows: Rows) -> bool:
    return not rows or (len(rows) == 1 and all(cell is None for cell in rows[0]))


def _each(column: Sequence[Any]) -> Rows:
    return [[cell] for cell in column]


def _same_rows(one: Rows, other: Rows, ordered: bool) -> bool:
    if not ordered:
        one, other = (sorted(rows, key=_place) for rows in (one, other))
    pairs = zip(one, other, strict=True)
    return all(_same(a, b) for left, right in pairs for a, b in zip(left, right, strict=True))


def _place(row: Sequence[Any]) -> tuple[list[str], list[float]]:
    """Text decides first, so that rounding in a figure cannot reorder different groups."""
    numbers = [cell for cell in row if isinstance(cell, int | float)]
    return [repr(_plain(cell)) for cell in row if not isinstance(cell, int | float)], numbers


def _plain(cell: Any) -> Any:
    return cell.removesuffix("T00:00:00") if isinstance(cell, str) else cell


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=1e-9)
    return bool(_plain(one) == _plain(other))
