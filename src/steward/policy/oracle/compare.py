"""Whether two results hold the same values."""

import math
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any

Row = tuple[Any, ...]

# Floating-point sums depend on the order in which an engine meets the rows.
TOLERANCE = 1e-9


def same_value(left: Any, right: Any) -> bool:
    """Types count: the text '1' is not the number 1, nor a date its midnight."""
    if type(left) is not type(right):
        return False
    if isinstance(left, float):
        close = math.isclose(left, right, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        return close or (math.isnan(left) and math.isnan(right))
    return exact(left) == exact(right)


def same_row(left: Row, right: Row) -> bool:
    return len(left) == len(right) and all(map(same_value, left, right))


def same_sequence(left: Sequence[Row], right: Sequence[Row]) -> bool:
    return len(left) == len(right) and all(map(same_row, left, right))


def same_bag(left: Sequence[Row], right: Sequence[Row]) -> bool:
    return len(left) == len(right) and contained(left, right)


def contained(part: Sequence[Row], whole: Sequence[Row]) -> bool:
    """Whether each row of `part` has a row of `whole` to itself."""
    spare: dict[Hashable, list[Row]] = {}
    for row in sorted(whole, key=_floats, reverse=True):  # so that a match is near the end
        spare.setdefault(_without_floats(row), []).append(row)
    for row in sorted(part, key=_floats):
        candidates = spare.get(_without_floats(row), [])
        for position in reversed(range(len(candidates))):
            if same_row(row, candidates[position]):
                del candidates[position]
                break
        else:
            return False
    return True


def exact(value: Any) -> Hashable:
    """A key that is equal only for equal values of one type."""
    if isinstance(value, list | tuple):
        return tuple(map(exact, value))
    if isinstance(value, dict):
        return frozenset((exact(key), exact(item)) for key, item in value.items())
    is_nan = isinstance(value, float | Decimal) and math.isnan(value)
    return type(value).__name__, value if isinstance(value, Hashable) and not is_nan else str(value)


def _without_floats(row: Row) -> Hashable:
    return tuple(float if isinstance(cell, float) else exact(cell) for cell in row)


def _floats(row: Row) -> list[float]:
    return [cell for cell in row if isinstance(cell, float)]
