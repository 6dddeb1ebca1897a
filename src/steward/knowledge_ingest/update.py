"""Brings the catalog up to date with the warehouse and with the SQL that was read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256

from pydantic import BaseModel

from steward.catalog.merge import Rank, catalog_files, rank_of
from steward.catalog.model import ColumnRef
from steward.catalog.snapshot import Snapshot
from steward.knowledge_ingest.assemble import assemble, stored_sql
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.generated import file_digest, index_values, publish, with_known
from steward.knowledge_ingest.listing import read_copied_views, read_history, read_listing
from steward.knowledge_ingest.recheck import Recheck
from steward.knowledge_ingest.scout.probe import PARTIAL_ROWS
from steward.knowledge_ingest.scout.survey import Survey, survey
from steward.knowledge_ingest.stand_ins import has_new_outlines, holding_stand_ins
from steward.knowledge_ingest.store import Fact, Mark, digest
from steward.knowledge_ingest.workbench import Listing, Workbench

SHARE_FOR_TABLES = 0.75  # of the budget; the rest is for joins
MAX_JOIN_WARNINGS = 10


class Report(BaseModel):
    """The catalog as an ingest left it."""

    inputs: str = ""  # a digest of what it was made from; empty if work was left over
    sql: str = ""  # a digest of the SQL among that
    version: int = 0
    shapes: dict[str, str] = {}
    contents: dict[str, str] = {}
    rows: dict[str, int | None] = {}  # None for a table that was only sampled
    joins: int = 0
    pii: dict[str, str] = {}


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    altered: list[str] = field(default_factory=list)  # their columns or comments
    refreshed: list[str] = field(default_factory=list)  # only their rows
    tagged: list[str] = field(default_factory=list)  # columns that are now PII
    postponed: int = 0  # tables and joins that the budget did not reach


class Update:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        last = bench.facts.one("run", "report")
        self._before = Report.model_validate_json(last.body) if last else Report()
        self.report = self._before.model_copy()
        self.warnings: list[str] = []
        self._postponed = 0
        self._unjoined: dict[ColumnRef, str] = {}
        self._scouted: tuple[Listing, Survey] | None = None
        self._recheck = Recheck(bench, self._before.version, self._before.rows)

    def scout(self, declared: Declared, *, everything: bool = False) -> None:
        bench = self._bench
        listing = read_listing(bench, self.warnings)
        read_copied_views(bench, listing, declared.copies, self.warnings)
        read_history(bench, listing, self.warnings)
        known = cache(lambda: with_known(declared, listing.tables.values(), bench.folder))
        usage: dict[str, float] = defaultdict(float)
        for found in stored_sql(bench.facts).values():
            for name, use in found.uses.items():
                usage[name] += use.runs * use.trust

        def is_stale(name: str, mark: Mark) -> bool:
            return everything or name in declared.keys or mark.stamp != listing.stamp(name)

        if everything:
            bench.facts.drop("check", bench.facts.marks("check"))
        bench.start_clock(SHARE_FOR_TABLES)
        tables = survey(bench, listing, lambda: known().keys, usage, is_stale)
        self.warnings += tables.warnings
        bench.start_clock(1 - SHARE_FOR_TABLES)
        # Values can move between columns and leave every count as it was.
        has_changed = has_new_outlines(bench, listing) or self._inputs(tables) != self.report.inputs
        if declared.references or everything or has_changed:
            self._publish(listing, tables, known())
        self._scouted = listing, tables

    def add_sql(self) -> None:
        """Publishes what other sources have said since."""
        bench = self._bench
        if self._sql_state() != self.report.sql:
            if self._scouted is None:
                self.scout(Declared())
            else:
                listing, tables = self._scouted
                known = with_known(Declared(), listing.tables.values(), bench.folder)
                self._publish(listing, tables, known)

    def recheck(self) -> None:
        """Stores the faults of what was scouted. Call it before that data goes live."""
        bench = self._bench
        if self._scouted:
            self.warnings += bench.catalogs.sync(bench.folder)
            marks = self._scouted[1].marks
            self._recheck.run({name: marks[name] for name in self.report.rows if name in marks})

    def finish(self) -> Changes:
        if self.report.rows:
            self._settle_values()
        self._recheck.settle()
        self.warnings += self._join_warnings()
        before, now = self._before, self.report
        kept = [name for name in now.shapes if name in before.shapes]
        altered = [name for name in kept if before.shapes[name] != now.shapes[name]]
        return Changes(
            added=sorted(now.shapes.keys() - before.shapes.keys()),
            removed=sorted(before.shapes.keys() - now.shapes.keys()),
            altered=altered,
            refreshed=sorted(
                {n for n in kept if before.contents[n] != now.contents[n]} - {*altered}
            ),
            tagged=[column for column in now.pii if column not in before.pii],
            postponed=self._postponed + (len(self._scouted[1].postponed) if self._scouted else 0),
        )

    def _publish(self, listing: Listing, found: Survey, declared: Declared) -> None:
        bench = self._bench
        made = assemble(bench, listing, found, declared)
        rows, self._postponed, self._unjoined = made.rows, made.postponed, made.unjoined
        # A table that was not checked for PII stays out of the catalog, and so out of reach.
        with holding_stand_ins(bench, listing, rows):
            warnings = publish(bench, made.file, (listing.tables[name] for name in rows))
        self.warnings += [*_sampled_notes(rows), *made.warnings, *warnings]
        self.report = Report(
            inputs="" if made.postponed else self._inputs(found),
            sql=self._sql_state(),
            shapes={name: listing.shapes[name] for name in rows},
            contents={
                name: digest(listing.state(name).stamp or found.marks[name].digest) for name in rows
            },
            rows=rows,
            joins=made.joins,
        )

    def _join_warnings(self) -> list[str]:
        """Less those for which a person or another source has given a join."""
        catalog = self._bench.catalogs.current()
        settled = set(_joined(catalog)) if self._unjoined else set()
        warnings = [
            f"{column} {problem}, so it has no join. If it needs one, add it under `joins` in a "
            "catalog file."
            for column, problem in self._unjoined.items()
            if column not in settled and catalog.table(column.table)
        ]
        if (more := len(warnings) - MAX_JOIN_WARNINGS) > 0:
            warnings[MAX_JOIN_WARNINGS:] = [
                f"{more:,} more column(s) have no join for such reasons."
            ]
        return warnings

    def _settle_values(self) -> None:
        bench, report = self._bench, self.report
        catalog = bench.catalogs.current()
        if report.version != catalog.version:
            tagged = [(t.name, c) for t in catalog.tables() for c in t.columns if c.pii]
            report.pii = {f"{table}.{c.name}": ", ".join(c.pii) for table, c in tagged}
            report.version = catalog.version
            for table, column in tagged:
                is_new = f"{table}.{column.name}" not in self._before.pii
                if is_new and catalog.values.covers(ColumnRef(table, column.name)):
                    catalog.values.replace(table, column.name, ())
        if self._scouted:
            index_values(bench, report.pii)
        if report != self._before:
            bench.facts.put([Fact("run", "report", "", report.model_dump_json())])

    def _inputs(self, found: Survey) -> str:
        # A table with no stamp gets a new one at each look, so only what was seen counts.
        tables = [(n, m.stamp.partition(" ? ")[0], m.digest) for n, m in found.marks.items()]
        return digest(sorted(tables), self._sql_state(), file_digest(self._bench.folder))

    def _sql_state(self) -> str:
        marks = (
            *self._bench.facts.marks("sql").items(),
            *self._bench.facts.marks("summary").items(),
        )
        state = sorted((name, mark.digest) for name, mark in marks)
        # The descriptions in another tool's project may name joins too.
        files = (f for f in catalog_files(self._bench.folder) if rank_of(f.name) is Rank.IMPORTED)
        state += [(file.name, sha256(file.read_bytes()).hexdigest()) for file in files]
        return digest(state) if state else ""


def _joined(catalog: Snapshot) -> Iterator[ColumnRef]:
    """Both sides of each join, the columns that they are built from, and built tables' keys."""
    for table in catalog.tables():
        if table.lineage and len(table.key) == 1:  # it fits the tables that it came from
            yield ColumnRef(table.name, table.key[0])
        for join in table.joins:
            yield from (ColumnRef(join.one, name) for name in join.one_columns)
            for column in filter(None, map(table.column, join.many_columns)):
                yield from (ColumnRef(table.name, column.name), *column.lineage)


def _sampled_notes(rows: Mapping[str, int | None]) -> list[str]:
    return [
        f"{name} is too large to scan, so only its first {PARTIAL_ROWS:,} rows were read. Give its "
        "key and the joins to it in a catalog file, or raise warehouse.timeout_seconds and "
        "ingest.full_scan_rows."
        for name, count in rows.items()
        if count is None
    ]
