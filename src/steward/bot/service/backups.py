"""Backups, restores and the move to Postgres. A backup is an SQLite copy of the whole state."""

import shutil
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.audit.report import Report
from steward.audit.verify import verify
from steward.bot.service.compliance.chain import previous_keys
from steward.bot.service.key_check import WrongKey
from steward.bot.service.project import Project
from steward.bot.service.protections import Protections
from steward.core.errors import ConfigError, StewardError
from steward.core.keys import (
    KEY_NAMES,
    KeyName,
    configured_key,
    key_file,
    key_required,
    key_variable,
)
from steward.core.state import open_state
from steward.core.state_copy import copying
from steward.policy.passes import live_passes
from steward.policy.tables import passes


@dataclass(frozen=True)
class Copied:
    rows: dict[str, int]  # by table
    audit: Report
    ended_tokens: int = 0
    has_protections: bool = False  # those that came after the backup


def back_up(project: Project, path: Path, by: Entry) -> Copied:
    """While Steward runs. The file appears only once it is whole, even if its log is broken."""
    if path.exists():
        raise ConfigError(f"{path} exists. Choose another name, so that no backup is lost.")
    project.audit.append(replace(by, kind="backup"))
    with _scratch(path.parent) as draft:
        with _opened(draft) as backup:
            with copying(project.state, backup) as rows:
                pass
            report = _verified(project, backup, project.key("audit"))
        with closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode = DELETE")  # one file, which can be read-only
        draft.chmod(0o600)
        draft.replace(path)
    return Copied(rows, report)


def restore(
    project: Project,
    path: Path,
    by: Entry,
    lost: Collection[KeyName] = (),
    newer: Path | None = None,
) -> Copied:
    """Into an unused database. The backup may be from an earlier release, and is left as it is.

    Its sessions, links and tokens are left out, since any of them may have been ended since.
    `lost` names the keys of the backup that the operator no longer has. What has come to
    hide data since the backup is kept, from the private folder and from the `newer` state file.
    """
    if not path.is_file():
        raise ConfigError(f"There is no backup at {path}.")
    beside = Protections.in_folder(project.private_folder)
    kept = [beside] if beside else []
    if newer:
        with _scratch(None) as draft:
            _duplicate(newer, draft)
            with _opened(draft) as state, state.connect() as connection:
                kept.append(Protections.in_state(connection))
    copied = _fill(project, path, by, lost, keep_passes=False, kept=kept)
    # Beside a state in Postgres, the files are only as new as the move to it.
    return replace(copied, has_protections=bool(newer or (beside and project.settings.embedded)))


def move(project: Project, by: Entry) -> Copied:
    """From the project's embedded state to Postgres. The embedded files stay, as a backup."""
    embedded = project.private_folder / "state.db"
    if project.settings.embedded:
        raise ConfigError("Set STEWARD_DATABASE_URL to the Postgres database to move to.")
    if not embedded.is_file():
        raise ConfigError(f"There is nothing to move: {embedded} does not exist.")
    unset = [name for name in KEY_NAMES if configured_key(name, project.settings) is None]
    if unset:
        exports = " ".join(
            f'{key_variable(name)}="$(cat {key_file(name, project.private_folder)})"'
            for name in reversed(unset)
        )
        raise ConfigError(f"The state is unreadable without its keys. Run: export {exports}")
    return _fill(project, embedded, by, lost=(), keep_passes=True)


def _fill(
    project: Project,
    path: Path,
    by: Entry,
    lost: Collection[KeyName],
    *,
    keep_passes: bool,
    kept: Sequence[Protections] = (),
) -> Copied:
    """Copy a state file into the project's unused database, with the keys that it was made with."""
    project.open_state_even_if_lost()
    with _scratch(None) as draft:
        _duplicate(path, draft)
        with _opened(draft) as backup:
            key = _audit_key_of(project, backup, lost, by)
            report = _verified(project, backup, key)
            if not report.intact:
                raise StewardError(
                    f"The audit log in {path} does not verify, so nothing was copied. "
                    f"{report.problems[0].message}"
                )
            ended_tokens = 0 if keep_passes else _drop_passes(backup)
            for protections in kept:
                protections.add_to(backup, project.dialect)
            with copying(backup, project.state) as rows:
                pass
    details: dict[str, object] = {"through": report.last_id}
    # The lost log's newest receipt moves into the record, where it shows what the backup lacks.
    if last := project.audit.witness.read():
        details["last_receipt"] = str(last)
        project.audit.witness.forget()
    # What the target shows is what counts, so it is checked too.
    report = _verified(project, project.state, key)
    if last and last.record_id > report.last_id:
        report.confirmed.append(f"The lost log went on to record {last.record_id}.")
    project.audit.append(replace(by, kind="restore", details=details))
    return Copied(rows, report, ended_tokens)


def _audit_key_of(
    project: Project, backup: sa.Engine, lost: Collection[KeyName], by: Entry
) -> bytes:
    """Checks both keys against the backup."""
    try:
        keys = project.key_check(backup).run(lost, by).keys
    except WrongKey as error:
        flags = " ".join(f"--accept-loss {name}-key" for name in error.problems)
        raise ConfigError(
            f"Nothing was copied. {' '.join(error.problems.values())} "
            f"If a key is gone for good, `steward state restore` takes {flags}."
        ) from None
    if "audit" not in keys:
        raise key_required("audit")
    return keys["audit"]


def _drop_passes(backup: sa.Engine) -> int:
    """Returns how many API tokens were among them."""
    with backup.begin() as connection:
        tokens = live_passes(connection, passes.c.kind == "token")
        connection.execute(passes.delete())
    return len(tokens)


def _verified(project: Project, state: sa.Engine, key: bytes) -> Report:
    return verify(AuditLog(state, key), previous_keys=previous_keys(project))


def _duplicate(path: Path, draft: Path) -> None:
    """With what is still in its write-ahead log, and with its newest receipt if it has one."""
    if (receipt := Path(f"{path}.receipt")).exists():
        shutil.copyfile(receipt, f"{draft}.receipt")
    try:
        with (
            closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(draft)) as target,
        ):
            source.execute("SELECT version_num FROM alembic_version")
            source.backup(target)
    except sqlite3.Error as error:
        raise ConfigError(
            f"Cannot read {path} as a backup: {error}. Give a file from `steward state backup`."
        ) from None


@contextmanager
def _opened(path: Path) -> Iterator[sa.Engine]:
    state = open_state(sa.URL.create("sqlite", database=str(path)).render_as_string())
    try:
        yield state
    finally:
        state.dispose()


@contextmanager
def _scratch(folder: Path | None) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=".steward-", dir=folder) as private:
            yield Path(private).resolve() / "state.db"
    except OSError as error:
        raise StewardError(
            f"Cannot write in {folder or 'the temporary folder'}: {error.strerror}."
        ) from None
