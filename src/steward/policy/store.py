"""The active policy: where it is changed, and where every query gets its subject's access."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog, store_errors
from steward.catalog.snapshot import Snapshot
from steward.catalog.store import CatalogStore
from steward.core.documents import read_text
from steward.core.errors import ConfigError
from steward.core.state import exclusive
from steward.policy import versions
from steward.policy.access import Access
from steward.policy.definitions import Definitions, Key
from steward.policy.file import PolicyFile
from steward.policy.passes import ending_passes_of_removed
from steward.policy.pause import PauseSwitch
from steward.policy.request import Refused, SystemSubject
from steward.policy.resolver import Clock, Resolver, utc_now
from steward.policy.validation import checked_policy
from steward.policy.versions import Head, digest_of

FILE_AUTHOR = "system:file"  # nobody knows who edited it
LOCK = "policy"
# A file can change again within its clock's resolution and keep the same time and size.
SETTLED_AFTER_SECONDS = 2

T = TypeVar("T")


class _Superseded(Exception):
    """The entries changed while a subject's were being read."""


class PolicyStore:
    def __init__(
        self, state: sa.Engine, catalogs: CatalogStore, audit: AuditLog, clock: Clock = utc_now
    ) -> None:
        self.state = state
        self.catalogs = catalogs
        self.audit = audit
        self.pause = PauseSwitch(audit)
        self._clock = clock
        self._current: tuple[int, Resolver] | None = None
        self._synced: object = None
        self._rejected: tuple[object, str] = (None, "")

    def identify(self, *ids: str) -> str | None:
        """The id in the policy of the first of these that it knows. A leaver's comes first."""
        found = self.resolve(lambda resolver: list(filter(None, map(resolver.person, ids))))
        known = [person for person in found if person.left] or [p for p in found if p.seats]
        return known[0].id if known else None

    def access(self, subject: str) -> Access:
        def of_person(resolver: Resolver) -> Access:
            person = resolver.person(subject)
            if person and person.seats:
                return resolver.access(person)
            if person and person.left:
                fix = "They are no longer active in the directory."
            else:
                fix = "Ask an admin to add this id to the policy."
            raise Refused("unknown_subject", f"{subject[:200]} has no access to Steward. {fix}")

        return self.resolve(of_person)

    def channel_access(self, channel: str) -> Access | None:
        def of_channel(resolver: Resolver) -> Access | None:
            found = resolver.channel(channel)
            access = resolver.access(found) if found else None
            return access if access and access.roles else None

        return self.resolve(of_channel)

    def system_access(self, subject: SystemSubject, draft: Snapshot | None = None) -> Access:
        return self.resolve(lambda resolver: resolver.system_access(subject, draft))

    def resolve(self, ask: Callable[[Resolver], T]) -> T:
        """Ask something of the newest state, never of a mix of two."""
        while True:
            try:
                with store_errors("read"):
                    return ask(self._resolver())
            except _Superseded:
                continue

    def head(self) -> Head:
        with store_errors("read"), self.state.connect() as connection:
            return versions.read_head(connection)

    def text(self, version: int | None = None) -> str:
        with store_errors("read"), self.state.connect() as connection:
            return versions.read_version(connection, version)

    def history(self) -> list[versions.Version]:
        with store_errors("read"), self.state.connect() as connection:
            return versions.read_history(connection)

    def is_known(self, path: Path) -> bool:
        """Whether the file's text is in the history, so that overwriting it loses nothing."""
        head = self.head()
        try:
            return digest_of(read_text(path)) in (head.digest, head.file_digest)
        except ConfigError:
            return False

    def import_text(
        self,
        text: str,
        source: str,
        author: str,
        reason: str,
        first: Callable[[sa.Connection], None] = lambda _: None,
    ) -> int:
        """Validate it and make it the active version, whose number is returned.

        `first` runs under the same lock and transaction, and stops the change by raising.
        """
        policy = checked_policy(text, source, self.catalogs.current())
        with store_errors("written"), exclusive(self.state, LOCK) as connection:
            first(connection)
            return self._activate(connection, policy, text, source, author, reason)

    def sync(self, path: Path) -> None:
        """Import the file if it changed. If it is not valid, raise and change nothing."""
        stamp = _stamp(path)
        if stamp is not None and stamp == self._synced:
            return
        text = read_text(path)
        if digest_of(text) != self.head().file_digest:
            self._import_file(text, str(path))
        self._synced = stamp

    def _import_file(self, text: str, source: str) -> None:
        digest, catalog = digest_of(text), self.catalogs.current()
        attempt, problem = self._rejected
        if attempt == (digest, catalog.version):
            raise ConfigError(problem)
        try:
            policy = checked_policy(text, source, catalog)
        except ConfigError as error:
            self._rejected = ((digest, catalog.version), str(error))
            raise
        with store_errors("written"), exclusive(self.state, LOCK) as connection:
            head = versions.read_head(connection)
            if digest == head.file_digest or text != read_text(Path(source)):
                return  # another process imported it, or a later edit, while this one was checked
            if head.file_digest and head.digest not in (head.file_digest, digest):
                raise ConfigError(
                    f"{source} was edited, but version {head.version} of the policy did not come "
                    f"from it. Compare them with `steward policy diff {source}`, then run "
                    f"`steward policy import {source}` to replace that version."
                )
            self._activate(connection, policy, text, source, FILE_AUTHOR, "The file changed")
            versions.mark_file_in_step(connection, digest)

    def _activate(
        self,
        connection: sa.Connection,
        policy: PolicyFile,
        text: str,
        source: str,
        author: str,
        reason: str,
    ) -> int:
        head, digest = versions.read_head(connection), digest_of(text)
        if digest == head.digest:
            return head.version
        with ending_passes_of_removed(connection, self.audit, author):
            version = versions.add_version(connection, policy, text, source, author, reason)
        details = {"source": source, "digest": digest}
        entry = Entry("policy_change", author, policy_version=version, details=details, note=reason)
        self.audit.append(entry, connection)
        return version

    def _resolver(self) -> Resolver:
        head, catalog = self.head(), self.catalogs.current()
        revision, resolver = self._current or (None, None)
        if resolver is not None and revision == head.revision:
            if resolver.catalog is catalog:
                return resolver
            definitions = resolver.definitions
        else:
            definitions = Definitions(lambda key: self._read(key, head.revision), head.version)
        resolver = Resolver(definitions, catalog, self._clock)
        self._current = (head.revision, resolver)
        return resolver

    def _read(self, key: Key, revision: int) -> str | None:
        with self.state.connect() as connection:
            body = versions.read_entry(connection, key)
            if versions.read_head(connection).revision != revision:
                raise _Superseded
        return body


def _stamp(path: Path) -> object:
    """What changes when the file does, or None if that cannot be relied on."""
    try:
        status = path.stat()
    except OSError:
        return None
    settled = time.time() - status.st_ctime > SETTLED_AFTER_SECONDS
    return (path, status.st_ino, status.st_ctime_ns, status.st_size) if settled else None
