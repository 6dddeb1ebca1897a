"""Signed statements of where the log ended, to be kept out of reach of whoever runs it."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from steward.audit.log import AuditLog
from steward.audit.rows import timestamp
from steward.core.documents import read_text
from steward.core.errors import ConfigError, StewardError


class Checkpoint(BaseModel, frozen=True):
    record: int = Field(gt=0, lt=2**63)
    hash: str
    signed_at: str
    signature: str


def sign_checkpoint(log: AuditLog) -> Checkpoint:
    newest = log.records(newest_first=True, limit=1)
    if not newest:
        raise StewardError("The audit log has no records yet, so there is nothing to sign.")
    record, now = newest[0], timestamp(datetime.now(UTC))
    signature = log.key.checkpoint_signature(record.id, record.hash, now)
    return Checkpoint(record=record.id, hash=record.hash, signed_at=now, signature=signature)


def read_checkpoints(path: Path) -> list[Checkpoint]:
    """A file has one checkpoint a line, so that a scheduled job can append to it."""
    advice = "Use the output of `steward audit checkpoint`, unchanged."
    found = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if not line.strip():
            continue
        try:
            found.append(Checkpoint.model_validate_json(line))
        except ValidationError as error:
            raise ConfigError(f"{path}, line {number}: not a checkpoint. {advice}") from error
    if not found:
        raise ConfigError(f"{path} has no checkpoint. {advice}")
    return found
