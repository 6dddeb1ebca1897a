"""What an answer could show of each table, kept with it so that later access can be compared."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel, ConfigDict

from steward.policy.access import Access, GrantAccess, TableAccess, Treatment
from steward.policy.conditions.implication import implies
from steward.policy.guard.copy import TableCopy
from steward.policy.guard.governed import Scan
from steward.policy.subject_access import SubjectAccess
from steward.policy.treatments import rank, shows_no_more

Sources = Mapping[str, Iterable[str]]  # each table, with its columns


class ShownRows(BaseModel):
    """What one grant showed."""

    model_config = ConfigDict(frozen=True)

    condition: str | None  # bound SQL; None for all rows
    treatments: dict[str, Treatment]  # without the hidden columns
    late_tagged: frozenset[str] = frozenset()


class ShownTable(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    grants: tuple[ShownRows, ...]
    scans: dict[str, Scan]  # for each column that was visible
    min_group_size: int = 0


def shown_tables(access: Access, sources: Sources) -> Iterator[ShownTable]:
    """Yields the subject's resolved access to these tables and columns. Documents are left out."""
    for name, columns in sources.items():
        found = access.table(name)
        if found is None:
            continue
        wanted = _stored_names(found, columns)
        cells = TableCopy(found, access.catalog.dialect).cells
        grants = (
            ShownRows(
                condition=_sql(grant),
                treatments={
                    column: treatment
                    for column, treatment in grant.treatments.items()
                    if column in wanted and treatment is not Treatment.HIDDEN
                },
                late_tagged=grant.late_tagged & wanted,
            )
            for grant in found.grants
        )
        yield ShownTable(
            name=name,
            grants=tuple(grants),
            scans={column: cell.scan for column, cell in cells.items() if column in wanted},
            min_group_size=found.min_group_size or 0,
        )


def only(tables: Iterable[ShownTable], sources: Sources) -> Iterator[ShownTable]:
    """Yields the part of these tables that the sources name."""
    for table in tables:
        if table.name in sources:
            wanted = {column.lower() for column in sources[table.name]}
            scans = {name: scan for name, scan in table.scans.items() if name.lower() in wanted}
            yield table.model_copy(update={"scans": scans})


def covers(access: Access, shown: ShownTable) -> bool:
    """Whether the subject may see every row of it, with each cell at least as clear."""
    now = access.table(shown.name)
    if now is None or not all(map(now.table.column, shown.scans)):
        # A name that has left the catalog may live on as another, which they may not see.
        return is_unrestricted(access)
    if (now.min_group_size or 0) > shown.min_group_size:
        return False
    if not all(access.sees_column(shown.name, column) for column in shown.scans):
        return False
    for then in shown.grants:
        # Column by column: one grant's rows with another's columns would prove too much.
        needed = {frozenset(map(_sql, now.grants))}
        for column in shown.scans.keys() & then.treatments.keys():
            needed.add(frozenset(_sql(g) for g in now.grants if _shows(g, then, column)))
        if not all(implies(then.condition, wider, access.catalog.dialect) for wider in needed):
            return False
    return True


def added_scan(access: Access, shown: ShownTable) -> Scan:
    """Returns the widest scan for personal data that the subject gets on text that had less."""
    now = access.table(shown.name)
    cells = TableCopy(now, access.catalog.dialect).cells if now else {}
    scans = [(cells[name].scan, before) for name, before in shown.scans.items() if name in cells]
    return max((scan for scan, before in scans if scan > before), default=Scan.NONE)


def is_unrestricted(access: Access) -> bool:
    """Whether the subject would see any table whole and in clear, whatever the catalog holds."""
    if not isinstance(access, SubjectAccess) or not access.scope.is_whole:
        return False
    if any(held.role.entry.deny for held in access.holdings):
        return False
    return any(
        "*" in grant.tables
        and grant.pii == "clear"
        and not (grant.rows or grant.columns or grant.expires or held.min_group_size)
        for held in access.holdings
        for grant in held.role.entry.grants
    )


def _shows(now: GrantAccess, then: ShownRows, column: str) -> bool:
    before, after = then.treatments[column], now.treatments.get(column, Treatment.HIDDEN)
    is_partial_mask = rank(Treatment.CLEAR) < rank(before) < rank(Treatment.REDACT)
    if after is before and is_partial_mask and column in now.late_tagged - then.late_tagged:
        return False  # the same mask now leaves out sentences too
    return shows_no_more(before, after)


def _sql(grant: GrantAccess) -> str | None:
    return grant.condition.sql if grant.condition else None


def _stored_names(access: TableAccess, columns: Iterable[str]) -> frozenset[str]:
    return frozenset(found.name for found in map(access.table.column, columns) if found)
