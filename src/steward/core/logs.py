"""JSON logs on standard error. Questions, SQL and rows belong in the audit log, not here."""

import logging
import os
import sys

import structlog


def configure_logs(default_level: str = "WARNING") -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(ensure_ascii=False),
            foreign_pre_chain=shared,
        )
    )
    # Libraries log request bodies and SQL text below this level.
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    level = os.environ.get("STEWARD_LOG_LEVEL", default_level).upper()
    logging.getLogger("steward").setLevel(logging.getLevelNamesMapping().get(level, default_level))
