from pydantic import PositiveInt

from steward.core.documents import Document


class AuditSettings(Document):
    retention_days: PositiveInt | None = None
