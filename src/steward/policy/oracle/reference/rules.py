"""Which grants a person has on a table, read straight from the policy, without Casbin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from steward.policy.oracle.reference.conditions import fill
from steward.policy.oracle.reference.tables import Column, Table

Entry = Mapping[str, Any]
Seat = tuple[Sequence[str], Mapping[str, Any]]  # roles, and the attributes that they take

_DEFAULT_MASKS = {"email": "domain", "phone": "last4", "card": "last4", "iban": "last4"}


@dataclass(frozen=True)
class Grant:
    condition: str  # SQL
    treatments: tuple[str, ...]  # by the column's position


class Person:
    def __init__(self, policy: Entry, seats: Sequence[Seat], now: datetime) -> None:
        self._policy = policy
        self._denies: list[Entry] = []
        self._grants: list[tuple[Entry, Mapping[str, Any]]] = []
        for names, attributes in seats:
            for role, is_metrics_only in self._with_parents(names, False):
                self._denies += role["deny"]
                self._grants += [
                    (grant, attributes)
                    for grant in role["grants"]
                    if not is_metrics_only and (grant["expires"] is None or now < grant["expires"])
                ]

    def grants_on(self, table: Table) -> list[Grant]:
        denies = [deny for deny in self._denies if _covers(deny, table)]
        if any(not deny["columns"] for deny in denies):
            return []
        denied = {column.lower() for deny in denies for column in deny["columns"]}
        return [
            Grant(
                (fill(grant["rows"], attributes) or "FALSE") if grant["rows"] else "TRUE",
                tuple(
                    "hidden" if c.name.lower() in denied else self._treatment(grant, table, c)
                    for c in table.columns
                ),
            )
            for grant, attributes in self._grants
            if _covers(grant, table)
        ]

    def _with_parents(self, names: Sequence[str], limited: bool) -> Iterator[tuple[Entry, bool]]:
        for name in names:
            role = self._policy["roles"][name]
            yield role, limited or role["metrics_only"]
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
        masks = {_DEFAULT_MASKS.get(tag, "redact") for tag in column.pii}
        return masks.pop() if len(masks) == 1 else "redact"


def _covers(entry: Entry, table: Table) -> bool:
    patterns = (pattern.lower().replace("[", "[[]") for pattern in entry["tables"])
    return any(fnmatchcase(table.name.lower(), pattern) for pattern in patterns)
