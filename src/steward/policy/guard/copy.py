"""One table as one person sees it: which columns exist, and what each cell holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from steward.catalog.model import Column
from steward.policy.access import GrantAccess, RowCondition, TableAccess, Treatment
from steward.policy.guard.governed import Scan
from steward.policy.guard.names import stored_key

TEXT_MASKS = {Treatment.DOMAIN, Treatment.LAST4, Treatment.HASH, Treatment.REDACT}
_CLEAREST_FIRST = list(Treatment)


@dataclass(frozen=True)
class Cell:
    column: Column
    # A row takes the first treatment that has a condition that it meets; the last needs none.
    cases: tuple[tuple[Treatment, tuple[RowCondition, ...]], ...]
    as_text: bool
    scan: Scan
    # The partial masks that show nothing of a sentence, since the scan used to hide parts of it.
    not_for_sentences: frozenset[Treatment] = frozenset()

    @property
    def mask(self) -> Treatment:
        """The least clear treatment that a row can have."""
        return self.cases[-1][0]

    @property
    def is_plain(self) -> bool:
        return self.mask is Treatment.CLEAR and not self.as_text


class TableCopy:
    def __init__(self, access: TableAccess, dialect: str) -> None:
        self.table = access.table
        self.min_group_size = access.min_group_size
        self.conditions = _conditions(access.grants)  # a row meets one of them; none: all rows
        cells = (_cell(column, access.grants) for column in self.table.columns)
        self.cells = {cell.column.name: cell for cell in cells if cell}
        self.keys = {name: stored_key(name, dialect) for name in self.cells}
        self.hides_columns = len(self.cells) < len(self.table.columns)


def _cell(column: Column, grants: Sequence[GrantAccess]) -> Cell | None:
    given = [(grant.treatments.get(column.name, Treatment.HIDDEN), grant) for grant in grants]
    treatments = sorted({treatment for treatment, _ in given}, key=_CLEAREST_FIRST.index)
    if treatments == [Treatment.HIDDEN]:
        return None
    cases = []
    for treatment in treatments:
        conditions = _conditions([grant for other, grant in given if other is treatment])
        cases.append((treatment, conditions))
        if not conditions:
            break
    showing = [grant for treatment, grant in given if treatment is Treatment.CLEAR]
    as_text = not TEXT_MASKS.isdisjoint(treatments)
    late = [(treatment, grant) for treatment, grant in given if column.name in grant.late_tagged]
    if showing:  # a tag must not switch off the scan of the rows that another grant shows
        showing += [grant for _, grant in late]
    partial = frozenset(treatment for treatment, _ in late) & {Treatment.DOMAIN, Treatment.LAST4}
    return Cell(column, tuple(cases), as_text, _scan(column, showing), partial)


def _conditions(grants: Sequence[GrantAccess]) -> tuple[RowCondition, ...]:
    conditions = [grant.condition for grant in grants if grant.condition]
    if len(conditions) < len(grants):
        return ()
    return tuple({(c.text, c.sql): c for c in conditions}.values())


def _scan(column: Column, showing: Sequence[GrantAccess]) -> Scan:
    if column.text_scan is None:
        return Scan.NONE
    trusted = [grant for grant in showing if column.name in grant.unscanned]
    if len(trusted) == len(showing) or any(grant.condition is None for grant in trusted):
        return Scan.NONE
    return Scan.ALL if column.text_scan == "all" else Scan.SENTENCES
