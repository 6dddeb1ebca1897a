"""Passes PII tags down the lineage, into derived columns and views."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from steward.catalog.entries import PiiType, TableEntry
from steward.catalog.model import ColumnRef

Tags = Mapping[ColumnRef, tuple[PiiType, ...]]  # keyed in lower case


def inherited_tags(entries: Iterable[tuple[str, TableEntry]], past: Tags) -> Tags:
    """A copy gets its source's tags, and any other derived column gets `other`.

    That redacts it whole, where a mask such as `domain` would show whatever was appended.
    """
    tags = defaultdict(set, {str(column): set(found) for column, found in past.items()})
    heirs: dict[str, list[tuple[ColumnRef, bool]]] = defaultdict(list)
    for table, entry in entries:
        for name, column in entry.columns.items():
            own = ColumnRef(table.lower(), name.lower())
            if column.pii:
                tags[str(own)].add(column.pii)
            for source in (*column.copies, *column.reveals):
                heirs[source.lower()].append((own, source not in column.reveals))
    inherited: dict[ColumnRef, set[PiiType]] = defaultdict(set)
    waiting = list(tags)
    while waiting:
        parent = waiting.pop()
        for heir, is_copy in heirs.get(parent, ()):
            passed: set[PiiType] = tags[parent] if is_copy else {"other"}
            inherited[heir] |= passed
            if not passed <= tags[str(heir)]:
                tags[str(heir)] |= passed
                waiting.append(str(heir))
    return {column: tuple(sorted(found)) for column, found in inherited.items()}
