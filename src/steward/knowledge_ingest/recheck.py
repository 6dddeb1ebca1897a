"""Tests again what the catalog rests on, for the tables that an ingest found changed.

Faults are stored before a new file goes live, and cleared only after it has. So at every moment
they cover both the old data and the new.
"""

from collections.abc import Iterator, Mapping

from steward.catalog.drift.model import Premise, Verdict, Watched
from steward.catalog.drift.premises import about, defined_tables, of_join
from steward.catalog.drift.readings import Readings
from steward.catalog.drift.store import DriftStore
from steward.catalog.drift.watch import Watch
from steward.catalog.levels import is_snapshot
from steward.catalog.model import Column, Table
from steward.catalog.snapshot import Snapshot
from steward.knowledge_ingest.scout.study import STUDY, Study
from steward.knowledge_ingest.store import Mark, digest
from steward.knowledge_ingest.workbench import Workbench
from steward.policy.premise_runs import running_as
from steward.policy.request import Request, SystemSubject

# New tables that are measured for later comparison, beside those that definitions read.
MAX_FIRST_READINGS = 20
LEAST_ROWS = 5  # in fewer, a copy of every row can be chance
_TYPES = {"integer": "number", "decimal": "number", "boolean": "flag"}
_TYPES |= dict.fromkeys(("date", "timestamp", "instant"), "date")


