"""Finds tables by their owners and pitfalls.

These stay out of the index that picks a question's tables: a pitfall says what a table is not.
"""

from itertools import islice
from typing import NamedTuple

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.disclosure import Disclosure
from steward.catalog.model import Table
from steward.catalog.search.engine import Search
from steward.catalog.search.items import Item
from steward.catalog.search.text import keywords
from steward.catalog.snapshot import Snapshot
from steward.catalog.view import CatalogView

MAX_REMARKED_TABLES = 200
_ENTRY = tables.entries.c


class Remark(NamedTuple):
    table: Table  # with only what the searcher may be told
    is_owner: bool  # else it is a pitfall of the table, or of one of its columns
    text: str
    coverage: float


def remarks_on(search: Search, catalog: Snapshot, view: CatalogView, text: str) -> list[Remark]:
    """Returns the closest remark of each table, best first, of those that the searcher is told."""
    told = map(Disclosure(catalog, view).table, _candidates(search, catalog, view, text))
    remarks = [
        Remark(table, place == 0, remark, 0)
        for table in filter(None, told)
        for place, remark in enumerate(
            (table.owner, *table.pitfalls, *(p for c in table.columns for p in c.pitfalls))
        )
        if remark
    ]
    items = [Item(str(at), each.table.name, "", each.text) for at, each in enumerate(remarks)]
    best: dict[str, Remark] = {}
    for hit in (hit for hit in search.rank(text, items) if hit.coverage):
        best.setdefault(hit.item.group, remarks[int(hit.item.key)]._replace(coverage=hit.coverage))
    return list(best.values())


def _candidates(search: Search, catalog: Snapshot, view: CatalogView, text: str) -> list[str]:
    """Returns the tables that have a remark. Of many, those whose entry holds one of the words."""
    remarked = sa.select(_ENTRY.name).where(
        _ENTRY.kind == "table",
        tables.in_version(tables.entries, catalog.version),
        _ENTRY.body.contains('"owner":') | _ENTRY.body.contains('"pitfalls":'),
    )
    # A stem's last letter may not be the word's, as in "category" and "categories".
    stems = {word[:-1] if len(word) > 4 else word for word in keywords(text)}
    holds = sa.or_(sa.false(), *(_ENTRY.body.icontains(stem, autoescape=True) for stem in stems))
    for query in (remarked, remarked.where(holds)):
        with search.state.connect() as connection:
            names = connection.scalars(query.order_by(_ENTRY.name)).all()
        seen = (name for name in names if name in view.visibility.scope)
        if len(found := list(islice(seen, MAX_REMARKED_TABLES + 1))) <= MAX_REMARKED_TABLES:
            break
    return found[:MAX_REMARKED_TABLES]
