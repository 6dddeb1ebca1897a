"""Tells the policy of new tables and columns that resemble earlier ones."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from steward.catalog.model import ColumnRef
from steward.catalog.revision import past_tags
from steward.knowledge_ingest.outlines import OUTLINE, Outline, catalog_outline
from steward.knowledge_ingest.resemblance import find_stand_ins
from steward.knowledge_ingest.store import FactKind
from steward.knowledge_ingest.workbench import Listing, Workbench


def has_new_outlines(bench: Workbench, listing: Listing) -> bool:
    """Whether some table's columns or values differ from those published. Drops the others."""
    listed = {name.lower() for name in listing.tables}
    waiting, settled = _read(bench, "new_outline"), []
    for name, outline in waiting.items():
        fact = bench.facts.one("outline", name)
        published = OUTLINE.validate_json(fact.body) if fact else None
        is_same = published and not published.is_gone and published.present == outline.columns
        if is_same or name not in listed:
            settled.append(name)
    bench.facts.drop("new_outline", settled)
    return len(settled) < len(waiting)


@contextmanager
def holding_stand_ins(bench: Workbench, listing: Listing, names: Collection[str]) -> Iterator[None]:
    """Wraps the publishing of these tables.

    Stand-ins are held before it, so that none is ever in reach. The outlines are updated after
    it, so that an ingest that dies half-way finds the same stand-ins again.
    """
    publishing = {name.lower() for name in names}
    scouted = {
        name: outline for name, outline in _read(bench, "new_outline").items() if name in publishing
    }
    published = _read(bench, "outline")
    catalog = bench.catalogs.current()
    unsketched = [name for name in catalog.table_names() if name.lower() not in published]
    for table in filter(None, map(catalog.table, unsketched)):
        published[table.name.lower()] = catalog_outline(table)
    listed = {name.lower() for name in listing.tables}
    going = {name for name, table in published.items() if not table.is_gone and name not in listed}
    if published and scouted:
        tagged = (_with_past_tags(bench, published), _with_past_tags(bench, scouted))
        bench.policies.add_stand_ins(list(find_stand_ins(*tagged, going)))
    yield
    revised = [outline.after(published.get(name)) for name, outline in scouted.items()]
    revised += [replace(published[name], is_gone=True) for name in going]
    bench.facts.put(outline.as_fact("outline") for outline in revised)
    bench.facts.drop("new_outline", scouted)


def _read(bench: Workbench, kind: FactKind) -> dict[str, Outline]:
    return {fact.name: OUTLINE.validate_json(fact.body) for fact in bench.facts.each(kind)}


def _with_past_tags(bench: Workbench, outlines: dict[str, Outline]) -> dict[str, Outline]:
    """Adds the tags that people and lineage gave to those that scouting found."""
    with bench.catalogs.state.connect() as connection:
        tags = past_tags(connection)
    return {
        name: replace(
            table,
            columns={
                key: column.with_tags(tags.get(ColumnRef(name, key), ()))
                for key, column in table.columns.items()
            },
        )
        for name, table in outlines.items()
    }
