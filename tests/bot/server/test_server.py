import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.chat.loopback import send
from tests.support.chat.office import wait_for

STEWARD = Path(sys.executable).with_name("steward")


@contextmanager
def process(*arguments):
    """Yields its first log line, and expects it to end cleanly when told to."""
    with subprocess.Popen([STEWARD, *arguments], stderr=subprocess.PIPE, text=True) as running:
        try:
            yield json.loads(running.stderr.readline())
        finally:
            running.terminate()
            rest = running.stderr.read()
    assert running.returncode == 0, rest


def test_serve_stores_and_a_separate_worker_answers(closed_office):
    office, slack = closed_office, closed_office.platform
    office.write_settings()
    project = ("--project", office.folder)

    with process("serve", "--port", "0", "--no-worker", *project) as serving:
        slack.port = serving["port"]
        office.mention(office.analyst, office.cleared, "revenue", wait=False)
        assert "steward_events_pending 1.0" in send(slack.port, "GET", "/metrics")[1]
    with process("worker", *project):
        [reply] = wait_for(lambda: office.public(office.cleared))

    assert serving["host"] == "127.0.0.1"
    assert "878" in reply.texts[0]


def test_a_port_in_use_is_a_short_error(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [STEWARD, "serve", "--port", port, "--project", shop]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)

    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(f"Error: Cannot listen on 127.0.0.1:{port}")


def test_health_readiness_and_metrics(office):
    port = office.platform.port
    office.mention(office.analyst, office.uncleared, "revenue")

    _, metrics = send(port, "GET", "/metrics")

    assert 'steward_events_total{outcome="duplicate",platform="slack"} 1.0' in metrics
    assert 'steward_answers_total{delivery="private",platform="slack",status="answered"}' in metrics
    assert send(port, "GET", "/readyz")[0] == 200
    with office.project.state.begin() as connection:
        connection.exec_driver_sql("DROP TABLE chat_events")
    assert (send(port, "GET", "/healthz")[0], send(port, "GET", "/readyz")[0]) == (200, 503)


def test_a_large_body_and_a_platform_that_is_not_set_up_are_refused(office):
    port = office.platform.port

    assert send(port, "POST", "/slack/events", b"x" * 1_000_001)[0] == 413
    assert send(port, "POST", "/api/messages", b"{}")[0] == 404
