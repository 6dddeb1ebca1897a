"""The spellings of a column that stand for one value, as far as the asker's rows hold them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from steward.catalog.model import ColumnRef
from steward.catalog.words import spelling_key
from steward.policy.access import Access

Variants = dict[str, tuple[str, ...]]  # by the spelling that is shown, the others


class Spellings:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._found: dict[ColumnRef, Variants] = {}
        # Returns those of some values that the asker's own rows hold. `Queries` sets it.
        self.confirm: Callable[[ColumnRef, Sequence[str]], Sequence[str]] = lambda column, _: ()

    def of(self, column: ColumnRef) -> Variants:
        if column not in self._found:
            self._found[column] = {}  # confirming them reads the column as it is
            self._found[column] = self._variants(column)
        return self._found[column]

    def _variants(self, reference: ColumnRef) -> Variants:
        access = self._access
        table = access.catalog.table(reference.table)
        column = table and table.column(reference.column)
        if not (table and column and column.kind == "text" and access.sees_clear(*reference)):
            return {}
        if column.role == "key" or column.name in table.key:  # ids may differ only in case
            return {}
        variants = _grouped(access.catalog.values.alike(reference))
        if variants and not access.sees_all_rows(reference.table):
            every = [each for shown, others in variants.items() for each in (shown, *others)]
            variants = _grouped(self.confirm(reference, every))
        return variants


def _grouped(values: Sequence[str]) -> Variants:
    by_key = defaultdict(list)
    for value in values:
        by_key[spelling_key(value)].append(value)
    groups = (sorted(each, key=_untidiness) for each in by_key.values() if len(each) > 1)
    return {shown: tuple(others) for shown, *others in sorted(groups)}


def _untidiness(text: str) -> tuple[bool, bool, bool, bool, bool, str]:
    """Sorts "Stout" before "STOUT", "stout" and "Stout ", and "Café" before "Cafe"."""
    is_padded = text != " ".join(text.split())
    is_mixed = text[:1].isupper() and not text.isupper() and len(text) > 3
    return is_padded, not is_mixed, not text.isupper(), "’" in text, text.isascii(), text
