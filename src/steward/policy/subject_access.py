"""Resolves a subject's access table by table, asking Casbin for every decision."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.visibility import Scope
from steward.policy import casbin_rules
from steward.policy.access import GrantAccess, RowCondition, TableAccess, Treatment
from steward.policy.casbin_rules import WHOLE_TABLE, Decider, Rule
from steward.policy.conditions.bind import NO_ROWS, bind_condition
from steward.policy.definitions import IndexedRole
from steward.policy.file import Grant
from steward.policy.follows import NoRoute, following, following_nothing, lineage, route_of
from steward.policy.holdings import Holding, current, holdings_of, links_of
from steward.policy.stand_ins.model import StandIn
from steward.policy.subjects import Subject
from steward.policy.treatments import grant_treatments, late_tagged_columns, unscanned_columns

CACHED_TABLES = 5_000


class SubjectAccess:
    """The `Access` of a person, a channel or the system, as of `now`."""

    def __init__(
        self,
        subject: Subject,
        role_named: Callable[[str], IndexedRole],
        not_pii: Set[str],
        catalog: Snapshot,
        policy_version: int,
        now: datetime,
        documents: frozenset[int],
        stand_ins: Mapping[str, Sequence[StandIn]],
    ) -> None:
        self.subject = subject.id
        self.documents = documents
        self.catalog = catalog
        self.policy_version = policy_version
        self.holdings = holdings_of(subject, role_named, now)
        self._roles = {held.role.name: held.role for held in self.holdings}
        self.roles = tuple(self._roles)
        self._node = casbin_rules.node(subject.kind, subject.id)
        self._links = links_of(subject, now) + casbin_rules.inheritance_links(self._roles.values())
        self._not_pii = not_pii
        self._stand_ins = stand_ins
        self._now = now
        expiries = [moment for role in self._roles.values() for moment in role.expiries]
        expiries += [m.expires for seat in subject.seats for m in seat.memberships if m.expires]
        self.valid_until = min((moment for moment in expiries if now < moment), default=None)
        self._decider = lru_cache(maxsize=100)(lambda rules: Decider(rules, self._links))
        self._tables = lru_cache(CACHED_TABLES)(self._resolve)
        self._reasons = lru_cache(CACHED_TABLES)(self._reason)

    @cached_property
    def fingerprint(self) -> str:
        catalog = self.catalog.version or self.catalog.table_names()  # a draft has no version
        return hashlib.sha256(repr((self.grants_digest, catalog)).encode()).hexdigest()

    @cached_property
    def grants_digest(self) -> str:
        held = [
            (h.role.name, h.role.digest, h.min_group_size, sorted(h.seat.attributes.items()))
            for h in self.holdings
        ]
        state: tuple[object, ...]
        state = (self._node, held, sorted(self._not_pii), self.valid_until)
        for table in sorted(self._stand_ins):
            state += tuple(stand_in.key for stand_in in self._held_in(table))
        return hashlib.sha256(repr((*state, *sorted(self.documents))).encode()).hexdigest()

    @cached_property
    def may_download(self) -> bool:
        names = (name for name, role in self._roles.items() if role.entry.download)
        rules = tuple(casbin_rules.permission_rule(name, "download") for name in names)
        return self._decider(rules).allows(self._node, "download")

    @cached_property
    def agent_rows_per_day(self) -> int:
        roles = [role for role in self._roles.values() if role.entry.agents]
        rules = tuple(casbin_rules.permission_rule(role.name, "agents") for role in roles)
        if not self._decider(rules).allows(self._node, "agents"):
            return 0
        return max(role.entry.agent_rows_per_day for role in roles)

    @cached_property
    def scope(self) -> Scope:
        entries = [role.entry for role in self._roles.values()]
        grants = (g for entry in entries for g in entry.grants if current(g.expires, self._now))
        denies = (deny for entry in entries for deny in entry.deny if not deny.columns)
        return Scope(
            frozenset(name for grant in grants for name in grant.tables),
            frozenset(name for deny in denies for name in deny.tables),
        )

    def table(self, name: str) -> TableAccess | None:
        return self._tables(name)

    def sees_table(self, table: str) -> bool:
        return table in self.scope and self.table(table) is not None

    def sees_column(self, table: str, column: str) -> bool:
        return bool(self._treatments(table, column) - {Treatment.HIDDEN})

    def sees_clear(self, table: str, column: str) -> bool:
        access = self.table(table)
        grants = access.grants if access else ()
        everywhere = (g.treatments.get(column) for g in grants if g.condition is None)
        return Treatment.CLEAR in everywhere or self._treatments(table, column) == {Treatment.CLEAR}

    def sees_all_rows(self, table: str) -> bool:
        access = self.table(table)
        # For a metrics-only role, even a list of a column's values could single someone out.
        if access is None or access.min_group_size is not None:
            return False
        return any(grant.condition is None for grant in access.grants)

    def why(self, table: str, column: str | None = None) -> str:
        return self._reasons(table, column)

    def _reason(self, table: str, column: str | None) -> str:
        found = self.catalog.table(table)
        if found is None:
            return f"{table} is not in the catalog"
        named = found.column(column) if column else None
        if column and named is None:
            return f"{found.name}.{column} is not in the catalog"
        name = named.name if named else WHOLE_TABLE
        label = f"{found.name}.{name}" if named else found.name
        for stand_in in self._held_in(found.name):
            is_it = stand_in.column is None or stand_in.key[1] == name.lower()
            is_seen = self.sees_column(found.name, name) if named else self.table(found.name)
            if is_it and not is_seen:
                return (
                    f"{label} is hidden until an admin decides whether {stand_in.name} stands in "
                    f"for {stand_in.origins_in_words()}"
                )
        if rule := self._decider(self._rules(found.name)).denying(self._node, found.name, name):
            return f"{label} is denied by {casbin_rules.in_words(rule.source)}"
        grants = [grant for _, grant in self._grants(found)]
        if not grants:
            return f"no role grants {found.name}{self._lapsed(found.name)}"
        access = self.table(found.name)
        reasons = dict.fromkeys(
            f"{f'{g.treatments[name]} ' if named else ''}by role {g.role}, grant {g.position}"
            for g in (access.grants if access else grants)
        )
        verb = "is" if named else "is granted" if access else "has every column hidden"
        return f"{label} {verb} {' and '.join(reasons)}"

    def _treatments(self, table: str, column: str) -> set[Treatment]:
        access = self.table(table)
        grants = access.grants if access else ()
        return {grant.treatments.get(column, Treatment.HIDDEN) for grant in grants}

    def _resolve(self, name: str) -> TableAccess | None:
        table = self.catalog.table(name)
        if table is None:
            return None
        if table.name != name:
            return self.table(table.name)
        offered = list(self._grants(table))
        # Pooling the two kinds would open a metrics-only grant's rows to free SQL.
        usable = [item for item in offered if not item[0]] or offered
        if all(how == Treatment.HIDDEN for _, g in usable for how in g.treatments.values()):
            return None
        grants = [g for n, (_, g) in enumerate(usable) if all(g != u for _, u in usable[:n])]
        return TableAccess(table, tuple(grants), max(size for size, _ in usable) or None)

    def _grants(self, table: Table) -> Iterator[tuple[int, GrantAccess]]:
        """What Casbin allows on the table, each with the smallest group that it may show."""
        allowed = list(self._allowed(table))
        if not allowed:
            return
        rules = self._rules(table.name)
        decider = self._decider(rules)
        # With no deny among the rules, Casbin's answer is the same for every column.
        at_risk = table.columns if any(rule.eft == "deny" for rule in rules) else ()
        denied = [
            c.name for c in at_risk if not decider.allows(self._node, "read", table.name, c.name)
        ]
        for held, position in allowed:
            for condition in self._conditions(held, held.role.entry.grants[position - 1], table):
                yield held.min_group_size, self._grant(held, position, table, denied, condition)

    def _allowed(self, table: Table) -> Iterator[tuple[Holding, int]]:
        """Yields the role and position of each grant by which Casbin allows the table."""
        decider = self._decider(self._rules(table.name))
        if not decider.allows(self._node, "read", table.name):
            return
        for held in self.holdings:
            for position in sorted({at for _, at in held.role.grants.find(table.name)}):
                via = casbin_rules.source(held.role.name, "grants", position)
                if decider.allows(self._node, "read", table.name, via=via):
                    yield held, position

    def _conditions(
        self, held: Holding, grant: Grant, table: Table, children: tuple[str, ...] = ()
    ) -> list[RowCondition | None]:
        """Returns the grant's row condition; for one that follows, one for each parent grant.

        `children` are the tables whose grants led here, so that a cycle admits nothing.
        """
        own = None
        if grant.rows is not None:
            own = bind_condition(grant.rows, held.seat.attributes, table, self.catalog)
        if grant.follows is None or (own and own.sql == NO_ROWS):
            return [own]
        try:
            route = route_of(grant, table, self.catalog)
            parents = self._followed(held, route[-1].one, (*children, table.name))
            followed = [following(route, parent, own, self.catalog) for parent in parents]
        except NoRoute:
            return [replace(following_nothing(grant), is_broken=True)]
        return [*followed] or [following_nothing(grant)]

    def _followed(
        self, held: Holding, parent: str, children: tuple[str, ...]
    ) -> Iterator[RowCondition | None]:
        """Yields the conditions by which a role, with those that it inherits, sees the parent.

        The person's other roles and groups do not count: together they would open rows that
        neither opens alone.
        """
        table = self.catalog.table(parent)
        if table is None or parent in children:
            return
        roles = lineage(held.role.name, lambda name: self._roles[name].entry)
        for other, position in self._allowed(table):
            is_own = other.seat is held.seat and other.role.name in roles
            if is_own and other.min_group_size <= held.min_group_size:
                grant = other.role.entry.grants[position - 1]
                for condition in self._conditions(other, grant, table, children):
                    if condition is None or condition.sql != NO_ROWS:
                        yield condition

    def _grant(
        self,
        held: Holding,
        position: int,
        table: Table,
        denied: list[str],
        condition: RowCondition | None,
    ) -> GrantAccess:
        grant = held.role.entry.grants[position - 1]
        withheld = [
            column.name
            for stand_in in self._held_in(table.name)
            if stand_in.is_held_from(held.role.name, grant)
            for column in table.columns
            if column.name.lower() == stand_in.key[1]
        ]
        denied = [*denied, *withheld]
        treatments = grant_treatments(grant, table, self._not_pii)
        treatments |= dict.fromkeys(denied, Treatment.HIDDEN)
        unscanned = unscanned_columns(grant, table, self._not_pii).difference(denied)
        late_tagged = late_tagged_columns(grant, table, self._not_pii).difference(denied)
        return GrantAccess(held.role.name, position, condition, treatments, unscanned, late_tagged)

    def _rules(self, table: str) -> tuple[Rule, ...]:
        """The rules of this subject's roles that can bear on the table."""
        rules: list[Rule] = []
        stand_ins = self._held_in(table)
        for name, role in self._roles.items():
            rules += [
                casbin_rules.stand_in_rule(name, s) for s in stand_ins if s.is_denied_to(name)
            ]
            for written, position in role.grants.find(table):
                grant = role.entry.grants[position - 1]
                is_held = any(not s.column and s.is_held_from(name, grant) for s in stand_ins)
                if current(grant.expires, self._now) and not is_held:
                    rules.append(casbin_rules.grant_rule(name, position, written, self.catalog))
            for written, position in role.denies.find(table):
                deny = role.entry.deny[position - 1]
                rules += casbin_rules.deny_rules(name, position, written, deny)
        return tuple(rules)

    def _held_in(self, table: str) -> list[StandIn]:
        """The table and those of its columns that are kept from one of this subject's roles."""
        stand_ins = self._stand_ins.get(table.lower(), ())
        return [each for each in stand_ins if not each.holds.keys().isdisjoint(self._roles)]

    def _lapsed(self, table: str) -> str:
        for name, role in self._roles.items():
            for _, position in role.grants.find(table):
                expires = role.entry.grants[position - 1].expires
                if expires and expires <= self._now:
                    return f": role {name}, grant {position} expired {expires:%Y-%m-%d %H:%M} UTC"
        return ""
