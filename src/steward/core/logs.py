"""JSON logs on standard error. Questions, SQL and rows belong in the audit log, not here."""

import logging
import os
import re
import sys
import threading
import traceback

import structlog
from structlog.typing import EventDict

LONGEST_TEXT = 2_000
_PRIVATE = re.compile(
    r"(?<=://)[^/\s]+(?=@)"  # the login in a URL
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"  # an e-mail address
    r"|\b(?:xox[a-z]-|xapp-|sk-|eyJ)[\w.-]{8,}"  # Slack's and OpenAI's keys, and a JWT
    r"|(?i:(?<=bearer )|(?<=password=)|(?<=token=)|(?<=secret=)|(?<=key=))[^\s&]+"
)


def configure_logs(default_level: str = "WARNING") -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        _without_exception_text,
        _without_private_text,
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
            foreign_pre_chain=[_without_library_values, *shared],
            pass_foreign_args=True,
        )
    )
    # Libraries log request bodies and SQL text below this level.
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    level = os.environ.get("STEWARD_LOG_LEVEL", default_level).upper()
    logging.getLogger("steward").setLevel(logging.getLevelNamesMapping().get(level, default_level))


def log_crashes() -> None:
    """Python itself would print an uncaught exception's text."""
    log = structlog.get_logger(__name__)
    sys.excepthook = lambda _kind, error, _frames: log.critical("crashed", exc_info=error)
    threading.excepthook = lambda crash: log.critical("thread_crashed", exc_info=crash.exc_value)


def _without_exception_text(_logger: object, _level: str, event: EventDict) -> EventDict:
    """It may quote a question, a cell or a password, so only the type and the path are kept."""
    given = event.pop("exc_info", None)
    error = sys.exception() if given is True else given[1] if isinstance(given, tuple) else given
    if isinstance(error, BaseException):
        frames = traceback.walk_tb(error.__traceback__)
        event["error"] = type(error).__name__
        event["at"] = [f"{frame.f_code.co_filename}:{line}" for frame, line in frames]
    return event


def _without_library_values(_logger: object, _level: str, event: EventDict) -> EventDict:
    """A message with arguments is a fixed template. Any other may have data pasted into it."""
    record: logging.LogRecord = event["_record"]
    if event.pop("positional_args", None):
        event["template"] = str(record.msg)
    return {**event, "event": "library_error", "source": f"{record.name}:{record.lineno}"}


def _without_private_text(_logger: object, _level: str, event: EventDict) -> EventDict:
    """A second line of defence, for messages that quote a file or another service."""
    return {
        key: _PRIVATE.sub("<hidden>", value)[:LONGEST_TEXT] if isinstance(value, str) else value
        for key, value in event.items()
    }
