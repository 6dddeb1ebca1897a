"""Tells the policy of new tables and columns that resemble earlier ones."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from steward.catalog.inherit import Tags
from steward.catalog.model import ColumnRef
from steward.catalog.resolve_tables import bare_table
from steward.catalog.revision import past_tags
from steward.knowledge_ingest.assemble import stored_sql
from steward.knowledge_ingest.outlines import OUTLINE, Outline, catalog_outline
from steward.knowledge_ingest.resemblance import find_stand_ins
from steward.knowledge_ingest.scout.sketches import MIN_OVERLAP
from steward.knowledge_ingest.sql.found import Flow
from steward.knowledge_ingest.store import FactKind
from steward.knowledge_ingest.workbench import Listing, Workbench
from steward.policy.file import PolicyFile
from steward.policy.request import QueryFailed, Refused
from steward.policy.resolver import utc_now
from steward.policy.stand_ins.holds import with_first_holds
from steward.policy.stand_ins.model import Origin, Place, StandIn
from steward.policy.validation import table_entries

MAX_COMPARISONS = 200  # queries in one ingest; columns that are left over count as matching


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
        with bench.catalogs.state.connect() as connection:
            tags = past_tags(connection)
        before, after = _with_tags(published, tags), _with_tags(scouted, tags)
        found = find_stand_ins(before, after, going, _ColumnChecks(bench, listing))
        bench.policies.add_stand_ins(list(found))
    yield
    revised = [outline.after(published.get(name)) for name, outline in scouted.items()]
    revised += [replace(published[name], is_gone=True) for name in going]
    bench.facts.put(outline.as_fact("outline") for outline in revised)
    bench.facts.drop("new_outline", scouted)


class _ColumnChecks:
    """Answers from the warehouse, the SQL that was read and the policy."""

    def __init__(self, bench: Workbench, listing: Listing) -> None:
        self._bench, self._listing = bench, listing
        self._queries_left = MAX_COMPARISONS

    def sources_of(self, column: ColumnRef) -> set[ColumnRef]:
        found: set[ColumnRef] = set()
        waiting = [column]
        while waiting:
            further = self._direct_sources.get(str(waiting.pop()).lower(), set()) - found
            found |= further
            waiting += further
        return found

    def may_be_drawn_from(self, column: Place, origin: Origin) -> bool:
        assert column.column and origin.column
        # A query scans the origin, so it is run only if some role's access depends on it.
        if self._listing.state(column.table).rows == 0 or not self.would_be_held(column, origin):
            return False
        source = self._listing.tables.get(origin.table)
        if source is None or origin.column.name not in {each.name for each in source.columns}:
            return True  # it has gone in this ingest
        if not self._queries_left:
            return True
        self._queries_left -= 1
        schemas = [self._listing.tables[column.table], source]
        table, other = (bare_table(each, self._bench.catalogs.dialect) for each in schemas)
        probe = self._bench.probe(schemas)
        try:
            share = probe.share_found_in(table, column.column.name, other, origin.column.name)
        except (QueryFailed, Refused):
            return True
        return share >= MIN_OVERLAP

    def is_in_a_rule(self, column_name: str) -> bool:
        entries = (entry for policy in self._policies for _, entry in table_entries(policy))
        return any(column_name in map(str.lower, entry.columns) for entry in entries)

    def would_be_held(self, column: Place, origin: Origin) -> bool:
        supposed = StandIn(table=column.table, column=column.column, origins=(origin,))
        if with_first_holds(supposed, self._policies, utc_now()).holds:
            return True
        held = self._bench.policies.resolve(lambda now: now.definitions.stand_ins)
        keys = {each.key for each in held.get(origin.key[0], ())}
        is_extract = origin.evidence == "values"
        return origin.key in keys or (is_extract and (origin.key[0], "") in keys)

    @cached_property
    def _policies(self) -> list[PolicyFile]:
        return self._bench.policies.recent_policies()

    @cached_property
    def _direct_sources(self) -> dict[str, set[ColumnRef]]:
        """By table.column in lower case, as views and ingested SQL say."""
        sources: dict[str, set[ColumnRef]] = defaultdict(set)
        for findings in stored_sql(self._bench.facts).values():
            for table, derivation in findings.derivations.items():
                for name, origin in derivation.columns.items():
                    shown = (
                        s.rpartition(".") for s, flow in origin.sources.items() if flow != Flow.USED
                    )
                    sources[f"{table}.{name}".lower()] |= {ColumnRef(t, c) for t, _, c in shown}
        return sources


def _read(bench: Workbench, kind: FactKind) -> dict[str, Outline]:
    return {fact.name: OUTLINE.validate_json(fact.body) for fact in bench.facts.each(kind)}


def _with_tags(outlines: dict[str, Outline], tags: Tags) -> dict[str, Outline]:
    """Adds the tags that people and lineage gave to those that scouting found."""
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
