"""Checks that the audit key and the mask key are the ones that the state was written with.

The state keeps a fingerprint of each. A key is made only for a state that has used none, or
when an operator accepts that the old one is lost.
"""

import hmac
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa

from steward.audit.chain import AuditKey
from steward.audit.countersign import countersign, unverifiable
from steward.audit.entry import Entry
from steward.audit.log import AuditLog, store_errors
from steward.audit.tables import records
from steward.bot.service.tables import answers, chat_events, eval_runs, key_fingerprints
from steward.core.errors import StewardError
from steward.core.keys import (
    KEY_NAMES,
    KeyName,
    configured_key,
    find_key,
    key_file,
    key_required,
    key_variable,
    make_key,
    saved_key,
)
from steward.core.settings import Settings
from steward.core.state import exclusive

COST_OF_LOSS = {
    "audit": "Without it, the audit log so far cannot be verified.",
    "mask": "Without it, stored answers cannot be read and hashed values change.",
}
ROTATION = Entry("key_change", "system:keys", "system", rule="rotated")

_FINGERPRINTS = sa.select(key_fingerprints)

KeyTest = Callable[[bytes], bool]


class WrongKey(StewardError):
    """A key is missing, or is not the one that the state was written with."""

    exit_status = 2

    def __init__(self, problems: dict[KeyName, str]) -> None:
        names = " ".join(f"{name}-key" for name in problems)
        way_on = f"If there is no copy, run `steward state accept-loss {names} --reason TEXT`."
        super().__init__("\n".join([*problems.values(), way_on]))
        self.problems = problems


@dataclass(frozen=True)
class CheckedKeys:
    keys: dict[KeyName, bytes]  # with Postgres, only those that are set
    replaced: tuple[KeyName, ...] = ()  # the losses that were accepted


class KeyCheck:
    def __init__(self, state: sa.Engine, settings: Settings, folder: Path) -> None:
        self._state = state
        self._settings = settings
        self._folder = folder
        self._previous = [key.get_secret_value().encode() for key in settings.audit.previous_keys]

    def run(self, lost: Collection[KeyName] = (), by: Entry = ROTATION) -> CheckedKeys:
        """Return the keys, or raise WrongKey and change nothing.

        A key in `lost` may differ, and is made anew if there is none. `by` is who accepts that.
        """
        if not lost and (keys := self._unchanged_keys()) is not None:
            return CheckedKeys(keys)
        with store_errors("written"), exclusive(self._state, "keys") as connection:
            return self._update(connection, lost, by)

    def unverifiable_records(self, audit_key: bytes) -> int:
        """How many audit records were signed by neither this key nor a previous one."""
        with store_errors("read"), self._state.connect() as connection:
            return self._count_unverifiable(connection, audit_key)

    def _given_keys(self) -> dict[KeyName, bytes | None]:
        """With Postgres, a key that is not set stops only the commands that need it."""
        given = {name: find_key(name, self._settings, self._folder) for name in KEY_NAMES}
        return {name: key for name, key in given.items() if key or self._settings.embedded}

    def _unchanged_keys(self) -> dict[KeyName, bytes] | None:
        """The usual case, which needs no lock: each key matches its stored fingerprint."""
        with store_errors("read"), self._state.connect() as connection:
            stored = {row.name: row.fingerprint for row in connection.execute(_FINGERPRINTS)}
        keys = {}
        for name, given in self._given_keys().items():
            key = _fitting(given, _has_fingerprint(name, stored.get(name, "")))
            if key is None:
                return None
            keys[name] = key
        return keys

    def _update(
        self, connection: sa.Connection, lost: Collection[KeyName], by: Entry
    ) -> CheckedKeys:
        given = self._given_keys()
        if lost and (unset := [name for name in KEY_NAMES if name not in given]):
            raise key_required(unset[0])
        changes: dict[KeyName, Entry] = {}
        problems: dict[KeyName, str] = {}
        for name, key in given.items():
            fits = _test_of_key(connection, name)
            if fits is None:
                continue
            if fitting := _fitting(key, fits):
                given[name] = fitting
            elif name == "audit" and key and any(map(fits, self._previous)):
                changes[name] = ROTATION
            elif name in lost:
                changes[name] = replace(by, kind="key_change", rule="lost")
            else:
                problems[name] = self._problem(name, key, fits)
        if problems:
            raise WrongKey(problems)

        keys = {name: key or make_key(name, self._folder) for name, key in given.items()}
        for name, key in keys.items():
            connection.execute(key_fingerprints.delete().filter_by(name=name))
            row = {"name": name, "fingerprint": _fingerprint(name, key)}
            connection.execute(key_fingerprints.insert(), row)
        if "audit" in lost and self._count_unverifiable(connection, keys["audit"]):
            changes["audit"] = replace(by, kind="key_change", rule="lost")
        if changes:
            self._record(connection, keys, changes)
        return CheckedKeys(keys, tuple(name for name in changes if changes[name].rule == "lost"))

    def _record(
        self, connection: sa.Connection, keys: dict[KeyName, bytes], changes: dict[KeyName, Entry]
    ) -> None:
        log = AuditLog(self._state, keys["audit"])
        log.lock(connection)
        count = None
        if "audit" in changes and changes["audit"].rule == "lost":
            count = countersign(connection, log.key, [AuditKey(key) for key in self._previous])
        for name, entry in changes.items():
            details = {"key": name, "fingerprint": _fingerprint(name, keys[name])}
            row_count = count if name == "audit" else None
            log.append(replace(entry, details=details, row_count=row_count), connection)

    def _count_unverifiable(self, connection: sa.Connection, audit_key: bytes) -> int:
        key_ids = [AuditKey(key).id for key in (audit_key, *self._previous)]
        query = sa.select(sa.func.count()).select_from(records).where(unverifiable(key_ids))
        return connection.execute(query).scalar_one()

    def _problem(self, name: KeyName, key: bytes | None, fits: KeyTest) -> str:
        """What is wrong with a key, and how to put it right."""
        variable, path = key_variable(name), key_file(name, self._folder)
        is_configured = configured_key(name, self._settings) is not None
        if key is None:
            found = "is empty" if path.exists() else "is missing"
            cause = f"The {name} key is lost: {path} {found}, and {variable} is not set."
        else:
            place = f"{variable} (or `{name}_key` in steward.yaml)" if is_configured else path
            cause = f"The {name} key in {place} is not the one that the state was written with."
        if is_configured and _fitting(saved_key(name, self._folder), fits):
            return f'{cause} The right one is in {path}. Run: export {variable}="$(cat {path})"'
        if is_configured:
            fix = f"Restore the old key in {variable}."
        else:
            fix = f"Restore {path} from your backup, or set {variable} to the old key."
        if name == "audit" and key is not None:
            fix += " To change the key on purpose, list the old one in audit.previous_keys."
        return f"{cause} {COST_OF_LOSS[name]} {fix}"


