"""Works out which roles a stand-in is kept from: those to which it would show more than its origin.

A hold outlives the rule that caused it. Otherwise, clearing the name of a column that has gone
would open the column that took its place.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from steward.catalog.model import Table
from steward.policy.access import Treatment
from steward.policy.file import Deny, Grant, PolicyFile, Role
from steward.policy.holdings import current
from steward.policy.patterns import matches_any
from steward.policy.stand_ins.model import Hold, Origin, Place, StandIn
from steward.policy.treatments import grant_treatments, rank, shows_no_more


def with_first_holds(stand_in: StandIn, policies: Iterable[PolicyFile], now: datetime) -> StandIn:
    """Adds the holds that these policies call for, to a stand-in that ingest has just found."""
    holds, causes = dict(stand_in.holds), set()
    for policy in policies:
        for name, origin, hold in _needed_holds(stand_in, policy, now, by_omission=True):
            grants = policy.roles[name].grants
            # A name that was in the policy before the stand-in came was written for other data.
            if hold is Hold.UNLESS_NAMED and any(map(stand_in.is_named_by, grants)):
                hold = Hold.ALL_GRANTS
            holds[name] = stronger(hold, holds.get(name))
            causes.add(origin.key)
    origins = sorted(stand_in.origins, key=lambda origin: origin.key not in causes)
    return stand_in.model_copy(update={"holds": holds, "origins": tuple(origins)})


def with_later_holds(stand_in: StandIn, policy: PolicyFile, now: datetime) -> StandIn:
    """Brings the holds in line with a new version of the policy.

    A role that now restricts the origin gets one. A role that now denies the stand-in by name
    needs its own no longer.
    """
    holds = {
        name: hold
        for name, hold in stand_in.holds.items()
        if name not in policy.roles or not _denies_by_name(policy.roles[name], stand_in)
    }
    # Whoever grants a pattern now can see that the stand-in is among its tables.
    for name, _, hold in _needed_holds(stand_in, policy, now, by_omission=False):
        holds[name] = stronger(hold, holds.get(name))
    return stand_in.model_copy(update={"holds": holds})


def stronger(hold: Hold, other: Hold | None) -> Hold:
    """Returns whichever of the two hides more."""
    return min(hold, other or hold, key=list(Hold).index)


def combined_holds(holds: Mapping[str, Hold], others: Mapping[str, Hold]) -> dict[str, Hold]:
    """Returns the holds of both, with the stronger one for a role that is in both."""
    return {**holds, **{role: stronger(hold, holds.get(role)) for role, hold in others.items()}}


def covers(entry: Grant | Deny, table: str) -> bool:
    """Whether the grant or deny applies to the table."""
    return matches_any(entry.tables, table)


def denies(deny: Deny, place: Place) -> bool:
    """Whether the deny hides this table, or this column or its table."""
    if not covers(deny, place.table):
        return False
    return not deny.columns or place.key[1] in map(str.lower, deny.columns)


def treatment_of(place: Place, grant: Grant, policy: PolicyFile) -> Treatment:
    """How the grant treats a column, which need not be in the catalog any more."""
    assert place.column
    table = Table(name=place.table, path=(place.table,), columns=(place.column,))
    not_pii = {name.lower() for name in policy.not_pii}
    return grant_treatments(grant, table, not_pii)[place.column.name]


def grants_on(table: str, role: str, policy: PolicyFile, now: datetime) -> list[Grant]:
    """The role's current grants on the table, with those that it inherits."""
    own = [g for g in policy.roles[role].grants if covers(g, table) and current(g.expires, now)]
    parents = policy.roles[role].inherits
    return own + [grant for parent in parents for grant in grants_on(table, parent, policy, now)]


