"""What differs between two versions of the catalog."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.model import Join
from steward.catalog.store import CatalogStore

_ENTRY = tables.entries.c
_DERIVED = (
    "name",
    "path",
    "kind",
    "reads",
    "filter_reads",
    "parts",
    "column",
    "curated",
    "scan_before_tag",
)


class Change(NamedTuple):
    kind: str  # table, column, metric, dimension, definition, convention and so on
    name: str
    field: str  # empty when the whole entry came or went
    old: Any
    new: Any

    def __str__(self) -> str:
        if not self.field:
            return f"{'-' if self.new is None else '+'} {self.kind} {self.name}"
        old, new = (
            json.dumps(v, ensure_ascii=False) if v is not None else "none" for v in self[3:]
        )
        return f"~ {self.kind} {self.name}: {self.field}: {old} -> {new}"


def diff(store: CatalogStore, old: int, new: int) -> list[Change]:
    conventions = (store.version(n).conventions.model_dump(mode="json") for n in (old, new))
    changes = list(_compare("catalog", "conventions", *conventions))
    before, after = _only_in(store, old, new), _only_in(store, new, old)
    for key in sorted(before.keys() | after.keys()):
        changes += _compare(*key, before.get(key), after.get(key))
    return changes


def _only_in(store: CatalogStore, version: int, other: int) -> dict[tuple[str, str], Any]:
    query = sa.select(_ENTRY.kind, _ENTRY.name, _ENTRY.body).where(
        _ENTRY.kind != "schema",
        tables.in_version(tables.entries, version),
        ~tables.in_version(tables.entries, other),
    )
    with store.state.connect() as connection:
        return {(kind, name): json.loads(body) for kind, name, body in connection.execute(query)}


def _compare(kind: str, name: str, old: Any, new: Any) -> Iterator[Change]:
    if old is None or new is None:
        yield Change(kind, name, "", old, new)
        return
    for field in {**old, **new}:
        if (kind, field) == ("table", "columns"):
            before, after = ({c["name"]: c for c in each[field]} for each in (old, new))
            for column in {**before, **after}:
                yield from _compare(
                    "column", f"{name}.{column}", before.get(column), after.get(column)
                )
        elif field not in _DERIVED:
            values = [_readable(field, each.get(field)) for each in (old, new)]
            if values[0] != values[1]:
                yield Change(kind, name, field, *values)


def _readable(field: str, value: Any) -> Any:
    if field == "joins":
        return value and sorted(Join(**join).condition for join in value)
    if field in ("lineage", "columns", "also", "keys"):
        return value and [item if isinstance(item, str) else ".".join(item) for item in value]
    return value and [note["text"] for note in value] if field == "notes" else value
