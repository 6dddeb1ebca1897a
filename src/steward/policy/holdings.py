"""The roles that a subject holds at one moment, through groups and inheritance."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from steward.policy.casbin_rules import Link, node
from steward.policy.definitions import IndexedRole
from steward.policy.subjects import Seat, Subject


@dataclass(frozen=True)
class Holding:
    seat: Seat
    role: IndexedRole
    min_group_size: int  # 0, unless every way to the role leads through a metrics-only one


def current(expires: datetime | None, now: datetime) -> bool:
    return expires is None or now < expires


def holdings_of(
    subject: Subject, role_named: Callable[[str], IndexedRole], now: datetime
) -> list[Holding]:
    found = []
    for seat in subject.seats:
        sizes: dict[str, int] = {}
        pending = [(held.role, 0) for held in seat.memberships if current(held.expires, now)]
        while pending:
            name, size = pending.pop(0)
            entry = role_named(name).entry
            size = max(size, entry.min_group_size if entry.metrics_only else 0)
            if name not in sizes or size < sizes[name]:
                sizes[name] = size
                pending += [(parent, size) for parent in entry.inherits]
        found += [Holding(seat, role_named(name), size) for name, size in sizes.items()]
    return found


def links_of(subject: Subject, now: datetime) -> list[Link]:
    """Casbin's `g` rules from this subject to its groups and first roles."""
    own = node(subject.kind, subject.id)
    links = []
    for seat in subject.seats:
        holder = own if seat.group is None else node("group", seat.group)
        links += [(own, holder)] if seat.group is not None else []
        held = (m.role for m in seat.memberships if current(m.expires, now))
        links += [(holder, node("role", role)) for role in held]
    return links
