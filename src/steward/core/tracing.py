"""Sends spans to an OTLP collector. This module needs the `tracing` extra."""

import re

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from structlog.contextvars import get_contextvars


class _AnswerIds(RandomIdGenerator):
    """A trace has its answer's id, so every process and every retry adds to the same one."""

    def generate_trace_id(self) -> int:
        answer_id = get_contextvars().get("answer_id", "")
        if re.fullmatch("[0-9a-f]{16}", answer_id):
            return int(answer_id, 16)
        return super().generate_trace_id()

    def is_trace_id_random(self) -> bool:
        return False  # a UUID's version digit is among the bits that must be


def exporting_provider() -> TracerProvider:
    """The standard OTEL_ variables set the address, headers, sampling and resource."""
    resource = Resource.create({"service.name": "steward"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, id_generator=_AnswerIds())
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider
