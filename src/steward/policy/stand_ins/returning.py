"""Holds back a column or table that returns after the rule on it was cleared as stale."""

from collections.abc import Iterator, Mapping

from steward.catalog.snapshot import Snapshot
from steward.policy.access import Treatment
from steward.policy.file import PolicyFile, Role
from steward.policy.stand_ins.holds import combined_holds
from steward.policy.stand_ins.model import Hold, Origin, Place, StandIn
from steward.policy.validation import Tables


def left_without_rule(
    before: Mapping[str, Role], after: Mapping[str, Role], catalog: Snapshot
) -> list[StandIn]:
    """A stand-in for each thing that has gone, and whose restriction this change removes.

    It has no effect unless the thing comes back, as it does when a load is undone.
    """
    changed = [name for name in before if before[name] != after.get(name)]
    kept = {
        (name, place.key, hold)
        for name in changed
        if name in after
        for place, hold in _stale_restrictions(name, after[name], catalog)
    }
    found: dict[tuple[str, str], StandIn] = {}
    for name in changed:
        for place, hold in _stale_restrictions(name, before[name], catalog):
            if (name, place.key, hold) not in kept:
                origin = Origin(table=place.table, column=place.column, evidence="returned")
                holds = found[place.key].holds if place.key in found else {}
                found[place.key] = StandIn(
                    table=place.table,
                    column=place.column,
                    origins=(origin,),
                    holds=combined_holds(holds, {name: hold}),
                )
    return list(found.values())


def _stale_restrictions(name: str, role: Role, catalog: Snapshot) -> Iterator[tuple[Place, Hold]]:
    for problem in Tables(catalog).problems(PolicyFile(roles={name: role})):
        match problem.path:
            case (_, _, "deny", _, key, str(stale)):
                hold = Hold.DENY
            case (_, _, "grants", int(position), "columns" as key, str(stale)):
                if role.grants[position].columns[stale] is Treatment.CLEAR:
                    continue
                hold = Hold.UNLESS_NAMED
            case _:
                continue
        for table in problem.valid_on(catalog):
            column = table.column(stale) if key == "columns" else None
            yield Place(table=table.name, column=column), hold
