"""The premises of one version of the catalog, with the verdicts on them."""

from collections.abc import Iterable, Iterator

from steward.catalog.drift.judging import judge
from steward.catalog.drift.model import Premise, Reading, Verdict, Watched
from steward.catalog.drift.premises import about, may_hide_order, premises_of
from steward.catalog.drift.readings import Readings, Run
from steward.catalog.drift.store import DriftStore
from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot

# The others are found only by comparing with an earlier ingest.
TESTED_AT_FIRST_USE = ("key", "one", "matches", "stored_as", "text", "value", "copies", "unfit")


class Untestable(Exception):
    """A `Run` raises it if the warehouse would not run a test."""

    def __init__(self, *, is_about_data: bool) -> None:
        self.is_about_data = is_about_data  # such as values that cannot be compared


class Watch:
    """It remembers what it has read, so make one for each answer or command."""

    def __init__(self, store: DriftStore, catalog: Snapshot) -> None:
        self.store, self.catalog = store, catalog
        self.watched: dict[str, Watched | None] = {}  # an ingest puts in the new ones
        self._premises: dict[str, list[Premise]] = {}

    def table(self, name: str) -> Watched | None:
        if name not in self.watched:
            self.watched[name] = self.store.watched(name)
        return self.watched[name]

    def premises(self, name: str) -> list[Premise]:
        """Returns none for a table that no ingest has seen."""
        if name not in self._premises:
            table, watched = self.catalog.table(name), self.table(name)
            self._premises[name] = (
                [*premises_of(self.catalog, table), *self._still_due(table, watched.past)]
                if table and watched
                else []
            )
        return self._premises[name]

    def faults(self, state: str = "broken") -> list[Verdict]:
        """Returns those that some definition still rests on. It reads them anew each time."""
        return [each for each in self.store.verdicts(state) if self.stands(each.premise)]

    def stands(self, premise: Premise) -> bool:
        if premise.kind != "text":
            return premise in self.premises(premise.table)
        table = self.catalog.table(premise.table)
        column = table.column(premise.columns[0]) if table else None
        if not (table and column and may_hide_order(column)):
            return False
        return premise == about(table, "text", premise.columns)

    def guards_unique(self, name: str, columns: Iterable[str]) -> bool:
        """Whether the catalog takes these columns to be unique, and a repeat would be a fault."""
        table, watched = self.catalog.table(name), self.table(name)
        if not (table and watched and watched.rows is not None):
            return False
        joins = (join for each in self.catalog.tables() for join in each.joins if join.one == name)
        keys = [table.key, *((*join.one_columns, *(join.valid or ())[:1]) for join in joins)]
        return set(columns) in map(set, keys)

    def test_new(self, premises: Iterable[Premise], run: Run) -> list[Verdict]:
        """Tests those that have no verdict on today's data, and returns the broken among them."""
        readings, found = Readings(self.catalog, run), []
        for premise in dict.fromkeys(premises):
            if not all(map(self.table, premise.tables)) or self._is_proved(premise):
                continue
            old = self.store.verdict(premise.id)
            # Only an ingest clears a fault, since only it knows which data is live.
            if not (old and (old.state == "broken" or old.stamp == self.stamp(premise) != "")):
                found.append(self.test(premise, readings))
        self.store.save(verdict for verdict in found if verdict.stamp)
        return [verdict for verdict in found if verdict.state == "broken"]

    def test(self, premise: Premise, readings: Readings) -> Verdict:
        old = self.store.verdict(premise.id)
        was = old.was if old else None
        if was is None and premise.is_past:
            before = self.store.verdict(premise.model_copy(update={"is_past": False}).id)
            was = before.was if before else None
        try:
            verdict = self._judged(premise, readings, was, bool(old and old.state == "broken"))
        except Untestable as error:
            is_broken = error.is_about_data and premise.kind == "matches"
            if old and old.state == "broken":
                verdict = old
            else:
                verdict = Verdict(
                    premise=premise, state="broken" if is_broken else "unchecked", was=was
                )
        return verdict.model_copy(update={"stamp": self.stamp(premise)})

    def stamp(self, premise: Premise) -> str:
        """Returns the stamp of the data that it is about; nothing while that is being replaced."""
        stamps = [watched.stamp if (watched := self.table(name)) else "" for name in premise.tables]
        return " ".join(stamps) if all(stamps) else ""

    def accept(self, fault: Verdict) -> None:
        """Takes the data as it is now to be meant."""
        premise, watched = fault.premise, self.store.watched(fault.premise.table)
        table = self.catalog.table(premise.table)
        if premise.is_past and not premise.is_guessed_key and watched and table:
            past = tuple(p for p in watched.past if premise not in self._still_due(table, [p]))
            kept = watched.model_copy(update={"past": past})
            self.store.save(watched={premise.table: kept}, dropped=[fault])
        else:
            was = fault.now.model_copy(update={"is_meant": True})
            self.store.save([Verdict(premise=premise, state="holds", was=was, stamp=fault.stamp)])

    def _judged(
        self, premise: Premise, readings: Readings, was: Reading | None, is_open: bool
    ) -> Verdict:
        if self._is_proved(premise):
            return Verdict(premise=premise, state="holds")
        is_scanned = premise.kind not in ("type", "undated", "unfit")
        names = premise.tables if premise.kind == "matches" else [premise.home]
        if is_scanned and any(
            not (each := self.table(name)) or each.rows is None for name in names
        ):
            raise Untestable(is_about_data=False)
        return judge(self.catalog, readings, premise, was, is_open=is_open)

    def _is_proved(self, premise: Premise) -> bool:
        watched = self.table(premise.home) if premise.kind in ("key", "one") else None
        return any(
            set(premise.home_columns) >= set(key) for key in (watched.unique if watched else ())
        )

    def _still_due(self, table: Table, past: Iterable[Premise]) -> Iterator[Premise]:
        """Yields those that no newer definition has replaced, under today's mandatory filter."""
        for premise in past:
            home = self.catalog.table(premise.home)
            held = ((self.catalog.table(each.table), each.column) for each in premise.reads)
            if not (home and all(holder and holder.column(name) for holder, name in held)):
                continue
            if not self._is_replaced(table, premise):
                yield premise.model_copy(update={"where": about(home, premise.kind, ()).where})

    def _is_replaced(self, table: Table, premise: Premise) -> bool:
        if premise.one:
            joins = (join for join in table.joins if join.one == premise.one)
            same = (premise.columns, premise.one_columns, premise.texts or None)
            return any(j.curated or (j.many_columns, j.one_columns, j.valid) == same for j in joins)
        if premise.kind in ("type", "undated"):
            column = table.column(premise.columns[0])
            is_typed = premise.kind == "type" and column and column.kind != "text"
            return bool(is_typed or (column and column.stored_as))
        return self.store.is_declared(table.name, "key", self.catalog.version)
