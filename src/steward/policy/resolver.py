"""Turns ids into access under one state of the policy, the directory and the catalog."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache

from steward.catalog.snapshot import Snapshot
from steward.policy.definitions import Definitions, IndexedRole
from steward.policy.documents.readers import readers_of
from steward.policy.file import Grant, Holder, Role
from steward.policy.holdings import current, holdings_of
from steward.policy.request import SystemSubject
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Seat, Subject, find_channel, find_person

CACHED_SUBJECTS = 2_000

Clock = Callable[[], datetime]

_EVERYTHING = Role(grants=(Grant(tables=("*",), pii="clear"),))
_SYSTEM_ROLE = IndexedRole("system", _EVERYTHING.model_dump_json(exclude_defaults=True))
_SYSTEM_SEAT = Seat(None, Holder.model_validate({"roles": "system"}).roles, {})


def utc_now() -> datetime:
    return datetime.now(UTC)


class Resolver:
    """Keeps each subject's access until one of their grants or roles expires."""

    def __init__(self, definitions: Definitions, catalog: Snapshot, clock: Clock = utc_now) -> None:
        self.definitions = definitions
        self.catalog = catalog
        self._clock = clock
        self.person = lru_cache(CACHED_SUBJECTS)(lambda id_: find_person(definitions, id_))
        self.channel = lru_cache(CACHED_SUBJECTS)(lambda name: find_channel(definitions, name))
        self._resolved: dict[tuple[str, str], SubjectAccess] = {}

    def access(self, subject: Subject) -> SubjectAccess:
        key, now = (subject.kind, subject.id), self._clock()
        found = self._resolved.get(key)
        if found is None or not current(found.valid_until, now):
            if len(self._resolved) >= CACHED_SUBJECTS:
                self._resolved.clear()
            found = self._resolved[key] = self._build(subject, self.catalog, now)
        return found

    def system_access(self, system: SystemSubject, draft: Snapshot | None) -> SubjectAccess:
        subject = Subject("system", str(system), (_SYSTEM_SEAT,))
        return self._build(subject, draft, self._clock()) if draft else self.access(subject)

    def _build(self, subject: Subject, catalog: Snapshot, now: datetime) -> SubjectAccess:
        known = self.definitions
        role_named = (lambda _: _SYSTEM_ROLE) if subject.kind == "system" else known.role
        readers = set(readers_of(subject, holdings_of(subject, role_named, now)))
        documents = frozenset(found for reader in readers for found in known.documents(reader))
        stand_ins = {} if subject.kind == "system" else known.stand_ins
        return SubjectAccess(
            subject, role_named, known.not_pii, catalog, known.version, now, documents, stand_ins
        )
