"""Tells a name that the warehouse has since lost from a typo.

A policy that was valid stays usable when the data changes under it, so that taking access away
never waits for a repair.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.policy.patterns import matches_any

# Given an earlier catalog, and a table that changed right after it.
WasValid = Callable[[Snapshot, str], bool]


@dataclass(frozen=True)
class Problem:
    """Something in a policy that does not fit the catalog."""

    text: str  # with its place
    tables: Sequence[str] = ()  # names and patterns: the tables whose past could excuse it
    was_valid: WasValid = lambda catalog, table: False
    # The keys that lead to the list or mapping that holds a name, then that name. Empty if the
    # problem is not a name that could simply be removed.
    path: tuple[str | int, ...] = ()

    @property
    def cause(self) -> str:
        """Its text without the place, which moves when other entries come and go."""
        return self.text.partition(": ")[2]

    def is_stale(self, catalog: Snapshot) -> bool:
        """Whether an earlier version of the catalog had no such problem."""
        return any(True for _ in self._valid_before(catalog))

    def valid_on(self, catalog: Snapshot) -> list[Table]:
        """Each table that it once fitted, as that table last was."""
        tables = (then.table(name) for then, name in self._valid_before(catalog))
        newest_last = reversed([table for table in tables if table])
        return list({table.name: table for table in newest_last}.values())

    def _valid_before(self, catalog: Snapshot) -> Iterator[tuple[Snapshot, str]]:
        if not self.tables:
            return
        for version, table in catalog.table_changes:
            if matches_any(self.tables, table):
                then = catalog.earlier(version)
                if self.was_valid(then, table):
                    yield then, table
