"""A funnel's counts, read from its evidence."""

from typing import Any, NamedTuple

from steward.agent.tasks.answer import Evidence


class Counts(NamedTuple):
    segment: Any
    reached: list[int]  # by step

    def share(self, step: int = -1, of: int = 0) -> float | None:
        return self.reached[step] / self.reached[of] if self.reached[of] else None


class Figures(NamedTuple):
    total: Counts
    segments: list[Counts]

    @classmethod
    def of(cls, table: Evidence, steps: int) -> "Figures":
        """Each entrant is in one segment, so the segments add up."""
        blocks = [table.rows[i : i + steps] for i in range(0, len(table.rows), steps)]
        found = [Counts(rows[0][0], [row[-3] for row in rows]) for rows in blocks]
        total = [sum(counts.reached[step] for counts in found) for step in range(steps)]
        return cls(Counts(None, total), found if len(table.columns) > 4 else [])
