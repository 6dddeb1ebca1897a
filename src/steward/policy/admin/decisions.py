"""What waits for an admin after the warehouse has changed, and the policy edits that settle it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from steward.core.errors import ConfigError, did_you_mean
from steward.policy.access import Treatment
from steward.policy.admin.state import PolicyState
from steward.policy.file import Deny, Grant, PolicyFile
from steward.policy.stale import Problem
from steward.policy.stand_ins.holds import (
    covers,
    denies,
    grants_on,
    limit_for,
    origins_for,
    treatment_of,
)
from steward.policy.stand_ins.model import Hold, Place, StandIn
from steward.policy.treatments import YEAR_KINDS, rank, shows_no_more
from steward.policy.validation import stale_problems

CLEARED_STALE_NAMES = "Removed names that the warehouse has lost"

Document = dict[Any, Any]  # a policy as its YAML reads


@dataclass(frozen=True)
class Undecided:
    stand_in: StandIn
    roles: tuple[str, ...]  # those that would read it otherwise

    def in_words(self) -> str:
        roles = ", ".join(self.roles)
        cause = f"may stand in for {self.stand_in.origins_in_words()}"
        if self.stand_in.awaits_return:
            cause = "is back, and its rule was removed while it was gone"
        plural = "s" if len(self.roles) > 1 else ""
        return f"{self.stand_in.name} {cause}, so it is hidden from the role{plural} {roles}."


@dataclass(frozen=True)
class Waiting:
    stand_ins: list[Undecided]
    stale: list[Problem]

    def warnings(self) -> Iterator[str]:
        for each in self.stand_ins:
            command = f"steward policy decide {shlex.quote(each.stand_in.name)}"
            yield f"{each.in_words()} Run `{command}` with --same or --unrelated."
        for problem in self.stale:
            fix = " `steward policy decide --clear-stale` removes it." if problem.path else ""
            yield f"{problem.text} It fitted the warehouse once, so the policy stays valid.{fix}"


def waiting(state: PolicyState) -> Waiting:
    return Waiting(undecided(state), stale_problems(state.policy, state.catalog))


def reason_for(name: str, *, same: bool) -> str:
    """For the policy's history."""
    return f"{name} is {'the same as' if same else 'unrelated to'} the data that it resembles"


def undecided(state: PolicyState) -> list[Undecided]:
    """Each stand-in that is hidden from some role, less the columns of a table that is."""
    found = {
        stand_in.key: Undecided(stand_in, roles)
        for stand_in in state.stand_ins
        if _exists(stand_in, state) and (roles := tuple(_roles_held(stand_in, state.policy)))
    }
    return [
        each
        for (table, column), each in found.items()
        if not (column and (table, "") in found and {*each.roles} <= {*found[table, ""].roles})
    ]


def stand_ins_called(name: str, state: PolicyState) -> list[StandIn]:
    """The undecided column of that name, or the table with those of its columns that go with it."""
    held = [each for each in state.stand_ins if each.holds and _exists(each, state)]
    if column := [each for each in held if each.column and each.name.lower() == name.lower()]:
        return column
    in_table = [each for each in held if each.table.lower() == name.lower()]
    if not in_table:
        hint = did_you_mean(name, [each.stand_in.name for each in undecided(state)])
        raise ConfigError(f"No decision on '{name}' is waiting.{hint}")
    if in_table[0].column:
        return in_table
    # A column that resembles one in a third table is a question of its own.
    origins = {origin.key[0] for origin in in_table[0].origins}
    listed = {each.stand_in.key for each in undecided(state)}
    return [
        each
        for each in in_table
        if not each.column or (each.key not in listed and each.origins[0].key[0] in origins)
    ]


def decide(document: Document, stand_ins: list[StandIn], state: PolicyState, *, same: bool) -> None:
    """Edits the policy so that the stand-ins are hidden no longer.

    With `same`, each role first gets the rules for them that it has for their origins.
    """
    for stand_in in stand_ins if same else ():
        for name in state.policy.roles:
            _copy_rules(_role_in(document, name), name, stand_in, stand_ins, state)
    moments = {each.name: each.found_at.isoformat() for each in stand_ins}
    document["reviewed"] = {**(document.get("reviewed") or {}), **moments}


