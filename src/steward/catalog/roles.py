"""Reads the roles in a column's name, as in `owner.full_name` or `owner.departments.name`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from steward.catalog.model import Join, Table
from steward.catalog.routes import Route, routes_from
from steward.core.errors import ConfigError


class Roles:
    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables

    def join(self, role: str, start: Table | None, place: str) -> Join | None:
        """Returns the join of that role nearest to `start`, or without one, the catalog's only."""
        found = self._nearest(role.lower(), start) if start else self._by_role[role.lower()]
        if len(found) > 1:
            ways = " or ".join(f"{join.many}.{join.role}" for join in found)
            raise ConfigError(f"{place}: several joins have the role '{role}'. Write {ways}.")
        return found[0] if found else None

    def reachable(self, start: str) -> dict[str, list[Route]]:
        return routes_from(start, lambda name: self._tables[name].joins)

    def _nearest(self, role: str, start: Table) -> Sequence[Join]:
        by_distance = defaultdict(list)
        for name, routes in self.reachable(start.name).items():
            for join in self._tables[name].joins:
                if (join.role or "").lower() == role:
                    by_distance[len(routes[0])].append(join)
        return by_distance[min(by_distance, default=0)]

    @cached_property
    def _by_role(self) -> dict[str, list[Join]]:
        found = defaultdict(list)
        for join in (join for table in self._tables.values() for join in table.joins):
            if join.role:
                found[join.role.lower()].append(join)
        return found
