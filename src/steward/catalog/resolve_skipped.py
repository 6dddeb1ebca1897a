"""Keeps the names of other tools' definitions that are not in the catalog, each with its reason."""

import re
from collections.abc import Iterable, Iterator

from steward.catalog.entries import MetricEntry, QueryEntry, SkippedEntry
from steward.catalog.merge import Merged, Placed, Rank
from steward.catalog.model import ColumnRef, Metric, SavedQuery, Skipped
from steward.catalog.names import Names
from steward.catalog.words import identifier_key


def resolve_skipped(
    merged: Merged, names: Names, metrics: list[Metric], queries: list[SavedQuery]
) -> list[Skipped]:
    """Returns what an import skipped, and what it wrote that does not fit the warehouse.

    A name that a metric or a saved query has taken since is no longer skipped.
    """
    in_use = [name for each in metrics if not each.hidden for name in (each.name, *each.synonyms)]
    in_use += [name for each in queries for name in (each.name, *each.query.synonyms)]
    taken = set(map(identifier_key, in_use))
    entries = {placed.name: placed.entry for placed in merged.not_imported.values()}
    entries |= _stale(merged, {each.name for each in metrics} | {each.name for each in queries})
    return [
        Skipped(
            name=name,
            reason=entry.reason,
            synonyms=tuple(each for each in entry.synonyms if identifier_key(each) not in taken),
            about=_about(entry.about, names),
        )
        for name, entry in entries.items()
        if identifier_key(name) not in taken
    ]


def _stale(merged: Merged, resolved: set[str]) -> dict[str, SkippedEntry]:
    written: list[Placed[MetricEntry] | Placed[QueryEntry]] = [
        *(placed for placed in merged.metrics.values() if not placed.entry.hidden),
        *merged.queries.values(),
    ]
    return {
        placed.name: SkippedEntry(
            reason=_reason(placed.place, merged.skipped),
            synonyms=placed.entry.synonyms,
            about=tuple(_tables(placed.entry, merged, set())),
        )
        for placed in written
        if placed.rank == Rank.IMPORTED and placed.name not in resolved
    }


def _reason(place: str, errors: Iterable[str]) -> str:
    """Returns the first sentence of the entry's error, without its file or the advice after it."""
    pattern = re.compile(rf"{re.escape(place)}(?:\.\w+)*: (.*?)(?:\. |\.?$)")
    found = filter(None, map(pattern.match, errors))
    return next((match[1] for match in found), "it does not fit the warehouse")


def _tables(entry: MetricEntry | QueryEntry, merged: Merged, seen: set[str]) -> Iterator[str]:
    """Yields the tables of the entry and of all the metrics that it rests on."""
    if isinstance(entry, QueryEntry):
        parts = list(entry.metrics)
    else:
        yield from [entry.table] if entry.table else []
        parts = [entry.of or "", entry.converts.to if entry.converts else "", *entry.among]
        parts += re.findall(r"\w+", entry.formula or "")
    for part in map(str.lower, parts):
        if part in merged.metrics and part not in seen:
            seen.add(part)
            yield from _tables(merged.metrics[part].entry, merged, seen)


def _about(written: Iterable[str], names: Names) -> tuple[ColumnRef, ...]:
    """Returns nothing if a table is unknown, since then nobody can say who may learn of it."""
    about = []
    for name in written:
        owner, _, last = (name, "", "") if names.has_table(name) else name.rpartition(".")
        if not names.has_table(owner):
            return ()
        table = names.table(owner, "")
        column = table.column(last)
        about.append(ColumnRef(table.name, column.name if column else ""))
    return tuple(dict.fromkeys(about))
