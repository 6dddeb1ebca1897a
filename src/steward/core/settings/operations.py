import re

from pydantic import Field, field_validator

from steward.core.documents import Document


class OperationsSettings(Document):
    # `host:port` for /metrics and the probes alone. The main port then has no /metrics.
    metrics_address: str | None = None
    # Feedback, outcomes, eval runs and closed requests. Answers follow chat.keep_days.
    keep_measures_days: int = Field(default=400, gt=0, le=36_500)

    @field_validator("metrics_address")
    @classmethod
    def _has_host_and_port(cls, address: str | None) -> str | None:
        if address is not None and not re.fullmatch(r"\S+:[0-9]{1,5}", address):
            raise ValueError("write a host and a port, such as 127.0.0.1:9100.")
        return address
