"""Why someone can or cannot see something."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.access import GrantAccess, Treatment
from steward.policy.admin.slips import channel_id_problem, is_channel_id
from steward.policy.admin.wording import condition_in_words, limit_in_words
from steward.policy.definitions import Definitions
from steward.policy.file import Membership
from steward.policy.holdings import current, holdings_of
from steward.policy.resolver import Resolver, utc_now
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Subject


@dataclass(frozen=True)
class Verdict:
    table: str
    column: str | None
    allowed: bool
    reason: str
    grants: list[str]


@dataclass(frozen=True)
class Explanation:
    subject: str
    standing: str
    roles: tuple[str, ...] = ()
    may_download: bool = False
    verdicts: list[Verdict] = field(default_factory=list)
    agent_rows_per_day: int = 0


def explain(resolver: Resolver, id_: str, target: str | None) -> Explanation:
    """`target` is a table or a table.column; with none, every table that they can read."""
    catalog = resolver.catalog
    asked = _find(catalog, target) if target else None
    subject = resolver.person(id_) or resolver.channel(id_)
    if subject is None:
        return Explanation(id_, "is in neither the policy nor the directory, and sees nothing")
    access = resolver.access(subject)
    causes = _Causes(subject, access, resolver.definitions, utc_now())
    if asked:
        verdicts = [_verdict(access, causes, asked[0].name, asked[1])]
    else:
        readable = filter(access.table, catalog.table_names())
        verdicts = [_verdict(access, causes, table, None) for table in readable]
    standing = _standing(subject, resolver.definitions, causes.now)
    return Explanation(
        subject.id, standing, access.roles, access.may_download, verdicts, access.agent_rows_per_day
    )


def _find(catalog: Snapshot, target: str) -> tuple[Table, str | None]:
    if table := catalog.table(target):
        return table, None
    owner, _, name = target.rpartition(".")
    if (table := catalog.table(owner)) is None:
        hint = did_you_mean(owner or target, catalog.table_names())
        raise ConfigError(f"Unknown table '{owner or target}'.{hint}")
    if (column := table.column(name)) is None:
        hint = did_you_mean(name, (column.name for column in table.columns))
        raise ConfigError(f"Unknown column '{name}' in table {table.name}.{hint}")
    return table, column.name


def _standing(subject: Subject, definitions: Definitions, now: datetime) -> str:
    if subject.left:
        return "is no longer active in the directory, and sees nothing"
    if subject.kind == "channel" and not is_channel_id(subject.id):
        return f"applies nowhere: {channel_id_problem(subject.id).removesuffix('.')}"
    held = [
        membership.role
        + (f" through the group {seat.group}" if seat.group else "")
        + (f" until {_when(membership.expires)}" if membership.expires else "")
        + ("" if current(membership.expires, now) else " (expired)")
        for seat in subject.seats
        for membership in seat.memberships
    ]
    if held:
        return f"is given {', '.join(held)}"
    person = definitions.person(subject.id)
    groups = (
        f": the policy gives none to {', '.join(person.groups)}" if person and person.groups else ""
    )
    return f"has no role{groups}"


@dataclass(frozen=True)
class _Causes:
    """Finds what lies behind a decision besides its grants and denies."""

    subject: Subject
    access: SubjectAccess
    definitions: Definitions
    now: datetime

    def expired_grants(self, table: str) -> Iterator[str]:
        for role in (held.role for held in self.access.holdings):
            for _, position in role.grants.find(table):
                expires = role.entry.grants[position - 1].expires
                if expires and not current(expires, self.now):
                    yield f"role {role.name}, grant {position} expired {_when(expires)}"

    def expired_roles(self, table: str) -> Iterator[str]:
        """Yields each role that the subject has lost, and that granted or denied the table."""
        for seat in self.subject.seats:
            for lost in seat.memberships:
                if lost.expires is None or current(lost.expires, self.now):
                    continue
                renewed = replace(seat, memberships=(Membership(role=lost.role),))
                holder = replace(self.subject, seats=(renewed,))
                roles = [held.role for held in holdings_of(holder, self.definitions.role, self.now)]
                if any(role.denies.find(table) or role.grants.find(table) for role in roles):
                    through = f" through the group {seat.group}" if seat.group else ""
                    yield f"their role {lost.role}{through} expired {_when(lost.expires)}"

    def cleared_tags(self, table: str, only: str | None) -> Iterator[str]:
        """Yields each column that is shown in clear and listed under `not_pii`."""
        found = self.access.table(table)
        if found is None:
            return
        for column in found.table.columns:
            name = f"{found.table.name}.{column.name}"
            if only not in (None, column.name) or name.lower() not in self.definitions.not_pii:
                continue
            if any(grant.treatments[column.name] == Treatment.CLEAR for grant in found.grants):
                tags = ", ".join(column.pii)
                effect = f"its tag ({tags}) masks nothing" if tags else "its text is not scanned"
                yield f"`not_pii` lists {name}, so {effect}"


def _verdict(access: SubjectAccess, causes: _Causes, table: str, column: str | None) -> Verdict:
    found = access.table(table)
    allowed = access.sees_column(table, column) if column else found is not None
    grants = [
        f"role {grant.role}, grant {grant.position}: {condition_in_words(grant.condition)}"
        f"{limit_in_words(found)}{_until(grant, causes.definitions)}"
        f"{_treatments(grant, found.table, column)}"
        for grant in found.grants
    ] if found else []  # fmt: skip
    reason = access.why(table, column)
    others = (
        *causes.cleared_tags(table, column),
        *causes.expired_grants(table),
        *causes.expired_roles(table),
    )
    reasons = dict.fromkeys((reason, *(other for other in others if other not in reason)))
    return Verdict(table, column, allowed, "; ".join(reasons), grants)


def _until(grant: GrantAccess, definitions: Definitions) -> str:
    expires = definitions.role(grant.role).entry.grants[grant.position - 1].expires
    return f", until {_when(expires)}" if expires else ""


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _treatments(grant: GrantAccess, table: Table, only: str | None) -> str:
    told = [
        f"{column.name}: {grant.treatments[column.name]}"
        + (f" (tagged {', '.join(column.pii)})" if column.pii else "")
        for column in table.columns
        if column.name == only or (not only and grant.treatments[column.name] != Treatment.CLEAR)
    ]
    return f"; {', '.join(told)}" if told else ""
