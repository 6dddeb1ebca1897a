"""The spellings of a column that stand for one value, as far as the asker's rows hold them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from sqlglot import exp

from steward.agent.scope.comparisons import Spelt, with_every_spelling
from steward.catalog.model import ColumnRef
from steward.catalog.words import spelling_key, value_key
from steward.policy.access import Access

Variants = dict[str, tuple[str, ...]]  # by the spelling that is shown, the others
Confirm = Callable[[ColumnRef, Sequence[str]], Sequence[str]]


class Spellings:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._found: dict[ColumnRef, Variants] = {}
        # Returns those of some values that the asker's own rows hold. `Queries` sets it.
        self.confirm: Confirm = lambda column, _: ()
        # The same before any mandatory filter, which may itself need them. `CatalogRules` sets it.
        self.confirm_as_stored: Confirm = self.confirm
        self._in_all_rows = cache(self._find_in_all_rows)
        self._spelt = cache(self._spellings_of)

    def of(self, column: ColumnRef) -> Variants:
        if column not in self._found:
            self._found[column] = {}  # confirming them reads the column as it is
            self._found[column] = self._variants(column)
        return self._found[column]

    def matched_in(self, fragment: exp.Expr) -> exp.Expr:
        """Returns the catalog's SQL with each text that it tests for in all its spellings."""
        return with_every_spelling(fragment, self._spelt)

    def _spellings_of(self, column: ColumnRef, texts: tuple[str, ...]) -> Spelt:
        access = self._access
        if not self._has_variants(column):
            return Spelt()
        keys = set(map(spelling_key, texts))
        found = access.catalog.values.find_in([column.table], set(map(value_key, texts)))
        stored = {text for _, held, text in found if held == column and spelling_key(text) in keys}
        others = sorted(stored.difference(texts))
        if not others or (access.sees_all_rows(column.table) and access.sees_clear(*column)):
            return Spelt(tuple(others))
        held = self.confirm_as_stored(column, others)
        table = access.table(column.table)
        # A spelling with few rows is kept from them, and must match all the same.
        rare = others if table and table.min_group_size else []
        return Spelt(
            tuple(text for text in others if text in held),
            tuple(text for text in rare if text not in held),
        )

    def _has_variants(self, column: ColumnRef) -> bool:
        is_seen = self._access.sees_table(column.table) and self._access.sees_column(*column)
        return is_seen and bool(self._in_all_rows(column))

    def _find_in_all_rows(self, reference: ColumnRef) -> Variants:
        catalog = self._access.catalog
        table = catalog.table(reference.table)
        column = table and table.column(reference.column)
        if not (table and column and column.kind == "text"):
            return {}
        if column.role == "key" or column.name in table.key:  # ids may differ only in case
            return {}
        return _grouped(catalog.values.alike(reference))

    def _variants(self, reference: ColumnRef) -> Variants:
        access = self._access
        variants = self._in_all_rows(reference) if access.sees_clear(*reference) else {}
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
