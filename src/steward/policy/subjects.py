"""Who an id names, and which roles and attributes they hold."""

from collections.abc import Mapping
from dataclasses import dataclass

from steward.policy.access import Attribute
from steward.policy.definitions import Definitions, NamedUser, Person, group_key
from steward.policy.file import Duty, Membership


@dataclass(frozen=True)
class Seat:
    """Roles held one way, with the attributes that their conditions take.

    Each group is a seat of its own. Pooling two groups' attributes would show one group's
    columns for the other group's rows.
    """

    group: str | None  # None for the subject's own roles
    memberships: tuple[Membership, ...]
    attributes: Mapping[str, Attribute]


@dataclass(frozen=True)
class Subject:
    kind: str  # user, channel or system
    id: str
    seats: tuple[Seat, ...] = ()
    left: bool = False
    duties: frozenset[Duty] = frozenset()


def find_person(definitions: Definitions, id_: str) -> Subject | None:
    user, people = _records(definitions, id_)
    if user is None and not people:
        return None
    name = user.id if user else people[0].id
    if any(person.left for person in people):
        return Subject("user", name, left=True)
    own: dict[str, Attribute] = {
        key: values for person in people for key, values in person.attributes.items()
    }
    own |= user.entry.attributes if user else {}
    own["user"] = name
    seats = [Seat(None, user.entry.roles, own)] if user else []
    duties = set(user.entry.duties if user else ())
    for key in sorted({group_key(group) for person in people for group in person.groups}):
        if group := definitions.group(key):
            seats.append(Seat(key, group.roles, own | group.attributes))
            duties.update(group.duties)
    return Subject("user", name, tuple(seats), duties=frozenset(duties))


def find_channel(definitions: Definitions, name: str) -> Subject | None:
    channel = definitions.channel(name)
    if channel is None:
        return None
    return Subject("channel", name, (Seat(None, channel.roles, channel.attributes),))


def _records(definitions: Definitions, id_: str) -> tuple[NamedUser | None, list[Person]]:
    """The policy and the directory may know someone by different ids. One shared id links them."""
    user, person = definitions.user(id_), definitions.person(id_)
    if user is None and person is not None:
        user = next(filter(None, map(definitions.user, person.ids)), None)
    if user is None:
        return None, [person] if person else []
    listed = {found.id: found for found in filter(None, map(definitions.person, user.ids))}
    return user, list(listed.values())
