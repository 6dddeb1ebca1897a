"""A policy and the directory as separate entries, each found by its key."""

import hashlib
import json
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cached_property, lru_cache

from pydantic import BaseModel, TypeAdapter

from steward.core.errors import StewardError
from steward.policy.file import Holder, PolicyFile, Role, User
from steward.policy.patterns import NameIndex
from steward.policy.stand_ins.model import StandIn

PERSON = "person"  # the one kind that comes from the directory
READER = "reader"  # the documents whose access lists have this entry
HELD = ("stand_ins", "held")  # the stand-ins that are kept from some role

Key = tuple[str, str]  # kind and key

STAND_INS = TypeAdapter(list[StandIn])
_MOMENTS = TypeAdapter(dict[str, datetime])
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def id_key(id_: str) -> str:
    """An e-mail address is the same in any letter case. Other ids, such as Teams', are not.

    Only ASCII is folded, or a look-alike such as the Kelvin sign would name someone else.
    """
    id_ = id_.strip()
    return id_.translate(_ASCII_LOWER) if "@" in id_ else id_


def group_key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


class NamedUser(BaseModel, frozen=True):
    id: str
    entry: User

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.entry.aliases)


class Person(BaseModel, frozen=True):
    """Someone whom the directory lists, or once listed."""

    id: str
    aliases: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    attributes: dict[str, tuple[str, ...]] = {}
    left: bool = False

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.aliases)


class IndexedRole:
    def __init__(self, name: str, body: str) -> None:
        entry = Role.model_validate_json(body)
        self.name = name
        self.entry = entry
        self.digest = hashlib.sha256(body.encode()).hexdigest()
        self.grants = NameIndex(
            (table, position)
            for position, grant in enumerate(entry.grants, start=1)
            for table in grant.tables
        )
        self.denies = NameIndex(
            (table, position)
            for position, deny in enumerate(entry.deny, start=1)
            for table in deny.tables
        )
        self.expiries = sorted({grant.expires for grant in entry.grants if grant.expires})


def policy_entries(policy: PolicyFile) -> Iterator[tuple[Key, str]]:
    for name, role in policy.roles.items():
        yield ("role", name), role.model_dump_json(exclude_defaults=True)
    for id_, user in policy.users.items():
        named = NamedUser(id=id_, entry=user)
        body = named.model_dump_json(exclude_defaults=True)
        yield from ((("user", id_key(alias)), body) for alias in named.ids)
    for name, group in policy.groups.items():
        yield ("group", group_key(name)), group.model_dump_json(exclude_defaults=True)
    for name, channel in policy.channels.items():
        yield ("channel", name), channel.model_dump_json(exclude_defaults=True)
    yield ("setting", "not_pii"), json.dumps(sorted(name.lower() for name in policy.not_pii))
    if policy.reviewed:
        yield ("setting", "reviewed"), _MOMENTS.dump_json(policy.reviewed_at).decode()


def person_entries(people: Iterable[Person]) -> Iterator[tuple[Key, str]]:
    for person in people:
        body = person.model_dump_json(exclude_defaults=True)
        yield from (((PERSON, id_key(id_)), body) for id_ in person.ids)


class Definitions:
    """One state of the entries. `read` returns the body at a key, or None."""

    def __init__(self, read: Callable[[Key], str | None], version: int) -> None:
        self.read = lru_cache(maxsize=20_000)(read)
        self.version = version
        self.role = lru_cache(maxsize=5_000)(self._role)

    def user(self, id_: str) -> NamedUser | None:
        body = self.read(("user", id_key(id_)))
        return NamedUser.model_validate_json(body) if body else None

    def person(self, id_: str) -> Person | None:
        body = self.read((PERSON, id_key(id_)))
        return Person.model_validate_json(body) if body else None

    def group(self, name: str) -> Holder | None:
        body = self.read(("group", group_key(name)))
        return Holder.model_validate_json(body) if body else None

    def channel(self, name: str) -> Holder | None:
        body = self.read(("channel", name))
        return Holder.model_validate_json(body) if body else None

    def documents(self, reader: str) -> list[int]:
        return list(json.loads(self.read((READER, reader)) or "[]"))

    @cached_property
    def not_pii(self) -> frozenset[str]:
        return frozenset(json.loads(self.read(("setting", "not_pii")) or "[]"))

    @cached_property
    def stand_ins(self) -> dict[str, list[StandIn]]:
        """Those that are held and not yet decided, by their table in lower case."""
        reviewed = _MOMENTS.validate_json(self.read(("setting", "reviewed")) or "{}")
        by_table: dict[str, list[StandIn]] = {}
        for stand_in in STAND_INS.validate_json(self.read(HELD) or "[]"):
            if stand_in.holds and not stand_in.is_decided(reviewed):
                by_table.setdefault(stand_in.key[0], []).append(stand_in)
        return by_table

    def _role(self, name: str) -> IndexedRole:
        body = self.read(("role", name))
        if body is None:  # going on without it could lose a deny
            raise StewardError("The stored policy lacks one of its roles. Import it again.")
        return IndexedRole(name, body)
