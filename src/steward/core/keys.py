"""Where the keys of the `hash` mask and of the audit log come from: a setting, or else a file."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Literal

from steward.core.errors import ConfigError, StewardError
from steward.core.settings import Settings

KeyName = Literal["audit", "mask"]
KEY_NAMES: tuple[KeyName, ...] = ("audit", "mask")


def key_variable(name: KeyName) -> str:
    return f"STEWARD_{name.upper()}_KEY"


def key_file(name: KeyName, folder: Path) -> Path:
    return folder / f"{name}.key"


def configured_key(name: KeyName, settings: Settings) -> bytes | None:
    """The key in the environment or in steward.yaml. A blank one is none."""
    configured = settings.mask_key if name == "mask" else settings.audit_key
    key = configured.get_secret_value().encode() if configured else b""
    return key if key.strip() else None


def saved_key(name: KeyName, folder: Path) -> bytes | None:
    """The key in the private folder. A blank file holds none."""
    path = key_file(name, folder)
    try:
        key = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StewardError(
            f"Cannot read {path}: {error.strerror}. Check its permissions."
        ) from None
    return key if key.strip() else None


def find_key(name: KeyName, settings: Settings, folder: Path) -> bytes | None:
    """Files count only with the embedded state, since other processes may share a Postgres."""
    configured = configured_key(name, settings)
    if configured or not settings.embedded:
        return configured
    return saved_key(name, folder)


def make_key(name: KeyName, folder: Path) -> bytes:
    """Save a new random key. The file is whole and on disk before anything is written with it."""
    key, path = secrets.token_hex(32).encode(), key_file(name, folder)
    try:
        with tempfile.NamedTemporaryFile(dir=folder, buffering=0, delete=False) as draft:
            draft.write(key)
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    except OSError as error:
        raise StewardError(f"Cannot write {path}: {error.strerror}.") from None
    return key


def key_required(name: KeyName) -> ConfigError:
    return ConfigError(
        f"{key_variable(name)} is required with STEWARD_DATABASE_URL, so that every process uses "
        "the same key. Set it to the key that the database was written with, or for a new "
        "database to a long random string."
    )
