"""What a person is told about the masks on their result."""

from collections.abc import Iterator, Sequence

from steward.policy.access import Treatment
from steward.policy.guard.copy import Cell
from steward.policy.guard.resolve.scope import Reference

_EFFECTS = {
    Treatment.DOMAIN: "shows only the domain",
    Treatment.LAST4: "shows only the last four characters",
    Treatment.YEAR: "shows only the year",
    Treatment.HASH: "is replaced by a hash",
    Treatment.REDACT: "is redacted",
    Treatment.NULLIFY: "is empty",
    Treatment.HIDDEN: "is empty",
}


def notices(references: Sequence[Reference]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(notice for r in references for notice in _about(r)))


def _about(reference: Reference) -> Iterator[str]:
    copy = reference.copy
    for name, cell in copy.cells.items():
        if name in reference.read and cell.mask is not Treatment.CLEAR:
            yield _masked(f"{copy.table.name}.{name}", cell)
    if reference.whole and copy.hides_columns:
        yield f"Columns of {copy.table.name} that are hidden from you are left out."
    if size := reference.min_rows:
        yield f"Groups with fewer than {size} rows of {copy.table.name} are left out."


def _masked(name: str, cell: Cell) -> str:
    extent = " in some rows" if len(cell.cases) > 1 else ""
    return (
        f"{name} is masked ({cell.mask}){extent}: it {_EFFECTS[cell.mask]}. "
        "Filters, joins and totals see only the mask."
    )
