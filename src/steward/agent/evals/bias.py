"""Finds a wrong table or filter that shifts results one way."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from steward.agent.queries.compare import Rows

LEAST_CASES = 2


def shift_of(found: Rows, expected: Rows) -> float | None:
    """By what share the answer's last figures, added up, are off. None if that says nothing."""
    ours, theirs = _total(found), _total(expected)
    return (ours - theirs) / abs(theirs) if ours is not None and theirs else None


def biases(wrong: Iterable[tuple[Sequence[str], float | None]]) -> list[str]:
    """From each wrong answer's differences and shift."""
    shifts: dict[str, list[float]] = defaultdict(list)
    for found, shift in wrong:
        for difference in found if shift else ():
            shifts[difference].append(shift or 0)
    return [
        f"{len(each)} answers are too {'high' if each[0] > 0 else 'low'}: each {difference}"
        for difference, each in shifts.items()
        if len(each) >= LEAST_CASES and len({shift > 0 for shift in each}) == 1
    ]


def _total(rows: Rows) -> float | None:
    figures = [row[-1] for row in rows if type(row[-1]) in (int, float)]
    return sum(figures) if figures else None