def _needed_holds(
    stand_in: StandIn, policy: PolicyFile, now: datetime, *, by_omission: bool
) -> Iterator[tuple[str, Origin, Hold]]:
    """Each role that needs a hold, with the origin that causes it.

    With `by_omission`, having no grant on the origin is a restriction like any other.
    """
    for name, role in policy.roles.items():
        if any(denies(deny, stand_in) for deny in role.deny):
            continue
        giving = [grant for grant in role.grants if covers(grant, stand_in.table)]
        for origin in origins_for(name, stand_in, policy, now) if giving or role.deny else ():
            if origin.evidence == "returned":
                continue
            if origin.evidence == "namesake" and not _hold_by_name(role, origin):
                continue
            if origin.evidence == "missing":
                hold = _hold_by_name(role, origin)
                if hold is Hold.DENY or (hold and giving):
                    yield name, origin, hold
            elif any(_denies_origin(deny, origin) for deny in role.deny):
                yield name, origin, Hold.DENY
            elif earlier := grants_on(origin.table, name, policy, now):
                if any(_shows_more(g, stand_in, earlier, origin, policy) for g in giving):
                    yield name, origin, Hold.UNLESS_NAMED
            elif giving and by_omission and not origin.is_commonplace:
                yield name, origin, Hold.UNLESS_NAMED


def origins_for(role: str, stand_in: StandIn, policy: PolicyFile, now: datetime) -> list[Origin]:
    """The origins, with categories made commonplace if the role reads one of them already."""

    def is_read(origin: Origin) -> bool:
        grants = grants_on(origin.table, role, policy, now)
        is_clear = {treatment_of(origin, grant, policy) for grant in grants} == {Treatment.CLEAR}
        return is_clear and not any(denies(deny, origin) for deny in policy.roles[role].deny)

    categories = [o for o in stand_in.origins if o.is_category and o.evidence == "values"]
    if not any(map(is_read, categories)):
        return list(stand_in.origins)
    return [
        origin.model_copy(update={"is_commonplace": True}) if origin in categories else origin
        for origin in stand_in.origins
    ]


def _denies_origin(deny: Deny, origin: Origin) -> bool:
    return denies(deny, origin) and (bool(deny.columns) or not origin.is_commonplace)


def _denies_by_name(role: Role, place: Place) -> bool:
    return any(_names(deny, place) and denies(deny, place) for deny in role.deny)


def _names(entry: Grant | Deny, place: Place) -> bool:
    if place.column:
        return covers(entry, place.table) and place.key[1] in map(str.lower, entry.columns)
    return place.key[0] in map(str.lower, entry.tables)


def _hold_by_name(role: Role, origin: Origin) -> Hold | None:
    """The hold for a role that names the origin in a rule that restricts it."""
    if any(_names(deny, origin) for deny in role.deny):
        return Hold.DENY
    for grant in role.grants:
        masked = {name.lower() for name, how in grant.columns.items() if how != Treatment.CLEAR}
        restricts = origin.key[1] in masked if origin.column else masked or _row_rule(grant)
        if restricts and _names(grant, origin):
            return Hold.UNLESS_NAMED
    return None


def _shows_more(
    grant: Grant, stand_in: StandIn, earlier: list[Grant], origin: Origin, policy: PolicyFile
) -> bool:
    """Whether the grant shows more of the stand-in than the earlier ones show of the origin."""
    if stand_in.column is None:
        return not _for_same_rows(grant, earlier)
    treatment = treatment_of(stand_in, grant, policy)
    limit = limit_for(grant, earlier, origin, policy)
    return not shows_no_more(treatment, limit)


def limit_for(grant: Grant, earlier: list[Grant], origin: Origin, policy: PolicyFile) -> Treatment:
    """Returns the clearest treatment that the grant may give a stand-in for this column.

    `earlier` holds the role's grants on the origin's table. Only those that admit all of this
    grant's rows count, since the others show the origin to the role in fewer rows.
    """
    shown = {treatment_of(origin, old, policy) for old in earlier}
    if len(shown) == 1 and origin.is_commonplace:  # a rule on rows says nothing of ids and dates
        return shown.pop()
    alike = (treatment_of(origin, old, policy) for old in _for_same_rows(grant, earlier))
    return min(alike, key=rank, default=Treatment.HIDDEN)


def _for_same_rows(grant: Grant, earlier: list[Grant]) -> list[Grant]:
    """Those that admit every row that the grant does."""
    return [old for old in earlier if _row_rule(old) in (None, _row_rule(grant))]


def _row_rule(grant: Grant) -> tuple[object, ...] | None:
    """What limits the grant's rows, or None if it gives them all."""
    return (grant.rows, grant.follows, grant.via) if grant.rows or grant.follows else None
