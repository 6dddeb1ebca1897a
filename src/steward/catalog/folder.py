"""Tells which files of the catalog folder changed, without reading those that did not."""

import hashlib
import time
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.merge import catalog_files
from steward.core.errors import ConfigError

# A file can change again within its clock's resolution and keep the same time and size.
SETTLED_AFTER_SECONDS = 2


class Seen(NamedTuple):
    digest: str
    stamp: str  # empty while it cannot be relied on


def stamps(folder: Path) -> dict[str, str]:
    return {path.name: _stamp(path) for path in catalog_files(folder)}


def last_seen(connection: sa.Connection) -> dict[str, Seen]:
    return {name: Seen(*rest) for name, *rest in connection.execute(sa.select(tables.files))}


def look(folder: Path, before: dict[str, Seen]) -> dict[str, Seen]:
    return {
        name: before[name]
        if stamp and name in before and before[name].stamp == stamp
        else Seen(_digest(folder / name), stamp)
        for name, stamp in stamps(folder).items()
    }


def changed(before: dict[str, Seen], now: dict[str, Seen]) -> list[str]:
    """Those that are gone too."""
    pairs = [{(name, seen.digest) for name, seen in each.items()} for each in (before, now)]
    return sorted({name for name, _ in pairs[0] ^ pairs[1]})


def remember(connection: sa.Connection, now: dict[str, Seen]) -> None:
    connection.execute(tables.files.delete())
    for name, seen in now.items():
        connection.execute(tables.files.insert().values(name=name, **seen._asdict()))


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    is_settled = time.time() - status.st_ctime > SETTLED_AFTER_SECONDS
    return f"{status.st_ino}-{status.st_ctime_ns}-{status.st_size}" if is_settled else ""


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
