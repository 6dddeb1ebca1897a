"""Finds what is wrong in a policy. Each problem names its place and the nearest valid name."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.core.documents import MAX_PROBLEMS_SHOWN
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.access import Treatment
from steward.policy.casbin_rules import MAX_INHERITANCE
from steward.policy.conditions.names import resolve_condition
from steward.policy.conditions.template import BadCondition, parse_condition
from steward.policy.definitions import group_key, id_key
from steward.policy.file import Deny, Grant, Holder, PolicyFile, parse_policy
from steward.policy.follows import follows_problems
from steward.policy.patterns import compiled, is_pattern
from steward.policy.treatments import DATED_KINDS

RESERVED_PREFIXES = ("system:", "operator:")  # the audit log's names for those who are not users
READ_SINGLY = 2_000  # past this many tables, reading them all at once is quicker


def checked_policy(text: str, source: str, catalog: Snapshot) -> PolicyFile:
    policy = parse_policy(text, source)
    found = chain(
        _role_problems(policy), _holder_problems(policy), Tables(catalog).problems(policy)
    )
    if problems := list(islice(found, MAX_PROBLEMS_SHOWN)):
        raise ConfigError("\n".join(f"{source}: {problem}" for problem in problems))
    return policy


def holders(policy: PolicyFile) -> Iterator[tuple[str, Holder]]:
    """Each user, group and channel, with its place."""
    sections: dict[str, Mapping[str, Holder]]
    sections = {"users": policy.users, "groups": policy.groups, "channels": policy.channels}
    for section, entries in sections.items():
        yield from ((f"{section}.{name}", holder) for name, holder in entries.items())


def table_entries(policy: PolicyFile) -> Iterator[tuple[str, Grant | Deny]]:
    """Each grant and deny, with its place."""
    for name, role in policy.roles.items():
        for position, grant in enumerate(role.grants):
            yield f"roles.{name}.grants.{position}", grant
        for position, deny in enumerate(role.deny):
            yield f"roles.{name}.deny.{position}", deny


def _role_problems(policy: PolicyFile) -> Iterator[str]:
    parents = {name: role.inherits for name, role in policy.roles.items()}
    named = [(f"roles.{name}.inherits", p) for name, role in parents.items() for p in role]
    named += [(f"{place}.roles", m.role) for place, held in holders(policy) for m in held.roles]
    for place, name in named:
        if name not in policy.roles:
            yield f"{place}: unknown role '{name}'.{did_you_mean(name, policy.roles)}"
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(parents).static_order():
            depths[name] = max((depths[p] + 1 for p in parents.get(name, ())), default=0)
            if depths[name] == MAX_INHERITANCE + 1:
                yield (
                    f"roles.{name}.inherits: more than {MAX_INHERITANCE} levels of inheritance, "
                    "which Casbin would not follow. Inherit the distant roles directly."
                )
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield f"roles.{cycle[0]}.inherits: a cycle, {' -> '.join(cycle)}. Remove one of its links."


def _holder_problems(policy: PolicyFile) -> Iterator[str]:
    owners: dict[str, str] = {}
    for name, user in policy.users.items():
        for id_ in (name, *user.aliases):
            if id_key(id_).lower().startswith(RESERVED_PREFIXES):
                yield f"users.{name}: the id '{id_}' is reserved for Steward. Choose another."
            if (owner := owners.setdefault(id_key(id_), name)) != name:
                yield f"users.{name}: '{id_}' already names the user {owner}. Keep one."
    groups: dict[str, str] = {}
    for name in policy.groups:
        if (first := groups.setdefault(group_key(name), name)) != name:
            yield f"groups.{name}: the same group as {first}, letter case aside. Keep one."
    for place, holder in holders(policy):
        if "user" in holder.attributes:
            yield f"{place}.attributes.user: :user is always the person's id. Use another name."


@lru_cache(maxsize=1)  # the console checks one draft after another against the same catalog
def _pattern_matcher(catalog: Snapshot) -> Callable[[str], list[str]]:
    names = catalog.table_names()
    return lru_cache(1_000)(lambda pattern: list(filter(compiled(pattern).match, names)))


class Tables:
    """The catalog's side of a policy."""

    def __init__(self, catalog: Snapshot) -> None:
        self._catalog = catalog
        self._wanted = 0
        self.names = cache(self._names)
        self.matching = cache(self._matching)
        self._condition_problem = cache(self._check_condition)

    def of(self, entry: Grant | Deny) -> list[Table]:
        return list({t.name: t for name in entry.tables for t in self.matching(name)}.values())

    def problems(self, policy: PolicyFile) -> Iterator[str]:
        for place, entry in table_entries(policy):
            for name in entry.tables:
                if not self.names(name) and (problem := self._unknown_table(name)):
                    yield f"{place}.tables: {problem}"
            if entry.columns:
                yield from self._column_problems(place, entry)
            if isinstance(entry, Grant) and entry.rows:
                tables = [table.name for table in self.of(entry)] or [""]
                found = (self._condition_problem(entry.rows, table) for table in tables)
                yield from (
                    f"{place}.rows: {problem}" for problem in islice(filter(None, found), 1)
                )
        yield from follows_problems(policy.roles, self._catalog)
        for name in policy.not_pii:
            table_name, _, column = name.rpartition(".")
            table = self._catalog.table(table_name)
            if table is None or table.column(column) is None:
                tagged = (f"{t.name}.{c.name}" for t in self._all for c in t.columns if c.pii)
                yield f"not_pii: unknown table.column '{name}'.{did_you_mean(name, tagged)}"

    @cached_property
    def _all(self) -> list[Table]:
        return self._catalog.tables()

    @cached_property
    def _by_name(self) -> dict[str, Table]:
        return {table.name: table for table in self._all}

    @cached_property
    def _spelt(self) -> frozenset[str]:
        return frozenset(self._catalog.table_names())

    def _names(self, name: str) -> list[str]:
        if is_pattern(name):
            return _pattern_matcher(self._catalog)(name)
        if name in self._spelt:
            return [name]
        table = self._catalog.table(name)
        return [table.name] if table else []

    def _matching(self, name: str) -> list[Table]:
        self._wanted += len(self.names(name))
        return list(map(self._table, self.names(name)))

    def _table(self, name: str) -> Table:
        alone = self._catalog.table(name) if self._wanted <= READ_SINGLY else None
        return alone or self._by_name[name]

    def _unknown_table(self, name: str) -> str | None:
        """A pattern may wait for tables to come, unless it plainly meant ones that are here."""
        for table in self._all if "." in name else ():
            if any(compiled(name).match(".".join(table.path[n:])) for n in (0, -2)):
                return (
                    f"'{name}' matches no table, since the catalog leaves out the default schema. "
                    f"Did you mean '{table.name}'?"
                )
        if is_pattern(name):
            return None
        hint = did_you_mean(name, self._catalog.table_names())
        return f"unknown table '{name}'.{hint} If it is new, run `steward ingest` first."

    def _column_problems(self, place: str, entry: Grant | Deny) -> Iterator[str]:
        tables = self.of(entry)
        seen: dict[tuple[str, str], str] = {}
        for name in entry.columns if tables else ():
            found = [(table, column) for table in tables if (column := table.column(name))]
            if not found:
                hint = did_you_mean(name, {c.name for table in tables for c in table.columns})
                where = ", ".join(entry.tables[:MAX_PROBLEMS_SHOWN])
                yield f"{place}.columns: unknown column '{name}' in {where}.{hint}"
            for table, column in found if isinstance(entry, Grant) else ():
                if (first := seen.setdefault((table.name, column.name), name)) != name:
                    yield f"{place}.columns: '{first}' and '{name}' are one column. Keep one."
                year = isinstance(entry, Grant) and entry.columns[name] == Treatment.YEAR
                if year and column.kind not in (*DATED_KINDS, "text"):
                    yield (
                        f"{place}.columns.{name}: `year` needs a date or a timestamp, and "
                        f"{table.name}.{column.name} is {column.type}. Use redact or nullify."
                    )

    def _check_condition(self, text: str, table: str) -> str | None:
        try:
            template = parse_condition(text, self._catalog.dialect)
        except BadCondition as error:
            return str(error)
        try:
            if table:
                resolve_condition(template, self._table(table), self._catalog)
        except BadCondition as error:
            return f"on {table}: {error}"
        return None
