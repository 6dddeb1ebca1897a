"""The catalog as a revision would leave it, for trying a change out before it is saved."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.entries import Conventions
from steward.catalog.model import Join, Table
from steward.catalog.revision import Revision
from steward.catalog.snapshot import PastJoins, Snapshot
from steward.catalog.terms import Fit, Term

_ENTRY, _TERM = tables.entries.c, tables.terms.c


class Unsaved(Snapshot):
    """Holds what differs in memory, and reads the rest from the version before, whose number
    it goes by. So nothing that is shared may be cached under that number.
    """

    def __init__(self, state: sa.Engine, revision: Revision, dialect: str) -> None:
        """The revision is finished, and may be rolled back afterwards."""
        connection, number = revision.connection, revision.version
        newest = sa.select(tables.versions.c.conventions).order_by(tables.versions.c.version.desc())
        conventions = Conventions.model_validate_json(connection.scalar(newest.limit(1)) or "{}")
        super().__init__(state, number - 1, conventions, dialect)
        entries = sa.select(_ENTRY.kind, _ENTRY.name, _ENTRY.body).order_by(_ENTRY.id)
        self._come = connection.execute(entries.filter_by(added_in=number)).all()
        self._gone = connection.execute(entries.filter_by(removed_in=number)).all()
        terms = sa.select(*(_TERM[field] for field in Term._fields))
        self.new_terms = _terms(connection.execute(terms.filter_by(added_in=number)))
        self._old_terms = _terms(connection.execute(terms.filter_by(removed_in=number)))
        self._changed_tables = {
            name: Table.model_validate_json(body)
            for kind, name, body in self._come
            if kind == "table"
        }

    def changed(self, kind: str) -> list[str]:
        """Returns the names of the entries of this kind that came, changed or went."""
        return sorted({row.name for row in (*self._come, *self._gone) if row.kind == kind})

    def lost(self) -> list[tuple[str, str]]:
        """Returns the kind and name of each entry that went."""
        come = {(row.kind, row.name) for row in self._come}
        return [(row.kind, row.name) for row in self._gone if (row.kind, row.name) not in come]

    @property
    def adds_words(self) -> bool:
        """Whether it gives anything a name, a synonym or a value's name that it did not have."""
        return not self.new_terms <= self._old_terms

    def amended(self, terms: list[Term], keys: Collection[str]) -> list[Term]:
        kept = [term for term in terms if term not in self._old_terms]
        return kept + [term for term in self.new_terms if term.key in keys]

    def tables(self) -> list[Table]:
        return [self._changed_tables.get(table.name, table) for table in super().tables()]

    @cached_property
    def as_of_joins(self) -> tuple[Join, ...]:
        before = self.earlier(self.version).as_of_joins
        kept = (join for join in before if join.many not in self._changed_tables)
        new = (join for table in self._changed_tables.values() for join in table.joins)
        return (*kept, *(join for join in new if join.valid))

    def _bodies(self, kind: str) -> list[str]:
        if kind == "table":
            return super()._bodies(kind)
        gone = {row.body for row in self._gone if row.kind == kind}
        kept = [body for body in super()._bodies(kind) if body not in gone]
        return kept + [row.body for row in self._come if row.kind == kind]

    def _read_table(self, name: str) -> Table | None:
        return self._changed_tables.get(name) or super()._read_table(name)

    def _read_tables(self, lookup: str) -> tuple[Table, ...]:
        return tuple(self._changed_tables.get(t.name, t) for t in super()._read_tables(lookup))

    def _read_past_joins(self, table: str) -> list[PastJoins]:
        forms, changed = super()._read_past_joins(table), self._changed_tables.get(table)
        if changed is None:
            return forms
        number = self.version + 1
        ended = [form._replace(removed_in=form.removed_in or number) for form in forms]
        return [*ended, PastJoins(number, None, changed.joins)]


def _terms(rows: Iterable[Any]) -> set[Term]:
    return {Term(key, kind, owner, name, Fit(fit)) for key, kind, owner, name, fit in rows}
