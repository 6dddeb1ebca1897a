"""Which entries a question's words name, in a catalog where a word can name thousands.

Such a word is looked for only in the tables that the rest of the question points to.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.crowds import CROWD, without_crowds
from steward.catalog.search.engine import FEW
from steward.catalog.search.finder import TableFinder
from steward.catalog.snapshot import Snapshot
from steward.catalog.terms import Fit, Term, table_terms
from steward.catalog.values import Held
from steward.catalog.words import HAN, name_key

if TYPE_CHECKING:
    from steward.catalog.view import CatalogView

MAX_ROWS = 300  # up to so many are all checked
TABLES_SEARCHED = 12
RIVALS = 3  # kept from elsewhere, so that a word with many meanings never seems to have one

_TERM = tables.terms.c
_TERMS = sa.select(_TERM.key, _TERM.kind, _TERM.owner, _TERM.name, _TERM.fit).where(
    _TERM.key.in_(sa.bindparam("keys", expanding=True)),
    tables.in_version(tables.terms, sa.bindparam("version")),
)
_ANY = _TERMS.limit(sa.bindparam("limit"))
_OF_KINDS = _TERMS.where(_TERM.kind.in_(sa.bindparam("kinds", expanding=True)))
_TABLES = _TERMS.where(_TERM.kind == "table").limit(sa.bindparam("limit"))


class Vocabulary:
    """What it returns is not yet checked against the subject's access."""

    def __init__(
        self, state: sa.Engine, catalog: Snapshot, view: "CatalogView", finder: TableFinder
    ) -> None:
        self._state, self._catalog, self._view, self._finder = state, catalog, view, finder
        self._scope = view.visibility.scope
        self._named: set[Term] = set()
        self._searched: dict[str, list[str]] = {}

    def terms(self, keys: Collection[str]) -> list[Term]:
        found, crowds = without_crowds(lambda k, n: self._read(_ANY, k, limit=n), keys, MAX_ROWS)
        if crowds:
            found += self._read(_OF_KINDS, crowds, kinds=["metric", "dimension", "value"])
            named, alike = without_crowds(
                lambda k, n: self._read(_TABLES, k, limit=n), crowds, CROWD
            )
            found += named
        found = self._catalog.amended(found, keys)
        inside = [t for t in found if t.kind != "column" or t.owner in self._scope]
        meanings = Counter(term.key for term in inside)
        self._named.update(t for t in inside if t.kind != "column" or meanings[t.key] == 1)
        if crowds:
            rivals = []
            for crowd in (*crowds.values(), *alike.values()):
                some = (term for term in crowd if (term.owner or term.name) in self._scope)
                rivals += sorted(some, key=lambda term: term.fit)[:RIVALS]
            focus = self._focus(keys, [term.name for term in rivals if term.kind == "table"])
            near = filter(None, map(self._catalog.table, focus))
            found += (term for table in near for term in table_terms(table) if term.key in crowds)
            found += rivals
        return sorted(set(found))

    def values(self, keys: Collection[str]) -> list[Held]:
        found, crowds = self._catalog.values.find_rare(keys, MAX_ROWS)
        if crowds:
            found += self._catalog.values.find_in(self._focus(keys), crowds)
            for crowd in crowds.values():
                found += islice((hit for hit in crowd if hit[1].table in self._scope), RIVALS)
        return list(dict.fromkeys(found))

    def near(self, more: Iterable[str] = ()) -> list[str]:
        """The visible tables that what has been named so far can reach."""
        homes = {*more, *self._view.in_thread, *self._homes(self._named)}
        seen = filter(self._view.visibility.sees_table, homes)
        return sorted({table for home in seen for table in self._view.reachable(home)})

    def is_guess(self, table: str) -> bool:
        """Whether a search put it forward, so that tables which were not read may fit as well."""
        return bool(self._searched) and table not in self.near()

    def _focus(self, keys: Collection[str], more: Iterable[str] = ()) -> list[str]:
        if not self._view.may_see_more_than(FEW):
            return self._view.table_names(FEW)
        short = (key for key in sorted(keys) if key.count(" ") <= bool(re.match(f"[{HAN}]", key)))
        words = " ".join(name_key([key.replace(" ", "")]) for key in short)
        if words not in self._searched:
            self._searched[words] = self._finder.needed(words, TABLES_SEARCHED, by_meaning=False)
        return self.near([*self._searched[words], *more])

    def _homes(self, terms: Iterable[Term]) -> Iterator[str]:
        for term in terms:
            if term.kind == "metric":
                yield from self._view.tables_of(term.name)
            elif term.kind == "table":
                yield from [term.name] if term.fit is Fit.WHOLE else []
            elif term.kind == "column":
                yield from [term.owner] if self._view.column(term.owner, term.name) else []
            elif dimension := self._view.dimension(term.owner or term.name):
                yield from (read.table for read in dimension.reads)

    def _read(self, query: sa.Executable, keys: Collection[str], **more: Any) -> list[Term]:
        given = {"keys": list(keys), "version": self._catalog.version, **more}
        with self._state.connect() as connection:
            rows = connection.execute(query, given)
            return [Term(key, kind, owner, name, Fit(fit)) for key, kind, owner, name, fit in rows]
