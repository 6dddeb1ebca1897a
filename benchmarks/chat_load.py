"""Acknowledgement times under a flood of questions that a slow warehouse cannot keep up with.

    python -m benchmarks.chat_load [slack|teams]

The real server runs in a process of its own, with the real analyst, gateway, DuckDB and SQLite.
The platform is the tests' stand-in with its rate limits off, and each query first sleeps.
Requests leave on a fixed schedule and are timed from it, so a stalled server cannot slow the load.
"""

import argparse
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from steward.bot.server.run import serve
from steward.bot.service.project import Project
from steward.core.logs import configure_logs
from tests.support.chat.loopback import send
from tests.support.chat.office import Office, wait_for
from tests.support.chat.shop import make_shop
from tests.support.chat.slack import Slack
from tests.support.chat.teams import Teams
from tests.support.postgres import free_port

RATE, SECONDS, PEOPLE = 200, 10, 100
QUERY_SECONDS = 0.5
REDELIVERED_EVERY = 10
DEADLINE_SECONDS = 3


def serve_slowly(folder, port):
    configure_logs()
    with Project(folder) as project:
        run = project.gateway.run

        def slow(*arguments, **options):
            time.sleep(QUERY_SECONDS)
            return run(*arguments, **options)

        project.gateway.run = slow
        serve(project, "127.0.0.1", port, work=True)


def on_schedule(requests):
    """The seconds from when each was due until its 200 came back."""

    def timed(request, due):
        status, body = request()
        if status != 200:
            raise RuntimeError(f"{status}: {body}")
        return time.perf_counter() - due

    start, sent = time.perf_counter(), []
    with ThreadPoolExecutor(512) as pool:
        for number, request in enumerate(requests):
            due = start + number / RATE
            time.sleep(max(0, due - time.perf_counter()))
            sent.append(pool.submit(timed, request, due))
    return [future.result() for future in sent]


def questions(office, people):
    """The requests, some of them repeats, and the threads that must each get one answer."""
    payloads, threads = [], []
    for number in range(RATE * SECONDS):
        if number % REDELIVERED_EVERY == REDELIVERED_EVERY - 1:
            payloads.append(payloads[-5])
            continue
        asker = people[number % len(people)]
        [payload, *_], thread = office.platform.mentioning(asker, office.cleared, "revenue")
        payloads.append(payload)
        threads.append(thread)
    return [partial(office.platform.deliver, payload) for payload in payloads], threads


def is_idle(port):
    with suppress(ConnectionError):
        if "steward_events_pending 0.0" in send(port, "GET", "/metrics")[1]:
            return True
    time.sleep(0.5)
    return False


def measure(office, people):
    port = office.platform.port
    wait_for(lambda: is_idle(port), 120)
    office.act(office.platform.writing_directly(people[0], "revenue"), wait=False)  # warm up
    wait_for(lambda: is_idle(port), 120)
    floor = on_schedule([partial(send, port, "GET", "/healthz")] * (RATE * 3))
    requests, threads = questions(office, people)
    start = time.perf_counter()
    times = on_schedule(requests)
    wait_for(lambda: is_idle(port), 900)
    drained = time.perf_counter() - start

    replies = office.public(office.cleared)
    answered = Counter(reply.thread for reply in replies if "878" in reply.text)
    once = sum(answered[thread] == 1 for thread in threads)
    p99, floor_p99 = (statistics.quantiles(sample, n=100)[98] for sample in (times, floor))
    print(f"{office.platform.name}: {len(times)} requests at {RATE} a second")
    print(f"  acknowledged: p50 {statistics.median(times) * 1000:.0f} ms", end=", ")
    print(f"p99 {p99 * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")
    print(f"  p99 is {p99 / DEADLINE_SECONDS:.1%} of the deadline", end=" ")
    print(f"and {p99 / floor_p99:.1f} times that of /healthz on the idle server")
    print(f"  {once} of {len(threads)} questions answered once, in {len(replies)} messages", end="")
    print(f"; the last after {drained:.0f} s")
    return once == len(threads) == len(replies) and max(times) < DEADLINE_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("platform", nargs="?", choices=["slack", "teams"], default="slack")
    kind = {"slack": Slack, "teams": Teams}[parser.parse_args().platform]
    with tempfile.TemporaryDirectory() as folder, kind() as platform:
        platform.strict, platform.port = False, free_port()
        office = Office(make_shop(Path(folder) / "shop"), platform)
        people = [platform.add_user(f"person{number}") for number in range(PEOPLE)]
        with office.editing_policy() as policy:
            policy["users"] |= {person.address: {"roles": ["analyst"]} for person in people}
        office.write_settings(progress_after_seconds=2)
        process = multiprocessing.get_context("spawn").Process
        server = process(target=serve_slowly, args=(office.folder, platform.port))
        server.start()
        try:
            sys.exit(0 if measure(office, people) else 1)
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
