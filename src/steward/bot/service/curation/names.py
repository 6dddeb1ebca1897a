"""Resolves an edit among only what its author sees, so that no error names or confirms more."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from steward.bot.service.curation.rights import NAMED, SECTIONS, BeyondAccess, Rights, entry_of
from steward.catalog.layers import REMOVED, WORDS, Entries, Key, is_removal, is_whole, key_of, laid
from steward.catalog.merge import ANNOTATIONS, merge
from steward.catalog.model import Table
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import resolve_dimensions, resolve_metrics
from steward.catalog.resolve_tables import annotate_tables
from steward.catalog.snapshot import Snapshot
from steward.catalog.view import CatalogView
from steward.catalog.written import Written
from steward.core.errors import ConfigError

# Someone may see an entry, and not what these keys name.
_NAMING_OTHERS = ("factors", "explain_by", "target", "also")


def check_names(rights: Rights, given: list[Written], current: Mapping[Key, Entries]) -> None:
    """Raises the edit's first mistake. `current` has the metrics and dimensions as written."""
    removes = any(each.section in NAMED and is_removal(json.loads(each.body)) for each in given)
    if removes and not rights.sees_all_data:  # whatever it holds, so that the refusal tells nothing
        raise ConfigError(
            "Only a steward who sees all the data can remove a metric or a dimension, since it may "
            "hold, or be needed by, something that others do not see."
        )
    if rights.sees_everything:
        return
    if any(each.section not in SECTIONS for each in given):
        raise BeyondAccess
    seen = {
        key: {name: value for name, value in body.items() if name not in _NAMING_OTHERS}
        for key, body in current.items()
        if rights.sees_named(*key)
    }
    checked = [e._replace(body=_without_removal(e.body)) for e in given if e.section not in NAMED]
    rows = list(checked)
    for each in (each for each in given if each.section in NAMED):
        key, body = key_of(each), json.loads(each.body)
        if key not in seen and not is_whole(each.section, body):
            raise ConfigError(f"The catalog has no {each.section[:-1]} '{each.name}'.")
        if WORDS.issuperset(body):
            continue
        if key in seen and (entry := entry_of(rights.catalog, each)):
            rights.check_entry(rights.catalog, entry)
        was = current.get(key, {}) if key in seen else {}
        new = {k: v for k, v in body.items() if k not in _NAMING_OTHERS or v != was.get(k)}
        seen[key] = laid(each.section, seen.get(key), new)
        checked.append(each)
    rows += (Written(ANNOTATIONS, *key, json.dumps(body)) for key, body in seen.items())
    places = tuple(f"{e.file}: {e.section}.{e.name}{end}".lower() for e in checked for end in ".:")
    for mistake in _mistakes(rows, rights.view, rights.catalog):
        if mistake.lower().startswith(places):
            raise ConfigError(mistake.partition(": ")[2])


def _mistakes(rows: list[Written], view: CatalogView, catalog: Snapshot) -> list[str]:
    merged, tables = merge(rows, Path(), forgiving=True), _SeenTables(view, catalog)
    named = filter(None, (view.table(name) for each in rows for name in each.tables()))
    touched = {table.name: table for table in named}
    for name, table in annotate_tables(merged, touched, Names(tables, view.dialect)).items():
        # The joins that it had are kept, since only the edit's were resolved here.
        joins = tuple(dict.fromkeys((*view.all_joins(name), *table.joins)))
        tables.changed[name] = table.model_copy(update={"joins": joins})
    names = Names(tables, view.dialect)
    resolve_metrics(merged, names, resolve_dimensions(merged, names))
    return merged.skipped


class _SeenTables(Mapping[str, Table]):
    """Each is read when something names it."""

    def __init__(self, view: CatalogView, catalog: Snapshot) -> None:
        self._view, self._names = view, view.table_names(len(catalog.table_names()))
        self.changed: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name in self.changed:
            return self.changed[name]
        if table := self._view.table(name):  # which leaves out its as-of joins
            return table.model_copy(update={"joins": tuple(self._view.all_joins(name))})
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _without_removal(body: str) -> str:
    return json.dumps({key: value for key, value in json.loads(body).items() if key != REMOVED})