class Recheck:
    """Make it before the ingest publishes anything."""

    def __init__(self, bench: Workbench, version: int, rows: Mapping[str, int | None]) -> None:
        """`version` and `rows` are the last ingest's, for tables that are not watched yet."""
        self._bench, self._store = bench, DriftStore(bench.catalogs.state)
        self._version, self._rows = version, rows
        self._verdicts: list[Verdict] = []
        self._dropped: list[Verdict] = []
        self._watched: dict[str, Watched | None] = {}

    def run(self, marks: Mapping[str, Mark]) -> None:
        """Stores the faults of the scouted data. `marks` are those of the catalog's tables."""
        catalog, known = self._bench.catalogs.current(), self._store.stamps()
        changed = [name for name, mark in marks.items() if known.get(name) != digest(mark.stamp)]
        if not changed and catalog.version == self._version:
            return
        watch = Watch(self._store, catalog)
        tables = {table.name: table for table in catalog.tables()} if changed else {}
        before = {name: self._before(name, known) for name in changed if name in tables}
        for name, old in before.items():
            watch.watched[name] = self._now(watch, tables[name], marks[name], old)
        seen_before = {name for name, old in before.items() if old}
        if seen_before and self._version:
            self._add_lost_joins(watch, catalog.earlier(self._version), seen_before)
        due = self._due(watch, tables, seen_before, before.keys() - seen_before)
        request = Request(SystemSubject("ingest"), cancel=self._bench.cancel)
        readings = Readings(catalog, running_as(self._bench.gateway, request))
        for done, premise in enumerate(due):
            self._bench.progress("Checking what definitions rest on", done, len(due))
            self._verdicts.append(watch.test(premise, readings))
        self._keep(watch, before.keys() | self._watched.keys())
        self._watched |= dict.fromkeys(known.keys() - set(catalog.table_names()))

    def settle(self) -> None:
        """Clears the faults that are mended. Call it once the scouted data is live."""
        self._store.save(self._verdicts, self._watched, self._dropped)

    def _before(self, name: str, known: Mapping[str, str]) -> Watched | None:
        if name in known:
            return self._store.watched(name)
        if name in self._rows and self._version:
            return Watched(stamp="", version=self._version, rows=self._rows[name])
        return None

    def _now(self, watch: Watch, table: Table, mark: Mark, old: Watched | None) -> Watched:
        fact = self._bench.facts.one("table", table.name)
        assert fact, "a table is in the catalog only once it is scouted"
        study = STUDY.validate_json(fact.body)
        comparable = (c for c in study.columns if c.kind != "other" and not study.partial)
        unique = [(c.name,) for c in comparable if c.counts.distinct == c.counts.filled]
        past = list(old.past) if old else []
        if old and (was := watch.catalog.earlier(old.version).table(table.name)):
            past += self._lost(watch.catalog, was, old, table, study)
        return Watched(
            stamp=digest(mark.stamp),
            version=watch.catalog.version,
            rows=None if study.partial else study.rows,
            unique=tuple(dict.fromkeys(filter(None, (study.key, *unique)))),
            past=tuple(dict.fromkeys(past)),
        )

    def _lost(
        self, catalog: Snapshot, was: Table, old: Watched, table: Table, study: Study
    ) -> Iterator[Premise]:
        """Yields what the catalog said of the table's own rows, and no longer says."""
        for column in was.columns if old.rows else ():
            if (now := table.column(column.name)) and (lost := _lost_type(was, column, now)):
                yield lost
        if not old.rows or self._store.is_declared(was.name, "key", old.version):
            return
        if set(was.key) != set(table.key) and _was_meant(was, study):
            tables = (*catalog.earlier(old.version).tables(), *catalog.tables())
            is_needed = is_snapshot(was) or any(j.one == was.name for t in tables for j in t.joins)
            yield _past(about(was, "key", was.key, () if is_needed else [str(old.rows)]))
        elif not table.key or set(was.key) != set(table.key):
            is_grown = old.rows >= LEAST_ROWS and study.rows >= 2 * old.rows
            names = [column.name for column in table.columns if column.kind != "other"]
            # Rows that repeat by their nature hold few different values.
            is_varied = any(2 * c.counts.distinct > old.rows for c in study.columns)
            if is_grown and is_varied:
                yield _past(about(was, "copies", names, [str(old.rows)]))

    def _add_lost_joins(self, watch: Watch, earlier: Snapshot, changed: set[str]) -> None:
        """Remembers the scout's joins that the new data no longer bears out."""
        for was in earlier.tables():
            joins = [j for j in was.joins if j.many in changed or j.one in changed]
            table = watch.catalog.table(was.name) if joins else None
            lost = [
                _past(premise)
                for join in joins
                if table and not (join.curated or join.backwards or join in table.joins)
                for premise in of_join(watch.catalog, join)
            ]
            if lost and (watched := watch.table(was.name)):
                past = tuple(dict.fromkeys((*watched.past, *lost)))
                self._watched[was.name] = watched.model_copy(update={"past": past})
                watch.watched[was.name] = self._watched[was.name]

    def _due(
        self, watch: Watch, tables: Mapping[str, Table], changed: set[str], new: set[str]
    ) -> list[Premise]:
        """Returns the premises of changed tables, and of definitions that are not tested yet."""

        def size(name: str) -> tuple[int, str]:
            watched = watch.table(name)
            return -((watched and watched.rows) or 0), name

        homes = {*changed, *sorted(new, key=size)[:MAX_FIRST_READINGS], *self._watched}
        homes |= defined_tables(watch.catalog)
        for table in tables.values():
            if table.broken_joins or any(j.curated or j.one in changed for j in table.joins):
                homes.add(table.name)
        due = [premise for name in sorted(homes) for premise in watch.premises(name)]
        for fault in self._store.verdicts("broken"):
            if watch.stands(fault.premise):
                due.append(fault.premise)
            elif not changed.isdisjoint(fault.premise.tables):
                self._dropped.append(fault)
        return [
            premise
            for premise in dict.fromkeys(due)
            if not (old := self._store.verdict(premise.id)) or old.stamp != watch.stamp(premise)
        ]

    def _keep(self, watch: Watch, names: set[str]) -> None:
        """Stores the faults, and keeps the rest for `settle`."""
        mended = {v.premise for v in self._verdicts if v.state == "holds" and not v.premise.where}
        # A guessed key with a few repeats stays, to tell when rows are loaded twice.
        mended -= {
            v.premise for v in self._verdicts if v.premise.is_guessed_key and v.was and v.was.bad
        }
        between: dict[str, Watched | None] = {}
        for name in names:
            watched, stored = (
                watch.table(name),
                self._store.watched(name) if self._version else None,
            )
            assert watched
            due = [p for p in watch.premises(name) if p.is_past] if watched.past else []
            past = tuple(premise for premise in due if premise not in mended)
            self._watched[name] = watched.model_copy(update={"past": past})
            if stored or due:
                unsure = {"stamp": "", "unique": (), "past": watched.past}
                between[name] = (stored or watched).model_copy(update=unsure)
        # Questions know a value's new letter case only once the index has it, after the swap.
        waiting = (v.model_copy(update={"state": "broken"}) for v in self._verdicts if v.is_respelt)
        self._store.save([*waiting, *(v for v in self._verdicts if v.state == "broken")], between)


def _past(premise: Premise) -> Premise:
    return premise.model_copy(update={"is_past": True})


def _lost_type(table: Table, was: Column, now: Column) -> Premise | None:
    if was.stored_as and not now.stored_as and _TYPES.get(now.kind) != "date":
        lost = about(table, "undated", [now.name])
    elif was.kind in _TYPES and now.kind == "text" and was.role != "key":
        lost = about(table, "type", [now.name], [_TYPES[was.kind]])
    else:
        return None
    return lost.model_copy(update={"is_past": True, "dated_rows": table.time == was.name})


def _was_meant(table: Table, study: Study) -> bool:
    """Whether the key that the scout gave was more than unique by chance, as a name can be."""
    columns = [column for column in study.columns if column.name in table.key]
    is_named = any(column.is_id or column.is_code for column in columns)
    return bool(table.key) and (is_named or is_snapshot(table) or study.rows >= 100)
