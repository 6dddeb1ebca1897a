"""Keeps a mandatory filter when the line that set it is lost, as from a file saved half-way."""

from collections.abc import Iterable

from steward.catalog.entries import TableEntry
from steward.catalog.merge import Merged, Placed, Rank
from steward.catalog.model import Table


def keep_filters(merged: Merged, before: Iterable[Table]) -> list[str]:
    """Adds an entry for each filter that no file speaks of any more, and returns warnings."""
    written = {
        placed.name.lower()
        for placed in merged.tables
        if placed.entry.mandatory_filter is not None  # a key with no value may be a cut line
    }
    decided = {
        p.name.lower() for p in merged.tables if "filter_carries" in p.entry.model_fields_set
    }
    warnings = []
    for table in before:
        if table.mandatory_filter and table.name.lower() not in written:
            entry = TableEntry(mandatory_filter=table.mandatory_filter)
            if table.filter_carries and table.name.lower() not in decided:
                entry = TableEntry(mandatory_filter=table.mandatory_filter, filter_carries=True)
            place = f"the filter kept on {table.name}"
            # Not a person's rank, so a filter that no longer fits refuses answers, not imports.
            merged.tables.append(Placed(table.name, entry, place, Rank.IMPORTED))
            warnings.append(kept_filter_warning(table))
    return warnings


def kept_filter_warning(table: Table) -> str:
    return (
        f"No catalog file has the mandatory filter of {table.name} any more, but it still applies: "
        f'{table.mandatory_filter}. Write it again, or end it with `mandatory_filter: ""`.'
    )
