"""Which grants a person has on a table, read straight from the policy, without Casbin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from steward.policy.oracle.reference.conditions import fill
from steward.policy.oracle.reference.joins import Join, route_to_follow
from steward.policy.oracle.reference.tables import Column, Table

Entry = Mapping[str, Any]
Seat = tuple[Sequence[str], Mapping[str, Any]]  # roles, and the attributes that they take

_DEFAULT_MASKS = {"email": "domain", "phone": "last4", "card": "last4", "iban": "last4"}


@dataclass(frozen=True)
class Grant:
    condition: str  # SQL
    treatments: tuple[str, ...]  # by the column's position
    named: frozenset[str] = frozenset()  # the columns that it names, in lower case
    route: tuple[Join, ...] = ()  # to the table that it follows, if any
    parents: tuple["Grant", ...] = ()  # on that table; a row's parent must be admitted by one


class Withheld(NamedTuple):
    """A stand-in that one role is kept from, in lower case. A whole table's column is empty."""

    role: str
    table: str
    column: str
    how: str  # deny, all_grants or unless_named


class _Held(NamedTuple):
    grant: Entry
    role: str
    seat: int
    attributes: Mapping[str, Any]


class Person:
    """`joins` has the joins of each version of the catalog, oldest first."""

    def __init__(
        self,
        policy: Entry,
        seats: Sequence[Seat],
        now: datetime,
        joins: Sequence[Sequence[Join]] = (),
        withheld: Sequence[Withheld] = (),
    ) -> None:
        self._policy = policy
        self._joins = joins
        self._withheld = withheld
        self._denies: list[Entry] = []
        self._grants: list[_Held] = []
        for seat, (names, attributes) in enumerate(seats):
            for name, is_metrics_only in self._with_parents(names, False):
                role = policy["roles"][name]
                self._denies += role["deny"]
                self._denies += [
                    {"tables": [each.table], "columns": [each.column] if each.column else []}
                    for each in withheld
                    if (each.role, each.how) == (name, "deny")
                ]
                self._grants += [
                    _Held(grant, name, seat, attributes)
                    for grant in role["grants"]
                    if not is_metrics_only and (grant["expires"] is None or now < grant["expires"])
                ]

    def grants_on(self, table: Table) -> list[Grant]:
        denies = [deny for deny in self._denies if _covers(deny, table.name)]
        denied = {column.lower() for deny in denies for column in deny["columns"]}
        return [
            replace(
                self._row_rule(held, table.name, ()),
                treatments=tuple(
                    "hidden"
                    if c.name.lower() in denied or self._is_withheld(held, table.name, c.name)
                    else self._treatment(held.grant, table, c)
                    for c in table.columns
                ),
                named=frozenset(name.lower() for name in held.grant["columns"]),
            )
            for held in self._held_on(table.name)
        ]

    def _held_on(self, table: str) -> list[_Held]:
        if any(_covers(deny, table) and not deny["columns"] for deny in self._denies):
            return []
        covering = (held for held in self._grants if _covers(held.grant, table))
        return [held for held in covering if not self._is_withheld(held, table, "")]

    def _is_withheld(self, held: _Held, table: str, column: str) -> bool:
        names = held.grant["columns" if column else "tables"]
        is_named = (column or table).lower() in map(str.lower, names)
        return any(
            each[:3] == (held.role, table.lower(), column.lower())
            and not (each.how == "unless_named" and is_named)
            for each in self._withheld
        )

    def _row_rule(self, held: _Held, table: str, children: tuple[str, ...]) -> Grant:
        """Returns which rows a grant admits, without its treatments."""
        grant = held.grant
        condition = (fill(grant["rows"], held.attributes) or "FALSE") if grant["rows"] else "TRUE"
        if not grant["follows"]:
            return Grant(condition, ())
        route = route_to_follow(table, grant["follows"], grant["via"], self._joins)
        if not route or route[-1].one in children:
            return Grant("FALSE", ())
        roles = {name for name, _ in self._with_parents([held.role], False)}
        parents = tuple(
            self._row_rule(other, route[-1].one, (*children, table))
            for other in self._held_on(route[-1].one)
            if other.seat == held.seat and other.role in roles
        )
        return Grant(condition, (), route=route, parents=parents)

    def _with_parents(self, names: Sequence[str], limited: bool) -> Iterator[tuple[str, bool]]:
        for name in names:
            role = self._policy["roles"][name]
            yield name, limited or role["metrics_only"]
            yield from self._with_parents(role["inherits"], limited or role["metrics_only"])

    def _treatment(self, grant: Entry, table: Table, column: Column) -> str:
        named = {name.lower(): str(how) for name, how in grant["columns"].items()}
        if column.name.lower() in named:
            return named[column.name.lower()]
        exempt = f"{table.name}.{column.name}".lower() in map(str.lower, self._policy["not_pii"])
        if exempt or grant["pii"] == "clear" or not column.pii:
            return "clear"
        if set(column.pii) == {"birth_date"}:
            return "year" if column.type.lower().startswith(("date", "timestamp")) else "redact"
        if column.scan_before_tag == "all":
            return "redact"
        masks = {_DEFAULT_MASKS.get(tag, "redact") for tag in column.pii}
        return masks.pop() if len(masks) == 1 else "redact"


def _covers(entry: Entry, table: str) -> bool:
    patterns = (pattern.lower().replace("[", "[[]") for pattern in entry["tables"])
    return any(fnmatchcase(table.lower(), pattern) for pattern in patterns)
