"""Retention figures, read from the evidence."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from steward.agent.tasks.answer import Evidence


class Cell(NamedTuple):
    group: Any  # a cohort's first day, or a segment
    age: int
    is_finished: bool
    size: int
    active: int

    @property
    def rate(self) -> float:
        return self.active / self.size


def cells_of(table: Evidence, is_split: bool) -> list[Cell]:
    """Segments hold finished periods only."""
    return [
        Cell(row[0], int(row[1]), is_split or bool(row[2]), int(row[-3]), int(row[-2]))
        for row in table.rows
    ]


def pooled(cells: Iterable[Cell]) -> dict[int, Cell]:
    """By age, over the cohorts for which that period has finished."""
    found: dict[int, Cell] = {}
    for cell in (cell for cell in cells if cell.is_finished):
        old = found.get(cell.age, Cell(None, cell.age, True, 0, 0))
        found[cell.age] = old._replace(size=old.size + cell.size, active=old.active + cell.active)
    return dict(sorted(found.items()))
