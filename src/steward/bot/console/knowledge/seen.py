"""The catalog for one viewer. What they may not see looks the same as what does not exist."""

from typing import NamedTuple

from fastapi import HTTPException

from steward.bot.console.visit import Visit
from steward.catalog.disclosure import Disclosure
from steward.catalog.downstream import built_from
from steward.catalog.model import Column, Metric, Table
from steward.catalog.view import CatalogView

MAX_UPSTREAM = 40


class Upstream(NamedTuple):
    name: str
    depth: int


class Seen:
    def __init__(self, visit: Visit) -> None:
        self._state = visit.project.state
        self.access = visit.project.policies.access(visit.person)
        self.catalog = self.access.catalog
        self.view = CatalogView(self.catalog, self.access, visit.project.search)
        self.told = Disclosure(self.catalog, self.view)

    def entry(self, kind: str, name: str) -> Table | Column | Metric:
        found: Table | Column | Metric | None
        if kind == "column":
            owner, _, last = name.rpartition(".")
            found = table.column(last) if (table := self.told.table(owner)) else None
        else:
            found = self.told.table(name) if kind == "table" else self.told.metric(name)
        if found is None:
            raise HTTPException(404, f"There is no {kind} '{name[:200]}' that you can see.")
        return found

    def whole(self, kind: str, name: str) -> Table | Column | Metric | None:
        """With its hidden prose: to compare with, never to show."""
        if kind != "column":
            return self.catalog.table(name) if kind == "table" else self.catalog.metric(name)
        owner, _, last = name.rpartition(".")
        return table.column(last) if (table := self.catalog.table(owner)) else None

    def upstream(self, name: str) -> list[Upstream]:
        """Depth first. A hidden table ends its branch."""
        found: dict[str, Upstream] = {}
        pending = [Upstream(name, 0)]
        while pending and len(found) <= MAX_UPSTREAM:
            step = pending.pop()
            if step.name not in found and (table := self.catalog.table(step.name)):
                found[step.name] = step
                sources = filter(self.access.sees_table, reversed(table.lineage))
                pending += [Upstream(source, step.depth + 1) for source in sources]
        return list(found.values())[1:]

    def downstream(self, name: str) -> list[str]:
        return list(filter(self.access.sees_table, built_from(self._state, name)))
