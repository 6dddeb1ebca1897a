"""Keeps stand-ins in the state database. Write only while holding the policy's lock."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from steward.policy.file import PolicyFile
from steward.policy.stand_ins.holds import combined_holds, with_first_holds, with_later_holds
from steward.policy.stand_ins.model import StandIn
from steward.policy.tables import stand_ins

# Each of a thousand daily shards resembles all the others. Those that cause a hold come first.
MAX_ORIGINS = 20

_ALL = sa.select(stand_ins.c.body).order_by(stand_ins.c.table_name, stand_ins.c.column_name)


def read_stand_ins(connection: sa.Connection) -> list[StandIn]:
    return [StandIn.model_validate_json(body) for body in connection.scalars(_ALL)]


def read_held(connection: sa.Connection) -> str:
    """Those that are kept from some role, as a JSON list."""
    return f"[{','.join(connection.scalars(_ALL.where(stand_ins.c.is_held)))}]"


def add_found(
    connection: sa.Connection,
    found: Iterable[StandIn],
    policies: Sequence[PolicyFile],
    now: datetime,
) -> list[StandIn]:
    """Stores what an ingest found, with the holds that the policies call for, and returns it.

    The first of the policies is the active one.
    """
    known = {stand_in.key: stand_in for stand_in in read_stand_ins(connection)}
    reviewed = policies[0].reviewed_at if policies else {}
    undecided = {key: each for key, each in known.items() if not each.is_decided(reviewed)}
    stored = []
    for stand_in in found:
        stand_in = with_first_holds(_with_inheritance(stand_in, undecided), policies, now)
        # A decision names this moment, so no earlier one may cover it.
        found_at = now.replace(microsecond=0)
        if earlier := known.get(stand_in.key):
            found_at = max(found_at, earlier.found_at + timedelta(seconds=1))
        changes = {"origins": stand_in.origins[:MAX_ORIGINS], "found_at": found_at}
        stored.append(stand_in.model_copy(update=changes))
        write_stand_in(connection, stored[-1])
    return stored


def follow_policy(connection: sa.Connection, policy: PolicyFile, now: datetime) -> None:
    """Brings the holds in line with a policy that is becoming the active one."""
    for stand_in in read_stand_ins(connection):
        if (revised := with_later_holds(stand_in, policy, now)) != stand_in:
            write_stand_in(connection, revised)


def _with_inheritance(stand_in: StandIn, undecided: dict[tuple[str, str], StandIn]) -> StandIn:
    """A copy of an undecided stand-in is held as that one is, and for the same origins."""
    earlier = [undecided[stand_in.key]] if stand_in.key in undecided else []
    for origin in stand_in.origins:
        other = undecided.get(origin.key)
        # Else clearing a stale name would never end its hold on all that is new beside it.
        if other and not (other.awaits_return and origin.evidence in ("missing", "namesake")):
            earlier.append(other)
    origins = {origin.key: origin for origin in stand_in.origins}
    for origin in (origin for other in earlier for origin in other.origins):
        origins.setdefault(origin.key, origin)
    if stand_in.key in origins and origins[stand_in.key].evidence != "returned":
        del origins[stand_in.key]  # it has been renamed back
    for origin in stand_in.origins:
        # A column that was copied out of a table that is held as a whole.
        whole = undecided.get((origin.key[0], ""))
        is_telling = not origin.is_commonplace and origin.evidence != "namesake"
        if whole and origin.column and origin.key[0] != stand_in.key[0] and is_telling:
            earlier.append(whole)
    holds = stand_in.holds
    for other in earlier:
        holds = combined_holds(holds, other.holds)
    return stand_in.model_copy(update={"origins": tuple(origins.values()), "holds": holds})


def write_stand_in(connection: sa.Connection, stand_in: StandIn) -> None:
    """Stores it, in place of any earlier record of the same table or column."""
    key = dict(zip(("table_name", "column_name"), stand_in.key, strict=True))
    body = stand_in.model_dump_json(exclude_defaults=True)
    connection.execute(stand_ins.delete().filter_by(**key))
    connection.execute(stand_ins.insert().values(**key, is_held=bool(stand_in.holds), body=body))
