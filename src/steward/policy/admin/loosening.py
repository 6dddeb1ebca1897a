"""Finds the edits to a policy that loosen a grant, a mask or a deny that was already there.

A file that was saved half-way looks like such an edit. New roles, people and tables do not count:
a lost line cannot add one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlglot import exp

from steward.catalog.model import Column, Table
from steward.policy.access import Attribute, Treatment
from steward.policy.admin.state import PolicyState
from steward.policy.conditions.bind import values_of
from steward.policy.conditions.template import BadCondition, parse_condition
from steward.policy.definitions import group_key, id_key
from steward.policy.file import Deny, Grant, Holder, Membership, PolicyFile, Role
from steward.policy.follows import lineage
from steward.policy.holdings import holdings_of
from steward.policy.stand_ins.holds import covers, denies
from steward.policy.stand_ins.model import Place
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Seat, Subject
from steward.policy.treatments import grant_treatments, shows_no_more, unscanned_columns
from steward.policy.validation import Tables

HOLDER_SECTIONS = ("users", "groups", "channels")


@dataclass(frozen=True)
class Loosening:
    section: str  # a key of the policy file
    name: str  # the entry in it; empty for `directory`
    what: str

    def __str__(self) -> str:
        return f"{self.section}.{self.name}".rstrip(".") + f": {self.what}"


def loosenings(before: PolicyState, after: PolicyState) -> list[Loosening]:
    found = [
        *_in_roles(before, after),
        *_in_holders(before.policy, after),
        *_lost_denies(before, after),
        *_in_settings(before.policy, after.policy),
    ]
    return list(dict.fromkeys(found))


def _in_roles(before: PolicyState, after: PolicyState) -> Iterator[Loosening]:
    tables = Tables(after.catalog)
    for name, role in after.policy.roles.items():
        old = before.policy.roles.get(name)
        if old is None or old == role:
            continue
        if _smallest_group(role) < _smallest_group(old):
            yield Loosening("roles", name, "it is less limited to metrics")
        if old.agents and role.agents and role.agent_rows_per_day > old.agent_rows_per_day:
            yield Loosening("roles", name, "agents get more rows a day")
        held = lineage(name, before.policy.roles.get)
        old_grants = [grant for each in held for grant in before.policy.roles[each].grants]
        for grant in (grant for grant in role.grants if grant not in old_grants):
            # A name or pattern with no table today may have one tomorrow.
            names = (n for written in grant.tables for n in tables.names(written) or [written])
            for table in dict.fromkeys(names):
                earlier = [each for each in old_grants if covers(each, table)]
                gains = [_gain(grant, each, table, after) for each in earlier]
                if gains and all(gains):
                    yield Loosening("roles", name, gains[0])


def _smallest_group(role: Role) -> int:
    return role.min_group_size if role.metrics_only else 0


def _gain(grant: Grant, old: Grant, name: str, state: PolicyState) -> str:
    """What the grant gives of a table that the old one did not, or nothing."""
    if not _conjuncts(old.rows, state) <= _conjuncts(grant.rows, state):
        return f"`rows` on {name} is {'changed' if grant.rows else 'gone'}"
    if old.follows and (old.follows, old.via) != (grant.follows, grant.via):
        return f"`follows` on {name} is {'changed' if grant.follows else 'gone'}"
    if _lasts_longer(grant.expires, old.expires):
        return f"the grant on {name} lasts longer"
    if (old.pii, grant.pii) == ("masked", "clear"):
        return f"personal data in {name} is clear"
    table = _with_columns(state.catalog.table(name), name, [*old.columns, *grant.columns])
    not_pii = state.resolver.definitions.not_pii
    was, now = (grant_treatments(each, table, not_pii) for each in (old, grant))
    for column in was:
        if not shows_no_more(now[column], was[column]):
            return f"{name}.{column} goes from {was[column]} to {now[column]}"
    if unscanned := unscanned_columns(grant, table, not_pii) - unscanned_columns(
        old, table, not_pii
    ):
        return f"free text in {name}.{min(unscanned)} is no longer scanned"
    return ""


def _conjuncts(condition: str | None, state: PolicyState) -> set[str]:
    """The parts that AND joins. With more of them, a condition can only admit fewer rows."""
    if condition is None:
        return set()
    try:
        tree = parse_condition(condition, state.catalog.dialect).tree.unnest()
    except BadCondition:
        return {condition}
    parts = tree.flatten() if isinstance(tree, exp.And) else [tree]
    return {part.sql(comments=False) for part in parts}


def _lasts_longer(expires: datetime | None, old: datetime | None) -> bool:
    return old is not None and (expires is None or expires > old)


def _with_columns(table: Table | None, name: str, columns: list[str]) -> Table:
    """The table with each of these columns, since one that has gone may come back."""
    table = table or Table(name=name, path=(name,), columns=())
    lacking = {column.lower() for column in columns if table.column(column) is None}
    added = (Column(name=column, type="TEXT", kind="text") for column in sorted(lacking))
    return table.model_copy(update={"columns": (*table.columns, *added)})


def _in_holders(before: PolicyFile, after: PolicyState) -> Iterator[Loosening]:
    for section in HOLDER_SECTIONS:
        old_entries: dict[str, Holder] = getattr(before, section)
        for name, holder in getattr(after.policy, section).items():
            old = old_entries.get(name)
            if old is not None and old != holder:
                for what in _holder_gains(old, holder, after):
                    yield Loosening(section, name, what)


def _holder_gains(old: Holder, holder: Holder, state: PolicyState) -> Iterator[str]:
    kept = []
    for held in holder.roles:
        earlier = [each.expires for each in old.roles if each.role == held.role]
        kept += [held.role] if earlier else []
        if earlier and all(_lasts_longer(held.expires, expires) for expires in earlier):
            yield f"the role {held.role} lasts longer"
    roles = {name for role in kept for name in lineage(role, state.policy.roles.get)}
    conditions = {grant.rows for name in roles for grant in state.policy.roles[name].grants}
    templates = [parse_condition(text, state.catalog.dialect) for text in conditions if text]
    for name, values in old.attributes.items():
        using = [template for template in templates if name in template.names]
        only_widens = all(name in template.widening for template in using)
        if using and _admits_others(values, holder.attributes.get(name, ()), only_widens):
            yield f":{name} admits other rows than before"


def _admits_others(old: Attribute, new: Attribute, only_widens: bool) -> bool:
    """Adding a value is deliberate. Losing one widens access under NOT IN, and so may a swap."""
    was, now = set(values_of(old)), set(values_of(new))
    if not now or was <= now:
        return False
    return not only_widens or bool(now - was)


def _lost_denies(before: PolicyState, after: PolicyState) -> Iterator[Loosening]:
    """A deny can be lost with its role, an `inherits` or a membership, so each subject is asked."""
    old, new = _subjects(before), _subjects(after)
    for key in old.keys() & new.keys():
        had, has = _roles_of(old[key], before), _roles_of(new[key], after)
        kept = [deny for role in has.values() for deny in role.deny]
        for name, role in had.items():
            lost = [place for deny in role.deny if deny not in kept for place in _places(deny)]
            if name not in has:
                lost += [s for s in before.stand_ins if s.is_denied_to(name)]
            for place in lost:
                if _is_open(place, kept, after.resolver.access(new[key]), after):
                    what = f"{place.name} is no longer denied"
                    for entry in _causes(old[key], had, before.policy, after.policy):
                        yield Loosening(*entry, what)


def _subjects(state: PolicyState) -> dict[tuple[str, str], Subject]:
    """Each person and channel, and each role and group as if someone held only that."""
    seats: dict[tuple[str, str], tuple[Membership, ...]]
    seats = {("roles", name): (Membership(role=name),) for name in state.policy.roles}
    seats |= {("groups", name): group.roles for name, group in state.policy.groups.items()}
    alone = {key: Subject(*key, (Seat(None, roles, {}),)) for key, roles in seats.items()}
    return alone | {(subject.kind, subject.id): subject for subject in state.subjects()}


def _roles_of(subject: Subject, state: PolicyState) -> dict[str, Role]:
    holdings = holdings_of(subject, state.resolver.definitions.role, state.now)
    return {held.role.name: held.role.entry for held in holdings}


def _places(deny: Deny) -> Iterator[Place]:
    """What a deny names. A table here may be a pattern."""
    for table in deny.tables:
        if not deny.columns:
            yield Place(table=table)
        for name in deny.columns:
            yield Place(table=table, column=Column(name=name, type="TEXT", kind="text"))


def _is_open(place: Place, kept: list[Deny], access: SubjectAccess, state: PolicyState) -> bool:
    grants = [grant for held in access.holdings for grant in held.role.entry.grants]
    for name in Tables(state.catalog).names(place.table) or [place.table]:
        here = Place(table=name, column=place.column)
        if any(denies(deny, here) for deny in kept):
            continue
        for grant in (grant for grant in grants if covers(grant, name)):
            hidden = (c.lower() for c, how in grant.columns.items() if how is Treatment.HIDDEN)
            if here.key[1] not in hidden:
                return True
    return False


def _causes(
    subject: Subject, had: dict[str, Role], before: PolicyFile, after: PolicyFile
) -> Iterator[tuple[str, str]]:
    """The entries that gave the subject its denies, and have changed."""
    for name, role in had.items():
        now = after.roles.get(name)
        if now is None or (role.deny, role.inherits) != (now.deny, now.inherits):
            yield "roles", name
    groups = {seat.group for seat in subject.seats}
    entries = [("groups", name) for name in before.groups if group_key(name) in groups]
    entries += [("users", name) for name in before.users if id_key(name) == id_key(subject.id)]
    entries += [(section, subject.id) for section in ("groups", "channels")]
    for section, name in entries:
        if getattr(before, section).get(name) != getattr(after, section).get(name):
            yield section, name


def _in_settings(before: PolicyFile, after: PolicyFile) -> Iterator[Loosening]:
    cleared = {name.lower() for name in before.not_pii}
    for name in after.not_pii:
        if name.lower() not in cleared:
            yield Loosening("not_pii", name, "its mask is gone")
    for name, moment in after.reviewed.items():
        if name not in before.reviewed or moment > before.reviewed[name]:
            yield Loosening("reviewed", name, "it is no longer hidden")
    # Without `active`, for one, the next sync would bring leavers back.
    was, now = (p.directory.model_dump(exclude_defaults=True) for p in (before, after))
    if any(now.get(key) != value for key, value in was.items() if key != "attributes"):
        yield Loosening("directory", "", "people would be read from other columns")
