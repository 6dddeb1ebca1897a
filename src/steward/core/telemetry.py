"""Times the stages of an answer, as Prometheus histograms and OpenTelemetry spans.

Both leave the process, so they get ids, counts and fixed words: no person, question, SQL or row.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from opentelemetry import trace
from prometheus_client import Counter, Histogram
from structlog.contextvars import bound_contextvars

Name = Literal["event", "answer", "query", "model", "delivery"]

SECONDS = Histogram(
    "steward_stage_seconds",
    "Time in each stage of an answer, by how it ended.",
    ["stage", "outcome"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180),
)
MODEL_TOKENS = Counter("steward_model_tokens", "Tokens sent to and received from models.")
_tracer = trace.get_tracer("steward")


@dataclass
class Stage:
    span: trace.Span
    outcome: str = "ok"  # one of a few fixed words

    def note(self, **facts: str | int) -> None:
        self.span.set_attributes({f"steward.{name}": value for name, value in facts.items()})


@contextmanager
def stage(name: Name, answer_id: str = "") -> Iterator[Stage]:
    """Logs written inside carry the answer's id, and it is the id of the trace."""
    ids = {"answer_id": answer_id} if answer_id else {}
    start = time.perf_counter()
    with (
        bound_contextvars(**ids),
        # An exception's text can quote data, so only its type is kept.
        _tracer.start_as_current_span(
            name, record_exception=False, set_status_on_exception=False
        ) as span,
    ):
        current = Stage(span)
        current.note(**ids)
        try:
            yield current
        except Exception as error:
            current.outcome = "refused" if hasattr(error, "rule") else "failed"
            current.note(error=type(error).__name__)
            raise
        finally:
            current.note(outcome=current.outcome)
            if current.outcome == "failed":
                span.set_status(trace.StatusCode.ERROR)
            SECONDS.labels(name, current.outcome).observe(time.perf_counter() - start)
