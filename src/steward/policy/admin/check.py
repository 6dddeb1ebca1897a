"""Warnings about a policy that is valid, but may not do what its author meant."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain

from sqlglot import exp

from steward.catalog.snapshot import Snapshot
from steward.core.errors import did_you_mean
from steward.policy.access import TableAccess
from steward.policy.admin.decisions import waiting
from steward.policy.admin.follow_offers import follow_offers
from steward.policy.admin.slips import slips
from steward.policy.admin.state import PolicyState
from steward.policy.conditions.bind import values_of
from steward.policy.conditions.template import parse_condition
from steward.policy.definitions import IndexedRole
from steward.policy.file import Grant, Membership
from steward.policy.follows import lineage
from steward.policy.holdings import current, holdings_of
from steward.policy.patterns import is_pattern
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Seat, Subject
from steward.policy.validation import Tables, holders, table_entries

Offered = set[tuple[str, str]]  # each role and open table that has an offer to follow a parent


def policy_warnings(state: PolicyState) -> list[str]:
    tables = Tables(state.catalog)
    offers = [offer for offer in follow_offers(state) if offer.is_open]
    offered = {(offer.role, offer.table.lower()) for offer in offers}
    found = chain(
        waiting(state).warnings(),
        (offer.in_words() for offer in offers),
        _by_roles(state, tables, offered),
        _attributes(state),
        _idle_entries(state, tables),
        _parentless(state),
        slips(state),
    )
    return list(dict.fromkeys(found))


def policy_suggestions(state: PolicyState) -> list[str]:
    """Returns shorter ways to say what the policy already says."""
    return [offer.in_words() for offer in follow_offers(state) if not offer.is_open]


def _by_roles(state: PolicyState, tables: Tables, offered: Offered) -> Iterator[str]:
    """For each role alone, and each set of roles that someone holds."""
    sets: list[tuple[str, ...]] = [(name,) for name in state.policy.roles]
    sets += [
        tuple(sorted({held.role for seat in subject.seats for held in seat.memberships}))
        for subject in state.subjects()
    ]
    for roles in dict.fromkeys(sets):
        seat = Seat(None, tuple(Membership(role=role) for role in roles), {})
        access = state.resolver.access(Subject("roles", repr(roles), (seat,)))
        yield from _open_neighbours(access, tables, offered)
        yield from _shadowed_metrics(access, tables)


@lru_cache(maxsize=1)  # it reads every table, and the console checks one draft after another
def _neighbours(catalog: Snapshot) -> dict[str, set[str]]:
    neighbours: dict[str, set[str]] = defaultdict(set)
    for join in (join for table in catalog.tables() for join in table.joins):
        neighbours[join.many].add(join.one)
        neighbours[join.one].add(join.many)
    return neighbours


def _open_neighbours(access: SubjectAccess, tables: Tables, offered: Offered) -> Iterator[str]:
    grants = (g for held in access.holdings for g in held.role.entry.grants if g.rows or g.follows)
    for name in sorted(
        {n for grant in grants for written in grant.tables for n in tables.names(written)}
    ):
        neighbours = _neighbours(access.catalog)
        filtered = access.table(name) if name in neighbours else None
        if filtered is None or any(grant.condition is None for grant in filtered.grants):
            continue
        for other in filter(access.sees_all_rows, sorted(neighbours[name])):
            is_offered = (filtered.grants[0].role, other.lower()) in offered
            if is_offered or _is_plain_lookup(other, filtered, access):
                continue
            yield (
                f"roles.{filtered.grants[0].role} sees only some rows of {name}, but all rows of "
                f"{other}, which joins to it. Unless {other} is the same for everyone, give it a "
                "`rows` condition too."
            )


def _is_plain_lookup(name: str, filtered: TableAccess, access: SubjectAccess) -> bool:
    """It only describes rows that are filtered through other tables, and is about nobody."""
    table, dialect = access.catalog.table(name), access.catalog.dialect
    if table is None or any(column.pii for column in table.columns):
        return False
    roles = {held.role.name: held.role.entry for held in access.holdings}
    grants = [roles[grant.role].grants[grant.position - 1] for grant in filtered.grants]
    through = {grant.follows.rpartition(".")[2].lower() for grant in grants if grant.follows}
    through |= {
        node.name.lower()
        for grant in grants
        if grant.rows
        for node in parse_condition(grant.rows, dialect).tree.find_all(exp.Table)
    }
    on_one_side = any(join.one == name and not join.backwards for join in filtered.table.joins)
    return on_one_side and bool(through) and table.path[-1].lower() not in through


def _shadowed_metrics(access: SubjectAccess, tables: Tables) -> Iterator[str]:
    for held in (held for held in access.holdings if held.min_group_size):
        for table in (table for grant in held.role.entry.grants for table in tables.of(grant)):
            found = access.table(table.name)
            if found and found.min_group_size is None and not access.sees_all_rows(table.name):
                yield (
                    f"roles.{held.role.name}: its metrics-only grant on {table.name} adds nothing "
                    f"for someone who also has {found.grants[0].role}, whose grant is used instead."
                )


def _parentless(state: PolicyState) -> Iterator[str]:
    """Not an error, so that nothing stops an admin from taking the parent's grant away."""
    for name, role in state.policy.roles.items():
        for position, grant in enumerate(role.grants):
            if not grant.follows:
                continue
            roles = map(state.resolver.definitions.role, lineage(name, state.policy.roles.get))
            if not any(each.grants.find(grant.follows) for each in roles):
                yield (
                    f"roles.{name}.grants.{position} admits no rows: it follows {grant.follows}, "
                    "which neither this role nor one that it inherits grants."
                )


def _attributes(state: PolicyState) -> Iterator[str]:
    @cache
    def needs(role: IndexedRole) -> dict[str, bool]:
        """Each attribute that the role uses, and whether it must be one value."""
        texts = {grant.rows for grant in role.entry.grants if grant.rows}
        templates = [parse_condition(text, state.catalog.dialect) for text in texts]
        single = {name for template in templates for name in template.single}
        return {n: n in single for n in sorted({n for t in templates for n in t.names})}

    for subject in state.subjects():
        for held in holdings_of(subject, state.resolver.definitions.role, state.now):
            given = held.seat.attributes
            for name, single in needs(held.role).items():
                count = len(values_of(given.get(name, ())))
                effect = f"so a grant of the role {held.role.name} admits no rows"
                if not count:
                    hint = did_you_mean(name, given.keys() - {"user", name})
                    yield f"{subject.id} has no value for :{name}, {effect}.{hint}"
                elif single and count > 1:
                    yield f"{subject.id} has {count} values for :{name}, {effect}. Use IN :{name}."


def _idle_entries(state: PolicyState, tables: Tables) -> Iterator[str]:
    for place, entry in table_entries(state.policy):
        for name in entry.tables:
            if is_pattern(name) and not tables.names(name):
                yield f"{place}.tables: '{name}' matches no table yet."
        if isinstance(entry, Grant) and not current(entry.expires, state.now):
            yield f"{place} has expired. Remove it, or change `expires`."
    for place, holder in holders(state.policy):
        for held in holder.roles:
            if not current(held.expires, state.now):
                yield f"{place}: the role {held.role} has expired. Remove it, or change `expires`."
