"""The active policy: where it is changed, and where every query gets its subject's access."""

import time
from collections.abc import Callable, Mapping, Sequence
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
from steward.policy.admin.state import PolicyState
from steward.policy.definitions import Definitions, Key
from steward.policy.file import PolicyFile, parse_policy
from steward.policy.passes import ending_passes_of_removed
from steward.policy.pause import PauseSwitch
from steward.policy.request import Refused, SystemSubject
from steward.policy.resolver import Clock, Resolver, utc_now
from steward.policy.stand_ins import store as stand_ins
from steward.policy.stand_ins.model import StandIn
from steward.policy.stand_ins.returning import left_without_rule
from steward.policy.validation import checked_policy
from steward.policy.versions import Head, digest_of

FILE_AUTHOR = "system:file"  # nobody knows who edited it
LOCK = "policy"
MAX_FILE_VERSIONS = 30  # how many earlier versions an edit to the file is compared with
MAX_WARNINGS = 20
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
        self._judged: tuple[object, list[str] | str] = (None, [])  # its warnings, or its error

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

    def active_policy(self) -> PolicyFile:
        """Returns the active version, or an empty policy if there is none yet."""
        if not self.head().version:
            return PolicyFile()
        return parse_policy(self.text(), "the active policy")

    def checked(self, text: str, source: str) -> PolicyFile:
        """Parses and validates a policy. What was wrong with the active one already is no error."""

        def accepted() -> PolicyFile:
            with store_errors("read"), self.state.connect() as connection:
                if versions.has_text(connection, text):  # as in a rollback
                    return parse_policy(text, source)
            return self.active_policy()

        return checked_policy(text, source, self.catalogs.current(), accepted)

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
        policy = self.checked(text, source)
        with store_errors("written"), exclusive(self.state, LOCK) as connection:
            first(connection)
            return self._activate(connection, policy, text, source, author, reason)

    def state_of(
        self,
        policy: PolicyFile,
        people: Mapping[Key, str] | None = None,
        catalog: Snapshot | None = None,
    ) -> PolicyState:
        """A policy, active or not, over today's catalog, stand-ins and directory."""
        with store_errors("read"), self.state.connect() as connection:
            people = versions.read_entries(connection, people=True) if people is None else people
            found = stand_ins.read_stand_ins(connection)
        return PolicyState(policy, people, catalog or self.catalogs.current(), self._clock, found)

    def recent_policies(self) -> list[PolicyFile]:
        with store_errors("read"), self.state.connect() as connection:
            return _recent_policies(connection)

    def add_stand_ins(self, found: Sequence[StandIn]) -> None:
        """Keeps each from the roles that are restricted on its origins, from the next query on."""
        if not found:
            return
        with store_errors("written"), exclusive(self.state, LOCK) as connection:
            policies = _recent_policies(connection)
            stored = stand_ins.add_found(connection, found, policies, self._clock())
            if held := {each.name: sorted(each.holds) for each in stored if each.holds}:
                versions.move_revision(connection)
                version, details = versions.read_head(connection).version, {"hidden": held}
                entry = Entry("stand_ins", "system:ingest", policy_version=version, details=details)
                self.audit.append(entry, connection)

    def sync(self, path: Path) -> list[str]:
        """Imports an edit to the file, less what it loosens, and returns warnings.

        If the file is not valid, raises and changes nothing.
        """
        stamp = _stamp(path)
        if stamp is not None and stamp == self._synced:
            return []
        text, head = read_text(path), self.head()
        if digest_of(text) == head.file_digest:
            self._synced = stamp
            return []
        # Every question comes here, so a file that is not in step is judged only once.
        attempt = (digest_of(text), head, self.catalogs.current().version)
        if attempt != self._judged[0]:
            try:
                self._judged = (attempt, self._import_file(text, str(path), head))
            except ConfigError as error:
                self._judged = (attempt, str(error))
        if isinstance(outcome := self._judged[1], str):
            raise ConfigError(outcome)
        return outcome

    def _import_file(self, text: str, source: str, head: Head) -> list[str]:
        # Imported here: the YAML editor takes a while to load, and most commands need none.
        from steward.policy.admin.check import policy_warnings
        from steward.policy.admin.file_edits import FileEdit, sort_edit

        digest = digest_of(text)
        policy = self.checked(text, source)
        if head.file_digest and head.digest not in (head.file_digest, digest):
            raise ConfigError(
                f"{source} was edited, but version {head.version} of the policy did not come "
                f"from it. Compare them with `steward policy diff {source}`, then run "
                f"`steward policy import {source}` to replace that version."
            )
        with store_errors("read"), self.state.connect() as connection:
            earlier = versions.read_since_import(connection, FILE_AUTHOR, MAX_FILE_VERSIONS)
        edit = FileEdit(text) if digest == head.digest else sort_edit(text, earlier, self.state_of)
        if edit.waiting:
            policy = parse_policy(edit.live, source)
        with store_errors("written"), exclusive(self.state, LOCK) as connection:
            is_overtaken = versions.read_head(connection) != head or text != read_text(Path(source))
            if not is_overtaken:
                reason = "The file changed" + (", and part of that waits" if edit.waiting else "")
                version = self._activate(connection, policy, edit.live, source, FILE_AUTHOR, reason)
                versions.mark_file_in_step(connection, digest_of(edit.live))
        if is_overtaken:  # by another process or a later edit, while this one was checked
            return self.sync(Path(source))
        warnings = [edit.warning(source)] if edit.waiting else []
        if head.version and version != head.version:
            warnings += policy_warnings(self.state_of(policy))[:MAX_WARNINGS]
        return warnings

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
        if head.version:
            roles, catalog = versions.read_roles(connection), self.catalogs.current()
            if gone := left_without_rule(roles, policy.roles, catalog):
                stand_ins.add_found(connection, gone, [policy], self._clock())
        with ending_passes_of_removed(connection, self.audit, author):
            version = versions.add_version(connection, policy, text, source, author, reason)
        stand_ins.follow_policy(connection, policy, self._clock())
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


def _recent_policies(connection: sa.Connection) -> list[PolicyFile]:
    """The active one and those since the last import: what a half-saved file drops comes back."""
    texts = versions.read_since_import(connection, FILE_AUTHOR, MAX_FILE_VERSIONS)
    return [parse_policy(text, "the policy") for text in texts]


def _stamp(path: Path) -> object:
    """What changes when the file does, or None if that cannot be relied on."""
    try:
        status = path.stat()
    except OSError:
        return None
    settled = time.time() - status.st_ctime > SETTLED_AFTER_SECONDS
    return (path, status.st_ino, status.st_ctime_ns, status.st_size) if settled else None
