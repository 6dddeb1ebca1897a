"""The catalog's tables as items to search."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from math import log1p

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.model import Table
from steward.catalog.search.items import Item
from steward.catalog.search.text import keywords
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import spoken

MUCH_USED = 1_000  # queries in the history
UNKNOWN_TRUST = 0.3

_ENTRY, _VERSION = tables.entries.c, tables.versions.c
_spoken = lru_cache(maxsize=100_000)(spoken)


def table_item(table: Table) -> Item:
    """Notes and warnings are left out: they say what a table is not, and name others."""
    columns = table.columns
    parts = [
        ", ".join(_spoken(n) for c in columns for n in (c.name, c.plain_name, *c.synonyms) if n),
        _spoken(table.name.removesuffix(table.path[-1]).replace(".", " ")),
        *(table.description, table.purpose, table.grain),
        *(column.description for column in columns),
    ]
    usage = min(log1p(table.usage) / log1p(MUCH_USED), 1)
    trust = UNKNOWN_TRUST if table.trust is None else table.trust
    return Item(
        key=table.name,
        group=table.name,
        title=", ".join(dict.fromkeys(map(_spoken, (table.path[-1], *table.synonyms)))),
        text=". ".join(filter(None, parts)),
        standing=(usage + trust) / 2,
        family=" ".join(sorted({w for w in keywords(table.path[-1]) if not w.isdigit()})),
        links=tuple(join.one for join in table.joins),
    )


def name_in(key: str) -> str:
    return key.partition(" ")[2]


class TableSource:
    """An entry's row never changes, so its id and its version's time stand for its content."""

    name = "tables"

    def __init__(self, state: sa.Engine, catalog: Snapshot) -> None:
        self._state, self._version = state, catalog.version

    def stamp(self) -> str:
        return f"{self._version} {self.made_at()}"

    def made_at(self) -> datetime | None:
        query = sa.select(_VERSION.created_at).filter_by(version=self._version)
        with self._state.connect() as connection:
            found: datetime | None = connection.scalar(query)
        return found

    def keys(self) -> Iterator[str]:
        live = sa.select(_ENTRY.id, _ENTRY.added_in, _ENTRY.name).where(
            _ENTRY.kind == "table", tables.in_version(tables.entries, self._version)
        )
        with self._state.connect() as connection:
            versions = connection.execute(sa.select(_VERSION.version, _VERSION.created_at))
            times = {version: f"{at.timestamp():.3f}" for version, at in versions}
            with connection.execute(live) as rows:
                for id_, added_in, name in rows:
                    yield f"{id_}@{times.get(added_in)} {name}"

    def items(self, keys: Sequence[str]) -> list[Item]:
        by_id = {int(key.partition("@")[0]): key for key in keys}
        with self._state.connect() as connection:
            rows = connection.execute(sa.select(_ENTRY.id, _ENTRY.body).where(_ENTRY.id.in_(by_id)))
            return [
                table_item(Table.model_validate_json(body))._replace(key=by_id[id_])
                for id_, body in rows
            ]
