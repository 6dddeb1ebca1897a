"""Leaves out the findings that a person's keys, or another tool's, have already decided."""

from collections.abc import Sequence

from steward.catalog.entries import Finding, TableEntry
from steward.catalog.model import Column, Table
from steward.catalog.units import unit_named


def without_closed(
    table: Table, written: Sequence[TableEntry], *, has_rates: bool = False
) -> Table:
    """Returns the table less those findings. `written` holds what people have said of it."""
    if has_rates and any(finding.kind == "rates" for finding in table.open_findings):
        others = tuple(finding for finding in table.findings if finding.kind != "rates")
        table = table.model_copy(update={"findings": others})
    if not (written and table.findings) and not any(join.curated for join in table.joins):
        return table
    columns = tuple(
        column.model_copy(update={"currency": None})
        if column.currency and _has_own_unit(column, written)
        else column
        for column in table.columns
    )
    table = table.model_copy(update={"columns": columns})
    kept = tuple(
        finding
        for finding in table.findings
        if finding.name in table.settled or not _is_closed(table, finding, written)
    )
    return table.model_copy(update={"findings": kept})


def _has_own_unit(column: Column, written: Sequence[TableEntry]) -> bool:
    """Whether a person's unit says that the amount is not in the currency that ingest found."""
    said = _said(written, column.name)
    unit = unit_named(column.unit) if "unit" in said and "currency" not in said else None
    return bool(unit and (unit.currencies or unit.kind not in ("money", "scale")))


def _said(written: Sequence[TableEntry], column: str) -> set[str]:
    """Returns the keys that people gave the column."""
    entries = (
        e for each in written for n, e in each.columns.items() if n.lower() == column.lower()
    )
    return {key for entry in entries for key in entry.model_fields_set}


def _is_closed(table: Table, finding: Finding, written: Sequence[TableEntry]) -> bool:
    def have(columns: Sequence[str], key: str) -> bool:
        return all(key in _said(written, name) for name in columns)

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
            amounts = filter(None, map(table.column, others))
            return all(have([c.name], "currency") or _has_own_unit(c, written) for c in amounts)
        case "roles":
            return not any(j.many_columns == (first,) and not j.curated for j in table.joins)
    return False


def _filtered(table: Table) -> set[str]:
    """Returns the columns that the table's filters test, less those that a yes put there."""
    confirmed = (f for f in table.findings if f.keep and table.settled.get(f.name))
    by_default = {read.column for read in table.default_reads}
    by_default -= {name for finding in confirmed for name in finding.columns}
    return by_default | {read.column for read in table.filter_reads}
