"""Finds what is wrong in a policy. Each problem names its place and the nearest valid name."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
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
from steward.policy.stale import Problem
from steward.policy.treatments import YEAR_KINDS

RESERVED_PREFIXES = ("system:", "operator:")  # the audit log's names for those who are not users
READ_SINGLY = 2_000  # past this many tables, reading them all at once is quicker

EntryPath = tuple[str, str, str, int]  # such as roles, its name, grants, 0


def checked_policy(
    text: str, source: str, catalog: Snapshot, accepted: Callable[[], PolicyFile] = PolicyFile
) -> PolicyFile:
    """Parses the text, and raises for any problem that is new.

    A problem is not new if it comes from a change to the catalog, or if the policy that
    `accepted` returns has it too.
    """
    policy = parse_policy(text, source)
    known = cache(lambda: {each.cause for each in Tables(catalog).problems(accepted())})
    misfits = (
        each.text
        for each in Tables(catalog).problems(policy)
        if each.cause not in known() and not each.is_stale(catalog)
    )
    found = chain(_role_problems(policy), _holder_problems(policy), misfits)
    if problems := list(islice(found, MAX_PROBLEMS_SHOWN)):
        raise ConfigError("\n".join(f"{source}: {problem}" for problem in problems))
    return policy


def stale_problems(policy: PolicyFile, catalog: Snapshot) -> list[Problem]:
    """What no longer fits the catalog, in a policy that has passed its check."""
    return list(Tables(catalog).problems(policy))


def holders(policy: PolicyFile) -> Iterator[tuple[str, Holder]]:
    """Each user, group and channel, with its place."""
    sections: dict[str, Mapping[str, Holder]]
    sections = {"users": policy.users, "groups": policy.groups, "channels": policy.channels}
    for section, entries in sections.items():
        yield from ((f"{section}.{name}", holder) for name, holder in entries.items())


def table_entries(policy: PolicyFile) -> Iterator[tuple[str, Grant | Deny]]:
    """Each grant and deny, with its place."""
    return ((".".join(map(str, path)), entry) for path, entry in _entry_paths(policy))


def _entry_paths(policy: PolicyFile) -> Iterator[tuple[EntryPath, Grant | Deny]]:
    for name, role in policy.roles.items():
        for position, grant in enumerate(role.grants):
            yield ("roles", name, "grants", position), grant
        for position, deny in enumerate(role.deny):
            yield ("roles", name, "deny", position), deny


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

    def fits(self, condition: str, table: str) -> bool:
        return self._condition_problem(condition, table) is None

    def problems(self, policy: PolicyFile) -> Iterator[Problem]:
        for path, entry in _entry_paths(policy):
            place = ".".join(map(str, path))
            for name in entry.tables:
                if not self.names(name) and (problem := self._unknown_table(name)):
                    text = f"{place}.tables: {problem}"
                    yield Problem(text, [name], _has_table, (*path, "tables", name))
            if entry.columns:
                yield from self._column_problems(path, entry)
            if isinstance(entry, Grant) and entry.rows:
                yield from self._condition_problems(place, entry, entry.rows)
        yield from follows_problems(policy.roles, self._catalog)
        for name in policy.not_pii:
            if not _has_column(name, self._catalog):
                tagged = (f"{t.name}.{c.name}" for t in self._all for c in t.columns if c.pii)
                text = f"not_pii: unknown table.column '{name}'.{did_you_mean(name, tagged)}"
                was_valid = partial(_has_column, name)
                yield Problem(text, [name.rpartition(".")[0]], was_valid, ("not_pii", name))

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

    def _column_problems(self, path: EntryPath, entry: Grant | Deny) -> Iterator[Problem]:
        tables, place = self.of(entry), ".".join(map(str, path))
        seen: dict[tuple[str, str], str] = {}
        for name in entry.columns if tables else ():
            found = [(table, column) for table in tables if (column := table.column(name))]
            if not found:
                hint = did_you_mean(name, {c.name for table in tables for c in table.columns})
                where = ", ".join(entry.tables[:MAX_PROBLEMS_SHOWN])
                text = f"{place}.columns: unknown column '{name}' in {where}.{hint}"
                was_valid = partial(_had_column, name, None)
                yield Problem(text, entry.tables, was_valid, (*path, "columns", name))
            for table, column in found if isinstance(entry, Grant) else ():
                if (first := seen.setdefault((table.name, column.name), name)) != name:
                    yield Problem(
                        f"{place}.columns: '{first}' and '{name}' are one column. Keep one."
                    )
                year = isinstance(entry, Grant) and entry.columns[name] == Treatment.YEAR
                if year and column.kind not in YEAR_KINDS:
                    text = (
                        f"{place}.columns.{name}: `year` needs a date or a timestamp, and "
                        f"{table.name}.{column.name} is {column.type}. Use redact or nullify."
                    )
                    yield Problem(text, [table.name], partial(_year_was_valid, name, entry))

    def _condition_problems(self, place: str, grant: Grant, condition: str) -> Iterator[Problem]:
        for table in [table.name for table in self.of(grant)] or [""]:
            if problem := self._condition_problem(condition, table):
                was_valid = partial(_condition_was_valid, grant, condition, table)
                yield Problem(f"{place}.rows: {problem}", ["*"], was_valid)
                return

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


def _has_table(catalog: Snapshot, table: str) -> bool:
    return catalog.table(table) is not None


def _has_column(name: str, catalog: Snapshot, _: str = "") -> bool:
    """`name` is table.column."""
    table, _, column = name.rpartition(".")
    return _had_column(column, None, catalog, table)


def _had_column(name: str, kinds: Container[str] | None, catalog: Snapshot, table: str) -> bool:
    found = catalog.table(table)
    column = found.column(name) if found else None
    return column is not None and (kinds is None or column.kind in kinds)


def _year_was_valid(column: str, grant: Grant | Deny, catalog: Snapshot, table: str) -> bool:
    """The column was dated then, or it has come since, beside one that was."""
    if _had_column(column, None, catalog, table):
        return _had_column(column, YEAR_KINDS, catalog, table)
    return any(_had_column(column, YEAR_KINDS, catalog, t.name) for t in Tables(catalog).of(grant))


def _condition_was_valid(
    grant: Grant, condition: str, table: str, catalog: Snapshot, changed: str
) -> bool:
    """It fitted the table then, or the table has come under the grant's pattern since."""
    if changed != table and changed.rpartition(".")[2].lower() not in condition.lower():
        return False
    then = Tables(catalog)
    if catalog.table(table):
        return then.fits(condition, table)
    is_named = table.lower() in map(str.lower, grant.tables)
    return not is_named and any(then.fits(condition, each.name) for each in then.of(grant))
