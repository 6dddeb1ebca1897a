"""Why someone can or cannot see something."""

from dataclasses import dataclass, field

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.access import Access, GrantAccess, Treatment
from steward.policy.admin.wording import condition_in_words, limit_in_words
from steward.policy.definitions import Definitions
from steward.policy.resolver import Resolver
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


def explain(resolver: Resolver, id_: str, target: str | None) -> Explanation:
    """`target` is a table or a table.column; with none, every table that they can read."""
    catalog = resolver.catalog
    asked = _find(catalog, target) if target else None
    subject = resolver.person(id_) or resolver.channel(id_)
    if subject is None:
        return Explanation(id_, "is in neither the policy nor the directory, and sees nothing")
    access = resolver.access(subject)
    if asked:
        verdicts = [_verdict(access, asked[0].name, asked[1])]
    else:
        verdicts = [_verdict(access, t, None) for t in catalog.table_names() if access.table(t)]
    standing = _standing(subject, resolver.definitions)
    return Explanation(subject.id, standing, access.roles, access.may_download, verdicts)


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


def _standing(subject: Subject, definitions: Definitions) -> str:
    if subject.left:
        return "is no longer active in the directory, and sees nothing"
    held = [
        membership.role
        + (f" through the group {seat.group}" if seat.group else "")
        + (f" until {membership.expires:%Y-%m-%d %H:%M} UTC" if membership.expires else "")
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


def _verdict(access: Access, table: str, column: str | None) -> Verdict:
    found = access.table(table)
    allowed = access.sees_column(table, column) if column else found is not None
    grants = [
        f"role {grant.role}, grant {grant.position}: {condition_in_words(grant.condition)}"
        f"{limit_in_words(found)}{_treatments(grant, found.table, column)}"
        for grant in found.grants
    ] if found else []  # fmt: skip
    return Verdict(table, column, allowed, access.why(table, column), grants)


def _treatments(grant: GrantAccess, table: Table, only: str | None) -> str:
    told = [
        f"{column.name}: {grant.treatments[column.name]}"
        + (f" (tagged {', '.join(column.pii)})" if column.pii else "")
        for column in table.columns
        if column.name == only or (not only and grant.treatments[column.name] != Treatment.CLEAR)
    ]
    return f"; {', '.join(told)}" if told else ""