def clear_stale_names(document: Document, state: PolicyState) -> None:
    """Removes the names that the warehouse has lost, and the entries that they leave empty.

    The rule on an origin stays until its stand-in is decided, since that decision may copy it.
    """
    origins = [origin.key for each in undecided(state) for origin in each.stand_in.origins]
    in_use = {column or table for table, column in origins}
    for problem in stale_problems(state.policy, state.catalog):
        if problem.path[:1] == ("roles",) and str(problem.path[-1]).lower() in in_use:
            continue
        match problem.path:
            case (str(section), str(name)):
                document[section] = _without(document[section], name)
                if not document[section]:
                    del document[section]
            case ("roles", str(owner), str(section), int(position), str(key), str(name)):
                entry = _own_entry(_role_in(document, owner), section, position)
                entry[key] = _without(entry[key], name)
    for name in state.policy.roles:
        role = _role_in(document, name)
        # A deny that lost its last column would otherwise deny the whole table.
        for section, needed in (("grants", ["tables"]), ("deny", ["tables", "columns"])):
            entries = role.get(section) or []
            written = getattr(state.policy.roles[name], section)
            kept = [
                {key: value for key, value in entry.items() if value not in ({}, [])}
                for entry, before in zip(entries, written, strict=True)
                if all(entry.get(key) or not getattr(before, key) for key in needed)
            ]
            if kept != entries:
                role[section] = kept


def _exists(place: Place, state: PolicyState) -> bool:
    table = state.catalog.table(place.table)
    return table is not None and (not place.column or table.column(place.column.name) is not None)


def _roles_held(stand_in: StandIn, policy: PolicyFile) -> Iterator[str]:
    for name in sorted(stand_in.holds.keys() & policy.roles.keys()):
        giving = (grant for grant in policy.roles[name].grants if covers(grant, stand_in.table))
        if stand_in.is_denied_to(name) or any(stand_in.is_held_from(name, g) for g in giving):
            yield name


def _copy_rules(
    entry: Document, role: str, stand_in: StandIn, together: list[StandIn], state: PolicyState
) -> None:
    hold = stand_in.holds.get(role)
    if hold is None:
        return
    if stand_in.column and any(not each.column and role in each.holds for each in together):
        return  # its table is denied as a whole
    if hold is Hold.DENY or stand_in.column is None:
        # No grant can leave one table out of a pattern, or give it another condition.
        deny = {"tables": [stand_in.table]}
        deny |= {"columns": [stand_in.column.name]} if stand_in.column else {}
        if not any(denies(Deny(**each), stand_in) for each in entry.get("deny") or ()):
            entry["deny"] = [*(entry.get("deny") or ()), deny]
        return
    grants = state.policy.roles[role].grants
    treatments = {
        position: _treatment_like_origins(stand_in, grant, role, state)
        for position, grant in enumerate(grants)
        if covers(grant, stand_in.table)
    }
    if set(treatments.values()) == {Treatment.CLEAR}:  # the origin's rule has been removed since
        treatments = dict.fromkeys(treatments, Treatment.HIDDEN)
    for position, treatment in treatments.items():
        if treatment != treatment_of(stand_in, grants[position], state.policy):
            written = _own_entry(entry, "grants", position)
            others = _without(written.get("columns") or {}, stand_in.column.name)
            written["columns"] = {**others, stand_in.column.name: str(treatment)}


def _treatment_like_origins(
    stand_in: StandIn, grant: Grant, role: str, state: PolicyState
) -> Treatment:
    """The clearest treatment that shows no more than the role sees of any of the origins."""
    policy = state.policy
    limits = [treatment_of(stand_in, grant, policy)]
    for origin in origins_for(role, stand_in, policy, state.now):
        earlier = grants_on(origin.table, role, policy, state.now)
        if earlier or not origin.is_commonplace:
            limits.append(limit_for(grant, earlier, origin, policy))
    fitting = [t for t in Treatment if all(shows_no_more(t, limit) for limit in limits)]
    treatment = min(fitting, key=rank)
    is_dated = stand_in.column is not None and stand_in.column.kind in YEAR_KINDS
    return Treatment.REDACT if treatment is Treatment.YEAR and not is_dated else treatment


def _role_in(document: Document, name: str) -> Document:
    """The role's entry, as a copy of its own, since a YAML alias may share it with another."""
    key = next(key for key in document["roles"] if str(key) == name)
    document["roles"][key] = entry = dict(document["roles"][key] or {})
    return entry


def _own_entry(role: Document, section: str, position: int) -> Document:
    role[section] = [dict(entry) for entry in role[section]]
    entry: Document = role[section][position]
    return entry


def _without(names: Any, name: str) -> Any:
    if isinstance(names, dict):
        return {key: value for key, value in names.items() if str(key).lower() != name.lower()}
    listed = names if isinstance(names, list) else [names]
    return [each for each in listed if str(each).lower() != name.lower()]
