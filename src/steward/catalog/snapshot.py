"""One version of the catalog, read entry by entry so that a large one is never loaded whole."""

from collections.abc import Collection, Iterable
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.entries import Conventions
from steward.catalog.model import (
    ColumnRef,
    Cookbook,
    Definition,
    Dimension,
    Entity,
    Event,
    Experiment,
    Join,
    Metric,
    SavedQuery,
    Skipped,
    Table,
)
from steward.catalog.terms import Fit, Term, whole_keys
from steward.catalog.values import ValueIndex
from steward.catalog.versions import implied_joins
from steward.catalog.words import identifier_key

Named = Metric | Definition
CACHED_TABLES = 5_000

_ENTRY, _TERM = tables.entries.c, tables.terms.c


def lookup_name(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _in_version(table: sa.Table) -> sa.ColumnElement[bool]:
    return tables.in_version(table, sa.bindparam("version"))


_OF_KIND = _in_version(tables.entries) & (_ENTRY.kind == sa.bindparam("kind"))
_BODIES = sa.select(_ENTRY.body).where(_OF_KIND).order_by(_ENTRY.id)
_WITH_AS_OF_JOINS = _BODIES.where(_ENTRY.body.contains('"valid":['))
_BODIES_CALLED = sa.select(_ENTRY.body).where(_OF_KIND, _ENTRY.lookup == sa.bindparam("lookup"))
_BODY_NAMED = _BODIES_CALLED.where(_ENTRY.name == sa.bindparam("name"))
_NAMES = sa.select(_ENTRY.name).where(_OF_KIND).order_by(_ENTRY.name)
_TERMS = sa.select(_TERM.key, _TERM.kind, _TERM.owner, _TERM.name, _TERM.fit).where(
    _in_version(tables.terms), _TERM.key.in_(sa.bindparam("keys", expanding=True))
)
_TABLES_CALLED = sa.select(_ENTRY.lookup, _ENTRY.name).where(
    _OF_KIND, _ENTRY.lookup.in_(sa.bindparam("lookups", expanding=True))
)
_HOLDERS = (
    sa.select(_TERM.owner, _TERM.name)
    .where(_in_version(tables.terms), _TERM.key == sa.bindparam("key"), _TERM.kind == "column")
    .where(_TERM.fit == Fit.WHOLE.value)
    .limit(sa.bindparam("limit"))
)


class PastJoins(NamedTuple):
    """A table's joins in the versions from `added_in` up to, and not including, `removed_in`."""

    added_in: int
    removed_in: int | None
    joins: tuple[Join, ...]

    def was_in(self, version: int) -> bool:
        return self.added_in <= version and (self.removed_in is None or version < self.removed_in)


class Snapshot:
    """Knows nothing of access. What reaches a person or a model comes through `CatalogView`."""

    def __init__(
        self, state: sa.Engine, version: int, conventions: Conventions, dialect: str
    ) -> None:
        self._state = state
        self.version = version
        self.conventions = conventions
        self.dialect = dialect
        self.values = ValueIndex(state)
        self.columns_called = lru_cache(CACHED_TABLES)(self._read_columns)
        self.past_joins = lru_cache(CACHED_TABLES)(self._read_past_joins)
        self._called = lru_cache(CACHED_TABLES)(self._read_tables)
        self._named = lru_cache(CACHED_TABLES)(self._read_table)

    def table(self, name: str) -> Table | None:
        """By its exact name, else whatever the letter case."""
        if exact := self._named(name):  # without reading its namesakes in other schemas
            return exact
        alike = [t for t in self._called(lookup_name(name)) if t.name.lower() == name.lower()]
        return alike[0] if len(alike) == 1 else None

    def tables_called(self, last_name: str) -> tuple[Table, ...]:
        """In any schema, whatever the letter case."""
        candidates = self._called(lookup_name(last_name))
        return tuple(t for t in candidates if t.path[-1].lower() == last_name.lower())

    def upstream(self, name: str) -> set[str]:
        """Every table that it is built from, however indirectly."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            table = self.table(waiting.pop())
            waiting += (further := set(table.lineage if table else ()) - found)
            found |= further
        return found

    def names_among(self, words: Collection[str]) -> list[tuple[str, str]]:
        """Each of the lower-case words that is a table's last name, with that table's name."""
        return self._rows(_TABLES_CALLED, kind="table", lookups=list(words))

    def _read_columns(self, name: str, limit: int) -> list[ColumnRef]:
        rows = self._rows(_HOLDERS, key=identifier_key(name), limit=limit)
        return [ColumnRef(*row) for row in rows if row.name.lower() == name.lower()]

    def table_names(self) -> tuple[str, ...]:
        return self._table_names

    def tables(self) -> list[Table]:
        """All of them: for an admin's commands, not for a question."""
        return [Table.model_validate_json(body) for body in self._bodies("table")]

    def metric(self, name: str) -> Metric | None:
        return self._metrics.get(name.lower())

    def metrics(self) -> Iterable[Metric]:
        return self._metrics.values()

    @cached_property
    def metric_keys(self) -> frozenset[str]:
        """The keys of the terms that name a metric in full."""
        return frozenset(key for metric in self.metrics() for key in whole_keys(metric))

    def dimension(self, name: str) -> Dimension | None:
        return self._dimensions.get(name.lower())

    def dimensions(self) -> Iterable[Dimension]:
        return self._dimensions.values()

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(Entity.model_validate_json(body) for body in self._bodies("entity"))

    @cached_property
    def experiments(self) -> tuple[Experiment, ...]:
        return tuple(Experiment.model_validate_json(body) for body in self._bodies("experiment"))

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(Event.model_validate_json(body) for body in self._bodies("event"))

    @cached_property
    def glossary(self) -> tuple[Definition, ...]:
        return tuple(Definition.model_validate_json(body) for body in self._bodies("definition"))

    @cached_property
    def cookbooks(self) -> tuple[Cookbook, ...]:
        return tuple(Cookbook.model_validate_json(body) for body in self._bodies("cookbook"))

    @cached_property
    def queries(self) -> tuple[SavedQuery, ...]:
        return tuple(SavedQuery.model_validate_json(body) for body in self._bodies("savedquery"))

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(Skipped.model_validate_json(body) for body in self._bodies("skipped"))

    def past(self, entry: Named) -> list[tuple[int, datetime, Named]]:
        """Each form that it has had up to this version, with the version that brought it."""
        when = tables.versions.c
        query = (
            sa.select(when.version, when.created_at, _ENTRY.body)
            .join_from(tables.entries, tables.versions, when.version == _ENTRY.added_in)
            .where(_ENTRY.kind == type(entry).__name__.lower(), _ENTRY.name == entry.name)
            .where(
                _ENTRY.lookup == lookup_name(entry.name), when.version <= sa.bindparam("version")
            )
        )
        rows = self._rows(query.order_by(when.version))
        return [(number, at, entry.model_validate_json(body)) for number, at, body in rows]

    def earlier(self, version: int) -> "Snapshot":
        """The tables as they were in that version, with today's conventions."""
        return Snapshot(self._state, version, self.conventions, self.dialect)

    @cached_property
    def table_changes(self) -> list[tuple[int, str]]:
        """Each version after which a table came, changed or went, with that table; newest first."""
        found: set[tuple[int, str]] = set()
        for end in (_ENTRY.added_in, _ENTRY.removed_in):
            query = sa.select(end, _ENTRY.name).where(_ENTRY.kind == "table")
            rows = self._rows(query.where(end > 1, end <= sa.bindparam("version")))
            found.update((version - 1, name) for version, name in rows)
        return sorted(found, reverse=True)

    def _read_past_joins(self, table: str) -> list[PastJoins]:
        """Returns the joins of each form that the table has had up to this version."""
        query = (
            sa.select(_ENTRY.added_in, _ENTRY.removed_in, _ENTRY.body)
            .where(_ENTRY.kind == "table", _ENTRY.lookup == lookup_name(table))
            .where(_ENTRY.name == table, _ENTRY.added_in <= sa.bindparam("version"))
        )
        return [
            PastJoins(added_in, removed_in, Table.model_validate_json(body).joins)
            for added_in, removed_in, body in self._rows(query)
        ]

    def terms(self, keys: Collection[str]) -> list[Term]:
        rows = self._rows(_TERMS, keys=list(keys))
        found = [Term(key, kind, owner, name, Fit(fit)) for key, kind, owner, name, fit in rows]
        return sorted(self.amended(found, keys))

    def amended(self, terms: list[Term], keys: Collection[str]) -> list[Term]:
        """Returns the stored terms of these keys, as a change that is not saved leaves them."""
        return terms

    @cached_property
    def as_of_joins(self) -> tuple[Join, ...]:
        bodies = self._rows(_WITH_AS_OF_JOINS, kind="table")
        found = (Table.model_validate_json(body) for (body,) in bodies)
        return tuple(join for table in found for join in table.joins if join.valid)

    @cached_property
    def implied_joins(self) -> dict[str, tuple[Join, ...]]:
        return implied_joins(self.as_of_joins, self.table)

    @cached_property
    def _table_names(self) -> tuple[str, ...]:
        return tuple(name for (name,) in self._rows(_NAMES, kind="table"))

    @cached_property
    def _metrics(self) -> dict[str, Metric]:
        found = (Metric.model_validate_json(body) for body in self._bodies("metric"))
        return {metric.name.lower(): metric for metric in found}

    @cached_property
    def _dimensions(self) -> dict[str, Dimension]:
        found = (Dimension.model_validate_json(body) for body in self._bodies("dimension"))
        return {dimension.name.lower(): dimension for dimension in found}

    def _bodies(self, kind: str) -> list[str]:
        return [body for (body,) in self._rows(_BODIES, kind=kind)]

    def _read_table(self, name: str) -> Table | None:
        rows = self._rows(_BODY_NAMED, kind="table", lookup=lookup_name(name), name=name)
        return Table.model_validate_json(rows[0].body) if rows else None

    def _read_tables(self, lookup: str) -> tuple[Table, ...]:
        rows = self._rows(_BODIES_CALLED, kind="table", lookup=lookup)
        return tuple(Table.model_validate_json(body) for (body,) in rows)

    def _rows(self, query: sa.Executable, **parameters: Any) -> list[Any]:
        with self._state.connect() as connection:
            return list(connection.execute(query, {"version": self.version, **parameters}))
