from typing import Annotated

from pydantic import Field, StringConstraints

from steward.core.documents import Document


class OperationsSettings(Document):
    # `host:port` for /metrics and the probes alone. The main port then has no /metrics.
    metrics_address: Annotated[str, StringConstraints(pattern=r"^\S+:\d{1,5}$")] | None = None
    # Feedback, outcomes, eval runs and closed requests. Answers follow chat.keep_days.
    keep_measures_days: int = Field(default=400, gt=0, le=36_500)
