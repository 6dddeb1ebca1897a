"""What a steward is asked about a finding, and what their yes or no writes into the catalog."""

from typing import Any

from steward.catalog.entries import Finding
from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot

Entries = dict[str, Any]  # part of a catalog file


def question_about(table: Table, finding: Finding) -> str:
    """Returns a question to which yes means that the finding is right."""
    return f"Should figures from {table.name} count only the rows where {finding.keep}?"


def entries_for(catalog: Snapshot, table: Table, finding: Finding, is_right: bool) -> Entries:
    """Returns what settles it. They hold by themselves, whatever a later ingest finds.

    A filter includes the one that the table has, so take the catalog with earlier replies in it.
    """
    entry: Entries = {"settled": {finding.name: is_right}}
    if is_right and finding.keep:
        kept = filter(None, (table.default_filter, finding.keep))
        entry["default_filter"] = " AND ".join(f"({condition})" for condition in kept)
    return {"tables": {table.name: entry}}
