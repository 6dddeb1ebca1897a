"""Every id under which one person's words may have been stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa

from steward.core.documents import parse_yaml
from steward.policy import definitions, tables
from steward.policy.definitions import PERSON, id_key

Ids = frozenset[str]
Listing = tuple[str, ...]  # an id, followed by its aliases


@dataclass(frozen=True)
class Person:
    ids: Ids
    others: Ids = frozenset()  # other people's, which may differ from these only in letter case
    doubtful: Ids = frozenset()  # users who share an alias with them, and are taken to be others

    def __contains__(self, stored: str) -> bool:
        return stored.strip().lower() in self._lowered and id_key(stored) not in self.others

    @cached_property
    def _lowered(self) -> Ids:
        return frozenset(id_.lower() for id_ in self.ids)


class People:
    """Everyone whom the policy or the directory lists, or ever listed."""

    def __init__(self, state: sa.Engine) -> None:
        today = sa.select(tables.entries.c.body).filter_by(kind=PERSON)
        with state.connect() as connection:
            policies = list(_policies(connection))
            directory = _directory(connection, today)
            past = _directory(connection, sa.select(tables.past_people.c.body))
        rosters = [*policies[:1], directory, *policies[1:]]
        self._today = directory.union(*policies[:1])
        self._names = [{listing[0] for listing in roster} for roster in rosters]
        # The newest first, so that an id belongs to whoever holds it today.
        newest_first = (listing for roster in (*rosters, past) for listing in sorted(roster))
        self._listings = list(dict.fromkeys(newest_first))
        self._known = {id_ for listing in self._listings for id_ in listing}

    def called(self, given: str) -> Person:
        """Follows shared ids into the past, so a renamed person is found by an alias they kept."""
        key = id_key(given)
        ids = {key} & self._known or {id_ for id_ in self._known if id_.lower() == key.lower()}
        own = self._sharing(ids, [])[:1]
        while own:
            ids = {id_ for listing in own for id_ in listing}
            rest = self._sharing(ids, own)
            found = [listing for listing in rest if self._is_same_person(listing, own, rest)]
            if not found:
                ids -= {id_ for listing in rest if listing in self._today for id_ in listing}
                doubtful = {listing[0] for listing in rest} - ids
                return Person(frozenset(ids), frozenset(self._known - ids), frozenset(doubtful))
            own.append(found[0])
        return Person(frozenset([key]), frozenset(self._known))

    def _sharing(self, ids: set[str], own: list[Listing]) -> list[Listing]:
        return [each for each in self._listings if not ids.isdisjoint(each) and each not in own]

    def _is_same_person(self, listing: Listing, own: list[Listing], rest: list[Listing]) -> bool:
        """In doubt it is not, since an alias can move from one person to another."""
        name, ids = listing[0], {id_ for each in own for id_ in each}
        ids_today = {id_ for each in own if each in self._today for id_ in each}
        if name in ids_today or any(name == each[0] for each in own):
            return True
        if any(self._were_side_by_side(name, each[0]) for each in own):
            return False
        if listing in self._today:  # a leaver's successor may have been given their alias
            return name in ids or not ids_today.isdisjoint(listing)
        rivals = (other for other in rest if self._were_side_by_side(name, other[0]))
        return all(_likeness(other, ids) < _likeness(listing, ids) for other in rivals)

    def _were_side_by_side(self, one: str, other: str) -> bool:
        return one != other and any(one in names and other in names for names in self._names)


def _likeness(listing: Listing, ids: set[str]) -> tuple[int, int]:
    """A shared e-mail address says more than any other shared alias."""
    shared = ids.intersection(listing)
    return sum("@" in id_ for id_ in shared), len(shared)


def _policies(connection: sa.Connection) -> Iterator[set[Listing]]:
    """The users of each version, the newest first."""
    versions = tables.versions.c
    for number in connection.scalars(sa.select(versions.version).order_by(-versions.version)).all():
        text = connection.scalars(sa.select(versions.text).filter_by(version=number)).one()
        users = parse_yaml(text, f"Policy version {number}").get("users") or {}
        roster = set()
        for name, user in users.items():
            aliases = (user or {}).get("aliases") or []
            aliases = aliases if isinstance(aliases, list) else [aliases]
            roster.add(tuple(id_key(str(id_)) for id_ in (name, *aliases)))
        yield roster


def _directory(connection: sa.Connection, bodies: sa.Executable) -> set[Listing]:
    people = map(definitions.Person.model_validate_json, filter(None, connection.scalars(bodies)))
    return {tuple(map(id_key, person.ids)) for person in people}
