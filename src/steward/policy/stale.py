"""Tells a name that the warehouse has since lost from a typo.

A policy that was valid stays usable when the data changes under it, so that taking access away
never waits for a repair.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from steward.catalog.snapshot import Snapshot
from steward.policy.patterns import compiled

# Given an earlier catalog, and a table that changed right after it.
WasValid = Callable[[Snapshot, str], bool]


@dataclass(frozen=True)
class Problem:
    """Something in a policy that does not fit the catalog."""

    text: str  # with its place
    tables: Iterable[str] = ()  # names and patterns: the tables whose past could excuse it
    was_valid: WasValid = lambda catalog, table: False
    # The keys that lead to the list or mapping that holds a name, then that name. Empty if the
    # problem is not a name that could simply be removed.
    path: tuple[str | int, ...] = ()

    def is_stale(self, catalog: Snapshot) -> bool:
        """Whether an earlier version of the catalog had no such problem."""
        patterns = [compiled(name) for name in self.tables]
        if not patterns:
            return False
        return any(
            self.was_valid(catalog.earlier(version), table)
            for version, table in catalog.table_changes
            if any(pattern.match(table) for pattern in patterns)
        )
