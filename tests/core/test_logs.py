import json
import logging
import sys
import threading

import pytest
import structlog

from steward.core.logs import configure_logs, log_crashes

PRIVATE = "4111 1111 1111 1111"
log = structlog.get_logger("steward.test")


@pytest.fixture
def logged(monkeypatch, capsys):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])

    def line(write):
        configure_logs()
        write()
        return json.loads(capsys.readouterr().err)

    return line


def fail():
    raise ValueError(PRIVATE)


@pytest.mark.parametrize("logger", [log, logging.getLogger("a.library")], ids=["own", "library"])
def test_an_exception_gives_its_type_and_place_but_not_its_text(logged, logger):
    def write():
        try:
            fail()
        except ValueError:
            logger.exception("failed")

    line = logged(write)
    assert line["error"] == "ValueError" and line["at"][-1].startswith(__file__)
    assert PRIVATE not in str(line)


def test_so_does_a_crash(logged, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    log_crashes()
    thread = threading.Thread(target=fail)

    line = logged(lambda: (thread.start(), thread.join()))
    assert (line["event"], line["error"]) == ("thread_crashed", "ValueError")
    assert PRIVATE not in str(line)


def test_a_library_gives_its_template_but_no_values(logged):
    library = logging.getLogger("a.library")
    templated = logged(lambda: library.error("Bad body: %s", PRIVATE))
    pasted = logged(lambda: library.error(f"Bad body: {PRIVATE}"))

    assert templated["template"] == "Bad body: %s"
    assert pasted["source"].startswith("a.library:")
    assert PRIVATE not in f"{templated}{pasted}"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at postgresql://me:p@ss@db/x", "at postgresql://<hidden>@db/x"),
        ("users.zoë@example.com: no role", "<hidden>: no role"),
        ("sent xoxb-12345-abcdef", "sent <hidden>"),
        ("Authorization: Bearer abc.def", "Authorization: Bearer <hidden>"),
        ("host=db password=hunter2 port=1", "host=db password=<hidden> port=1"),
    ],
)
def test_quoted_secrets_and_addresses_are_hidden(logged, text, shown):
    assert logged(lambda: log.error("problem", problem=text))["problem"] == shown