def _fingerprint(name: KeyName, key: bytes) -> str:
    if name == "audit":
        return AuditKey(key).id  # as each record has it
    return hmac.digest(key, b"\xffsteward.key.fingerprint", "sha256").hex()[:16]


def _has_fingerprint(name: KeyName, fingerprint: str) -> KeyTest:
    return lambda key: _fingerprint(name, key) == fingerprint


def _fitting(key: bytes | None, fits: KeyTest) -> bytes | None:
    """The key if it is the right one, without any line end that it gained on being restored."""
    if key is None:
        return None
    return next(filter(fits, (key, key.strip())), None)


def _test_of_key(connection: sa.Connection, name: KeyName) -> KeyTest | None:
    """Tells whether a key is the one that the state was written with. None if it has used none.

    A state from before fingerprints were kept is judged by what it holds.
    """
    stored = connection.execute(_FINGERPRINTS.filter_by(name=name)).first()
    if stored:
        return _has_fingerprint(name, stored.fingerprint)
    if name == "audit":
        newest = sa.select(records.c.key_id).order_by(records.c.id.desc()).limit(1)
        key_id = connection.scalar(newest)
        return _has_fingerprint(name, key_id) if key_id else None
    return _test_of_mask_key(connection)


def _test_of_mask_key(connection: sa.Connection) -> KeyTest | None:
    from steward.bot.service.sealing import Sealer  # slow to import, and rarely needed

    for sealed, time in (
        (answers.c.sealed, answers.c.created_at),
        (chat_events.c.sealed, chat_events.c.received_at),
        (eval_runs.c.sealed, eval_runs.c.created_at),
    ):
        newest = sa.select(sealed).where(sealed.is_not(None)).order_by(time.desc()).limit(1)
        if (value := connection.scalar(newest)) is not None:
            break
    if value is not None:
        return lambda key: Sealer(key).fits(value)
    # A query had a key, but left nothing to test one on.
    has_queried = connection.scalar(sa.select(records.c.id).filter_by(kind="query").limit(1))
    return (lambda _: True) if has_queried else None
