"""Finds what is broken, ambiguous or undocumented in the catalog's files."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from steward.catalog.carried import carries
from steward.catalog.kept_filters import kept_filter_warning
from steward.catalog.merge import ANNOTATIONS, Merged, Rank, catalog_files, merge, rank_of
from steward.catalog.resolve import Resolved, resolve
from steward.catalog.routes import best_routes, routes_from
from steward.catalog.store import CatalogStore
from steward.catalog.terms import Fit, named_terms
from steward.catalog.written import Written, entries_of
from steward.core.errors import ConfigError


class Finding(NamedTuple):
    kind: Literal["broken", "ambiguous", "undocumented"]
    text: str


def check(store: CatalogStore, folder: Path) -> list[Finding]:
    """Of the files as they are now, imported or not. It changes nothing and runs no query."""
    version, findings = store.current().version, []
    entries = store.written(version, ANNOTATIONS)
    for path in catalog_files(folder):
        try:
            entries += entries_of(path)
        except ConfigError as error:
            findings.append(Finding("broken", str(error)))
    merged = merge(entries, folder, forgiving=True)
    try:
        resolved = resolve(merged, store.schema(version), {}, store.dialect)
    except ConfigError as error:
        stopped = (*dict.fromkeys(merged.skipped), str(error))
        return findings + [Finding("broken", text) for text in stopped]
    findings += (Finding("broken", text) for text in (*resolved.warnings, *_joins(resolved)))
    doubts = [*_names(resolved), *_routes(resolved), *_not_carried(resolved), *_overridden(merged)]
    current = store.current()
    for table in resolved.tables:
        live = None if table.mandatory_filter else current.table(table.name)
        doubts += [kept_filter_warning(live)] if live and live.mandatory_filter else []
    doubts += [] if findings else _not_in_use(entries, store.written(version))
    findings += (Finding("ambiguous", text) for text in doubts)
    return findings + [Finding("undocumented", text) for text in _undocumented(resolved)]


def _joins(resolved: Resolved) -> Iterator[str]:
    tables = {table.name: table for table in resolved.tables}
    for join in (join for table in resolved.tables for join in table.joins):
        key = tables[join.one].key
        if join.curated and not (join.backwards or join.valid) and set(join.one_columns) < set(key):
            yield (
                f"The join {join.condition} uses only part of the key of {join.one} "
                f"({', '.join(key)}), so it would repeat rows."
            )


def _names(resolved: Resolved) -> Iterator[str]:
    meanings: dict[str, set[str]] = defaultdict(set)
    for term in chain(*map(named_terms, resolved.metrics), *map(named_terms, resolved.dimensions)):
        if term.fit == Fit.CURATED and term.kind != "value":
            meanings[term.key].add(f"the {term.kind} {term.name}")
    for key, names in meanings.items():
        if len(names) > 1:
            yield f"'{key}' names {' and '.join(sorted(names))}, so Steward has to ask."


def _routes(resolved: Resolved) -> Iterator[str]:
    joins = {table.name: table.joins for table in resolved.tables}
    for home in dict.fromkeys(metric.table for metric in resolved.metrics if metric.table):
        for end, routes in routes_from(home, joins.__getitem__).items():
            best = best_routes(routes)
            # Ways that people have named are meant to be several.
            if len(best) > 1 and not all(any(join.role for join in way) for way in best):
                ways = "; ".join(", ".join(join.condition for join in way) for way in best)
                yield f"{home} reaches {end} in {len(best)} ways, so Steward has to ask: {ways}."


def _not_carried(resolved: Resolved) -> Iterator[str]:
    tables = {table.name: table for table in resolved.tables}
    for table in resolved.tables:
        if table.filter_carries and not table.mandatory_filter:
            yield f"{table.name} has `filter_carries`, but no `mandatory_filter` to carry."
        for join in table.joins:
            if join.valid and carries(tables[join.one]):
                yield f"The filter of {join.one} does not carry to {join.many}: the join is as-of."


def _overridden(merged: Merged) -> Iterator[str]:
    """Two people's words for one thing, of which only the later is in use."""
    said: dict[tuple[str, str], tuple[object, str]] = {}
    for placed in (table for table in merged.tables if table.rank >= Rank.PERSON):
        columns = ((f"{placed.name}.{name}", c) for name, c in placed.entry.columns.items())
        for name, entry in ((placed.name, placed.entry), *columns):
            for key in entry.model_fields_set - {"columns", "pii"}:
                value = getattr(entry, key)
                old, place = said.get((name.lower(), key), (value, ""))
                if old != value and not isinstance(value, tuple):
                    yield f"{placed.place} overrides the {key} of {name} from {place}."
                said[name.lower(), key] = (value, placed.place)


def _not_in_use(files: list[Written], active: list[Written]) -> list[str]:
    names = sorted({entry.file for entry in set(files) ^ set(active)})
    return [
        f"{name} differs from the version in use: it is not imported yet, or was rolled back."
        for name in names
        if rank_of(name) != Rank.SCOUTED
    ]


def _undocumented(resolved: Resolved) -> Iterator[str]:
    """The most used first."""
    for metric in resolved.metrics:
        if not (metric.description or metric.hidden):
            yield f"The metric {metric.name} has no description."
    homes = {metric.table for metric in resolved.metrics}
    for table in sorted(resolved.tables, key=lambda t: (t.name not in homes, -t.usage)):
        bare = [
            c.name for c in table.columns if c.role == "measure" and not (c.description or c.unit)
        ]
        lacks = [] if table.description or table.purpose else ["a description"]
        lacks += [] if table.key or table.grain else ["a key or grain"]
        lacks += [f"a description or unit for {', '.join(bare)}"] if bare else []
        if lacks:
            yield f"The table {table.name} lacks {'; '.join(lacks)}."
