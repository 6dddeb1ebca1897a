from pydantic import Field, SecretStr

from steward.core.documents import Document


class AuditSettings(Document):
    # `steward audit prune` deletes older records.
    retention_days: int | None = Field(default=None, gt=0, le=36_500)
    previous_keys: tuple[SecretStr, ...] = ()  # only to verify what was written before a rotation
