"""Backups, restores and the move to Postgres. A backup is an SQLite copy of the whole state."""

import shutil
import sqlite3
from collections.abc import Iterator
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
from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError
from steward.core.keys import load_key
from steward.core.state import open_state
from steward.core.state_copy import copying


@dataclass(frozen=True)
class Copied:
    rows: dict[str, int]  # by table
    audit: Report


def back_up(project: Project, path: Path, by: Entry) -> Copied:
    """While Steward runs. The file appears only once it is whole, even if its log is broken."""
    if path.exists():
        raise ConfigError(f"{path} exists. Choose another name, so that no backup is lost.")
    project.audit.append(replace(by, kind="backup"))
    with _scratch(path.parent) as draft:
        with _opened(draft) as backup:
            with copying(project.state, backup) as rows:
                pass
            report = _verified(project, backup)
        with closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode = DELETE")  # one file, which can be read-only
        draft.chmod(0o600)
        draft.replace(path)
    return Copied(rows, report)


def restore(project: Project, path: Path, by: Entry) -> Copied:
    """Into an unused database. The backup may be from an earlier release, and is left as it is."""
    if not path.is_file():
        raise ConfigError(f"There is no backup at {path}.")
    with _scratch(None) as draft:
        _duplicate(path, draft)
        with _opened(draft) as backup:
            report = _verified(project, backup)
            if not report.intact:
                raise StewardError(
                    f"The audit log in {path} does not verify, so nothing was copied. "
                    f"{report.problems[0].message}"
                )
            with copying(backup, project.state) as rows:
                pass
    # What the target shows is what counts, so it is checked too.
    report = _verified(project, project.state)
    project.audit.append(replace(by, kind="restore", details={"through": report.last_id}))
    return Copied(rows, report)


def move(project: Project, by: Entry) -> Copied:
    """From the project's embedded state to Postgres. The embedded files stay, as a backup."""
    embedded = project.private_folder / "state.db"
    if project.settings.embedded:
        raise ConfigError("Set STEWARD_DATABASE_URL to the Postgres database to move to.")
    if not embedded.is_file():
        raise ConfigError(f"There is nothing to move: {embedded} does not exist.")
    for name, given in {
        "mask": project.settings.mask_key,
        "audit": project.settings.audit_key,
    }.items():
        path = project.private_folder / f"{name}.key"
        if path.exists() and not (given and given.get_secret_value().encode() == path.read_bytes()):
            raise ConfigError(
                f"The state was written with the key in {path}, and is unreadable without it. "
                f'Run: export STEWARD_{name.upper()}_KEY="$(cat {path})"'
            )
    return restore(project, embedded, by)


def _verified(project: Project, state: sa.Engine) -> Report:
    key = load_key("audit", project.settings, project.private_folder)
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
