"""The record that an `init` has begun in a folder and has not ended, so that it can run again."""

from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel

from steward.core.documents import replace_file

RECORD_FILE = ".steward/unfinished-init.json"


class UnfinishedInit(BaseModel):
    token: str  # tells this project's state database from another's
    arguments: str  # a digest of the source and the admin
    written: dict[str, str]  # the digest of each file that it writes, by name

    def save(self, root: Path) -> None:
        replace_file(root / RECORD_FILE, self.model_dump_json().encode())

    def wrote(self, path: Path) -> bool:
        """Whether the file is exactly as that `init` wrote it, and so holds nobody's work."""
        return path.is_file() and text_digest(path.read_bytes()) == self.written.get(path.name)


def read_unfinished_init(root: Path) -> UnfinishedInit | None:
    path = root / RECORD_FILE
    return UnfinishedInit.model_validate_json(path.read_bytes()) if path.is_file() else None


def mark_init_finished(root: Path) -> None:
    (root / RECORD_FILE).unlink(missing_ok=True)


def text_digest(content: bytes) -> str:
    return sha256(content).hexdigest()
