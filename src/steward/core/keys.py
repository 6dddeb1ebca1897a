"""The secret keys of the `hash` mask and of audit checkpoints."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from steward.core.errors import ConfigError
from steward.core.settings import Settings


def load_key(name: Literal["mask", "audit"], settings: Settings, folder: Path) -> bytes:
    configured = settings.mask_key if name == "mask" else settings.audit_key
    if configured:
        return configured.get_secret_value().encode()
    if not settings.embedded:
        raise ConfigError(
            f"STEWARD_{name.upper()}_KEY is required with STEWARD_DATABASE_URL, so that every "
            "process uses the same key. Set it to a long random string."
        )
    path = folder / f"{name}.key"
    if not path.exists():
        # Linking a finished file lets exactly one of several starting processes win.
        with tempfile.NamedTemporaryFile(dir=folder, buffering=0) as draft:
            draft.write(secrets.token_hex(32).encode())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_bytes()
