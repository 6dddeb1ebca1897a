"""Scouts the tables that are new or have changed, for as long as the budget lasts."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from uuid import uuid4

from steward.catalog.resolve_tables import bare_table
from steward.knowledge_ingest.scout.names import plain_table_names
from steward.knowledge_ingest.scout.study import STUDY, study_table
from steward.knowledge_ingest.store import Fact, Mark, digest
from steward.knowledge_ingest.workbench import Listing, Workbench
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure
from steward.warehouse.schema import TableSchema

SAVED_EVERY_SECONDS = 2


@dataclass
class Survey:
    marks: dict[str, Mark]  # of the tables whose columns, as they are now, were checked for PII
    postponed: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)


def survey(
    bench: Workbench,
    listing: Listing,
    declared_keys: Callable[[], Mapping[str, Sequence[str]]],
    usage: Mapping[str, float],
    is_stale: Callable[[str, Mark], bool],
) -> Survey:
    before = bench.facts.marks("table")
    shapes = listing.shapes
    fitting = {n: m for n, m in before.items() if m.stamp.partition(" ")[0] == shapes.get(n)}
    found = Survey(fitting)
    # Those that nobody can query yet come first, the most used ahead; then the longest unread.
    due = sorted(listing.tables.keys() - fitting.keys(), key=lambda n: (-usage.get(n, 0), n))
    due += [name for name, mark in fitting.items() if is_stale(name, mark)]
    gone = before.keys() - listing.tables.keys()
    bench.facts.put(Fact("values", name, "", "{}") for name in gone)
    bench.facts.drop("table", gone)
    if due:
        _Scouts(bench, listing, declared_keys(), before, found).run(due)
    return found


class _Scouts:
    def __init__(
        self,
        bench: Workbench,
        listing: Listing,
        keys: Mapping[str, Sequence[str]],
        before: Mapping[str, Mark],
        found: Survey,
    ) -> None:
        self._bench = bench
        self._listing = listing
        self._keys = keys
        self._before = before
        self._found = found
        self._words = plain_table_names(list(listing.tables))

    def run(self, due: Sequence[str]) -> None:
        bench, found = self._bench, self._found
        unsaved: list[Fact] = []
        saved_at = time.monotonic()
        pool = ThreadPoolExecutor(bench.workers)
        try:
            results = pool.map(self._scout, (self._listing.tables[name] for name in due))
            for done, name in enumerate(due):
                bench.progress(f"Scouting {name}", done, len(due))
                facts, warnings = next(results)
                found.warnings += warnings
                if facts:
                    found.marks[name] = Mark(facts[0].stamp, digest(facts[0].body))
                    unsaved += facts
                elif warnings:
                    found.marks.pop(name, None)
                    bench.facts.put([Fact("values", name, "", "{}")])
                    bench.facts.drop("table", [name])
                else:
                    found.postponed.add(name)
                if time.monotonic() > saved_at + SAVED_EVERY_SECONDS:
                    bench.facts.put(unsaved)
                    unsaved, saved_at = [], time.monotonic()
        except BaseException:
            bench.cancel.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
            bench.facts.put(unsaved)

    def _scout(self, schema: TableSchema) -> tuple[list[Fact], list[str]]:
        bench, name = self._bench, schema.name
        rows = self._listing.state(name).rows
        if rows != 0 and time.monotonic() > bench.deadline:
            return [], []
        probe = bench.probe([schema], is_empty=rows == 0)
        if (rows or 0) > bench.settings.full_scan_rows:
            probe.partial.add(name)
        table = bare_table(schema, bench.catalogs.dialect)
        try:
            study, outline, values, warnings = study_table(
                probe,
                table,
                self._words[name],
                self._keys.get(name, ()),
                bench.pii,
                bench.sketch_key,
            )
        except (QueryFailed, Refused) as error:
            if isinstance(error, QueryFailed) and error.failure is Failure.UNAVAILABLE:
                raise
            return [], [f"{name} could not be checked for PII, so it is left out: {error}"]
        stamp = self._listing.stamp(name) or f"{self._listing.shapes[name]} ? {uuid4().hex}"
        facts = [Fact("table", name, stamp, STUDY.dump_json(study, exclude_defaults=True).decode())]
        facts.append(outline.as_fact("new_outline"))
        before = self._before.get(name)
        if not before or before.digest != digest(facts[0].body):
            facts.append(Fact("values", name, "", json.dumps(values)))
        return facts, warnings
