"""Counts that test a join, remembered for as long as its tables stay the same."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from steward.knowledge_ingest.scout.probe import Probe
from steward.knowledge_ingest.scout.profile import TableProfile
from steward.knowledge_ingest.store import Fact, Facts, digest

SAVED_EVERY = 100


class OutOfTime(Exception):
    pass


class Checks:
    def __init__(
        self,
        facts: Facts,
        stamps: Mapping[str, str],
        probe_for: Callable[[Sequence[str]], Probe],
        deadline: float,
    ) -> None:
        self._facts = facts
        self._stamps = stamps
        self._probe_for = probe_for
        self._deadline = deadline
        self._known = {fact.name: fact for fact in facts.each("check")}
        self._unused = set(self._known)
        self._unsaved: list[Fact] = []
        self.postponed = 0

    def combinations(self, table: TableProfile, columns: Sequence[str]) -> int:
        if not table.rows:
            return 0
        return int(self._ask([table], [columns], lambda p: p.combinations(table.table, columns)))

    def matches(
        self, many: TableProfile, left: Sequence[str], one: TableProfile, right: Sequence[str]
    ) -> tuple[int, int]:
        if not many.rows:
            return 0, 0
        values, found = self._ask(
            [many, one], [left, right], lambda p: p.matches(many.table, left, one.table, right)
        )
        return values, found

    def save(self) -> None:
        self._facts.put(self._unsaved)
        self._unsaved = []

    def forget_unused(self) -> None:
        self._facts.drop("check", self._unused)

    def _ask(
        self, tables: Sequence[TableProfile], columns: object, query: Callable[[Probe], Any]
    ) -> Any:
        names = [table.name for table in tables]
        name, stamp = digest(names, columns), digest([self._stamps[name] for name in names])
        self._unused.discard(name)
        known = self._known.get(name)
        if known and known.stamp == stamp:
            return json.loads(known.body)
        if time.monotonic() > self._deadline:
            self.postponed += 1
            if known:  # an older count is better than losing the join
                return json.loads(known.body)
            raise OutOfTime
        probe = self._probe_for(names)
        probe.partial = {table.name for table in tables if table.partial}
        answer = query(probe)
        self._known[name] = Fact("check", name, stamp, json.dumps(answer))
        self._unsaved.append(self._known[name])
        if len(self._unsaved) >= SAVED_EVERY:
            self.save()
        return answer
