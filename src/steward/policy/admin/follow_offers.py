"""Finds the grants that could follow a parent table, and makes the change."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlglot import exp

from steward.catalog.model import Table
from steward.catalog.routes import Route
from steward.catalog.snapshot import Snapshot
from steward.policy.admin.state import PolicyState
from steward.policy.conditions.template import BadCondition, is_marker, parse_condition
from steward.policy.file import Grant
from steward.policy.follows import NoRoute, as_via, lineage, reachable_from, route_of
from steward.policy.holdings import current
from steward.policy.patterns import is_pattern

# All that a subquery needs to walk along joins. With anything else, it means something more.
_JOINING = (
    *(exp.In, exp.Exists, exp.Subquery, exp.Paren, exp.Select, exp.From, exp.Join, exp.Where),
    *(exp.And, exp.EQ, exp.Table, exp.TableAlias, exp.Column, exp.Identifier, exp.Boolean),
)


@dataclass(frozen=True)
class Offer:
    role: str
    position: int  # among the role's grants, from 0
    table: str  # as the grant spells it
    parent: str
    route: tuple[str, ...]  # the condition of each join
    needs_via: bool  # the table has several routes to its parent, or has had
    is_open: bool  # the grant has no condition; otherwise its condition repeats the parent's

    @property
    def keys(self) -> dict[str, Any]:
        """Returns the keys that the grant would get."""
        via = {"via": list(self.route)} if self.needs_via else {}
        return {"follows": self.parent, **via}

    def in_words(self) -> str:
        keys = f"`follows: {self.parent}`"
        if self.needs_via:
            keys += f" and `via: [{', '.join(self.route)}]`"
        if self.is_open:
            return (
                f"roles.{self.role} sees only some rows of {self.parent}, but all rows of "
                f"{self.table}, which joins to it. Unless {self.table} is the same for everyone, "
                f"give its grant {keys}."
            )
        return (
            f"roles.{self.role}.grants.{self.position} repeats the condition of {self.parent} for "
            f"{self.table}. With {keys} in place of `rows`, the two stay in step."
        )


def follow_offers(state: PolicyState) -> list[Offer]:
    return list(_Finder(state).offers())


class _Finder:
    def __init__(self, state: PolicyState) -> None:
        self._state, self._catalog = state, state.catalog
        self._routes = cache(lambda table: reachable_from(table, state.catalog))
        self._lineage = cache(lambda role: sorted(lineage(role, state.policy.roles.get)))

    def offers(self) -> Iterator[Offer]:
        roles = self._state.policy.roles
        limited = {name for name, role in roles.items() if any(g.rows for g in role.grants)}
        for name, role in roles.items():
            if limited.isdisjoint(self._lineage(name)):
                continue
            for position, grant in enumerate(role.grants):
                if not grant.follows and current(grant.expires, self._state.now):
                    for written in grant.tables:
                        yield from self._for_table(name, position, grant, written)

    def _for_table(self, role: str, position: int, grant: Grant, written: str) -> Iterator[Offer]:
        """Yields an offer for each route to the nearest table that the grant could follow."""
        table = None if is_pattern(written) else self._catalog.table(written)
        if table is None:
            return
        for parent, routes in self._routes(table.name).items():  # nearest first
            parents = self._grants_on(role, parent)
            if parent == table.name or not parents or not all(g.rows or g.follows for g in parents):
                continue
            fitting = [
                route
                for route in routes
                if not any(g.follows for g in parents if self._leads_back(route))
                and (not grant.rows or _repeats(grant.rows, parents, route, self._catalog.dialect))
            ]
            needs_via = len(routes) > 1 or not self._is_first_route(table, parent)
            for route in fitting:
                via = tuple(as_via(route))
                yield Offer(role, position, written, parent, via, needs_via, not grant.rows)
            if fitting:
                return

    def _grants_on(self, role: str, table: str) -> list[Grant]:
        """Returns the current grants on the table, of the role and of those that it inherits."""
        indexed = map(self._state.resolver.definitions.role, self._lineage(role))
        grants = (r.entry.grants[at - 1] for r in indexed for _, at in r.grants.find(table))
        return [grant for grant in grants if current(grant.expires, self._state.now)]

    def _leads_back(self, route: Route) -> bool:
        """Whether the parent could be following the child, as over a one-to-one join."""
        return route[0].many in self._routes(route[-1].one)

    def _is_first_route(self, table: Table, parent: str) -> bool:
        try:
            route_of(Grant(tables=(table.name,), follows=parent), table, self._catalog)
        except NoRoute:
            return False
        return True


def _repeats(condition: str, parents: list[Grant], route: Route, dialect: str) -> bool:
    """Whether the condition is the parent's one condition, reached along the route, and no more."""
    if len(parents) != 1 or parents[0].follows or not parents[0].rows:
        return False
    try:
        tree, theirs = (_unqualified(text, dialect) for text in (condition, parents[0].rows))
    except BadCondition:
        return False
    if not isinstance(tree, exp.In | exp.Exists):
        return False
    for test in list(theirs.flatten()) if isinstance(theirs, exp.And) else [theirs]:
        twin = next((node for node in tree.walk() if node is not tree and node == test), None)
        if twin is None:
            return False
        twin.replace(exp.true())
    for one in [item for item in tree.find_all(exp.Literal) if isinstance(item.parent, exp.Select)]:
        one.replace(exp.true())  # as in EXISTS (SELECT 1 …)
    keys = {name.lower() for join in route for name in (*join.many_columns, *join.one_columns)}
    tables = sorted(join.one.rpartition(".")[2].lower() for join in route)
    return (
        all(isinstance(node, _JOINING) and not node.args.get("negate") for node in tree.walk())
        and {column.name for column in tree.find_all(exp.Column)} == keys
        and sorted(table.name.lower() for table in tree.find_all(exp.Table)) == tables
    )


