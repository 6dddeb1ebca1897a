from pydantic import PositiveInt

from steward.core.documents import Document


class GuardSettings(Document):
    max_rows: PositiveInt = 10_000
