from pydantic import Field, NonNegativeInt, PositiveFloat

from steward.core.documents import Document


class ScaleSettings(Document):
    redis_prefix: str = Field(default="steward", pattern=r"^[\w.-]+$")  # for a shared Redis
    answer_seconds: PositiveFloat = 900  # after this long at one event, the person gets an apology
    cache_seconds: NonNegativeInt = 3600  # 0 turns the result cache off
    # A cheap query whose result changes with every load. A warehouse server is cached only with it.
    freshness_sql: str | None = None