def _unqualified(condition: str, dialect: str) -> exp.Expr:
    """Returns its tree with each column as a bare name in lower case, whatever its alias."""
    tree = parse_condition(condition, dialect).tree.unnest()
    return tree.transform(
        lambda node: (
            exp.column(node.name.lower(), quoted=True)
            if isinstance(node, exp.Column) and not is_marker(node)
            else node
        )
    )


def accept(offer: Offer, data: dict[Any, Any], catalog: Snapshot) -> None:
    """Changes a policy's parsed YAML. A grant on several tables is split, to leave the others."""
    key = next(key for key in data["roles"] if str(key) == offer.role)
    grants = list(data["roles"][key]["grants"])
    old = grants[offer.position]
    written = old["tables"] if isinstance(old["tables"], list) else [old["tables"]]
    others = [name for name in written if str(name) != offer.table]
    follower = {name: value for name, value in old.items() if name != "rows"} | offer.keys
    if others:
        parts = [_for_tables(old, others, catalog), _for_tables(follower, [offer.table], catalog)]
    else:
        parts = [follower]
    grants[offer.position : offer.position + 1] = parts
    data["roles"][key] = data["roles"][key] | {"grants": grants}  # an anchor may share the old one


def _for_tables(grant: dict[str, Any], names: list[Any], catalog: Snapshot) -> dict[str, Any]:
    """Returns the grant for some of its tables, without the columns that only the others have."""
    own = [catalog.table(str(name)) for name in names]
    every = [catalog.table(str(name)) for name in grant["tables"]]

    def is_others(column: str) -> bool:
        is_own = any(table is None or table.column(column) for table in own)
        return not is_own and any(table is None or table.column(column) for table in every)

    columns = {c: how for c, how in grant.get("columns", {}).items() if not is_others(str(c))}
    part = grant | {"tables": names, "columns": columns}
    return {name: value for name, value in part.items() if name != "columns" or value}
