"""Leaves out the findings that a person's keys, or another tool's, have already decided."""

from collections.abc import Sequence

from steward.catalog.entries import Finding, TableEntry
from steward.catalog.model import Table


def without_closed(table: Table, written: Sequence[TableEntry]) -> Table:
    """Returns the table less those findings. `written` holds what people have said of it."""
    kept = tuple(
        finding
        for finding in table.findings
        if finding.name in table.settled or not _is_closed(table, finding, written)
    )
    return table if kept == table.findings else table.model_copy(update={"findings": kept})


def _is_closed(table: Table, finding: Finding, written: Sequence[TableEntry]) -> bool:
    def have(columns: Sequence[str], *keys: str) -> bool:
        said = {
            name.lower()
            for entry in written
            for name, column in entry.columns.items()
            if column.model_fields_set.intersection(keys)
        }
        return said.issuperset(map(str.lower, columns))

    first, *others = finding.columns
    match finding.kind:
        case "deleted_rows" | "test_rows" | "void_rows":
            return first in _filtered(table)
        case "versions":
            return not _filtered(table).isdisjoint(others)
        case "dated_by" if not finding.values:
            return any("time" in entry.model_fields_set for entry in written)
        case "snapshot":
            return have(others, "over_time")
        case "scale":
            return have(finding.columns, "unit")
        case "currency":
            return have(others, "currency")
        case "roles":
            return not any(j.many_columns == (first,) and not j.curated for j in table.joins)
    return False


def _filtered(table: Table) -> set[str]:
    """Returns the columns that the table's filters test, less those that a yes put there."""
    confirmed = (f for f in table.findings if f.keep and table.settled.get(f.name))
    by_default = {read.column for read in table.default_reads}
    by_default -= {name for finding in confirmed for name in finding.columns}
    return by_default | {read.column for read in table.filter_reads}
