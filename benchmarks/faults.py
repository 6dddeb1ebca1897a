"""Many questions to two web processes and four workers, while one part after another fails.

    python -m benchmarks.faults [--questions 10000] [--rate 10]

Postgres, Redis and the warehouse (a second Postgres) are real; Slack and the model are the tests'
stand-ins. Every reply is checked against a figure worked out here, and every query in the
warehouse's own log against the audit log. Filling the disk needs root, to mount a small one.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from steward.audit.verify import verify
from tests.support.fleet.disk import full
from tests.support.fleet.fleet import running_fleet
from tests.support.fleet.slack import BROKEN, SLOW_DOWN
from tests.support.fleet.traffic import Traffic
from tests.support.model import Raw, run

QUERY_SECONDS = 0.5
OUTAGE_SECONDS = 15
MOST_GROWTH = 1.1  # of a process's memory, from a fifth of the way to the end
SETTINGS = {"warehouse": {"timeout_seconds": 10}, "model": {"timeout_seconds": 5, "retries": 0}}
READINGS = [run({"kind": "query", "measures": [{"metric": "revenue"}]})] * 10_000


class Faults:
    """The first two workers and both web processes are spared, to show their memory."""

    def __init__(self, fleet):
        self.fleet = fleet
        self.kills = []

    def in_order(self):
        once = [self.restart_redis, self.restart_postgres, self.stall_warehouse, self.stall_model]
        once += [self.slack_429, self.slack_500, self.slack_500_after_posting, self.drain_worker]
        once += [self.fill_disk] if self.fleet.disk else []
        return [self.kill_worker, *once[:3], self.kill_worker, *once[3:], self.kill_worker]

    def kill_worker(self):
        self.fleet.workers[-1].kill()
        self.kills.append(time.time())
        self.fleet.add_worker().await_start()

    def drain_worker(self):
        self.fleet.workers[-1].terminate()
        assert self.fleet.workers[-1].wait() == 0
        self.fleet.add_worker().await_start()

    def restart_redis(self):
        self._restart(self.fleet.redis)

    def restart_postgres(self):
        self._restart(self.fleet.postgres)

    def stall_warehouse(self):
        self.fleet.warehouse.take(3600)
        time.sleep(OUTAGE_SECONDS)
        self.fleet.warehouse.take(QUERY_SECONDS)

    def stall_model(self):
        self.fleet.model.replies = [Raw(delay=60)] * 1000
        time.sleep(OUTAGE_SECONDS)
        self.fleet.model.replies = READINGS.copy()

    def slack_429(self):
        with self.fleet.slack.answering_only(SLOW_DOWN):
            time.sleep(OUTAGE_SECONDS)

    def slack_500(self):
        with self.fleet.slack.answering_only(BROKEN):
            time.sleep(OUTAGE_SECONDS)

    def slack_500_after_posting(self):
        self.fleet.slack.receipts_to_lose = 5

    def fill_disk(self):
        with full(self.fleet.disk):
            time.sleep(OUTAGE_SECONDS)

    def _restart(self, server):
        server.crash()
        time.sleep(OUTAGE_SECONDS)
        server.start()


def run(fleet, traffic, faults, count, rate):
    """The memory of the spared processes after each tenth of the questions."""
    spared, memory, planned = [*fleet.webs, *fleet.workers[:2]], [], faults.in_order()
    moments = {count * (n + 1) // (len(planned) + 1): fault for n, fault in enumerate(planned)}
    start, tasks = time.monotonic(), []

    def inject(fault):
        print(f"{time.monotonic() - start:5.0f} s: {fault.__name__}", file=sys.stderr, flush=True)
        fault()

    with ThreadPoolExecutor(256) as senders, ThreadPoolExecutor(1) as saboteur:
        for number in range(1, count + 1):
            time.sleep(max(0, start + number / rate - time.monotonic()))
            kind = {1: "chart", 2: "model"}.get(number % 21, "total")
            tasks.append(senders.submit(traffic.deliver, traffic.question(kind)))
            if number in moments:
                tasks.append(saboteur.submit(inject, moments[number]))
            if number % (count // 10) == 0:
                memory.append([process.megabytes() for process in spared])
    for task in tasks:
        task.result()
    with suppress(AssertionError):  # what is still pending is reported as lost
        traffic.settle(600)
    memory[-1] = [process.megabytes() for process in spared]
    print(
        f"{count:,} questions at {rate:g} a second, all over after {time.monotonic() - start:.0f} s"
    )
    return list(zip(*memory, strict=True))


def cause_of_repeat(fleet, faults, thread, ticket):
    if any(message.thread == thread for message in fleet.slack.unconfirmed):
        return "Slack posted it and answered 500"
    first = fleet.project.audit.records(kind="delivery", answer_id=ticket)[0].recorded_at
    if any(0 <= kill - first.timestamp() < 2 for kill in faults.kills):
        return "its worker was killed between posting it and recording that"
    return "unexplained"


def report_replies(fleet, traffic, faults):
    outcomes, events = traffic.outcomes(), traffic.events()
    lost = sum(not replies for replies in outcomes.values())
    wrong = [each for replies in outcomes.values() for each in replies if each.startswith("wrong")]
    answered = sum("right" in replies for replies in outcomes.values())
    apologies = Counter(
        replies[0] for replies in outcomes.values() if replies and "right" not in replies
    )
    repeats = Counter(
        cause_of_repeat(fleet, faults, thread, events[thread].ticket)
        for thread in events
        if len(outcomes[thread]) > 1
    )
    print(f"  right answer {answered:,}, lost {lost}, wrong {len(wrong)} {wrong[:3] or ''}")
    print(f"  only an apology {apologies.total()}: {dict(apologies)}")
    print(f"  repeated replies {repeats.total()}: {dict(repeats)}")
    resent = sum(asked.refusals > 0 for asked in traffic.asked)
    retried = sum(event.attempts > 1 for event in events.values() if event)
    print(f"  not acknowledged at first {resent}, attempted more than once {retried}")
    last = {each.answer_id: each for each in fleet.project.audit.records(kind="delivery")}
    waits = [
        (last[event.ticket].recorded_at - event.received_at).total_seconds()
        for event in events.values()
        if event and event.ticket in last
    ]
    cuts = statistics.quantiles(waits, n=100)
    print(f"  stored to sent: p50 {cuts[49]:.1f} s, p99 {cuts[98]:.0f} s, most {max(waits):.0f} s")
    return not (lost or wrong or repeats["unexplained"])


def report_audit(fleet, traffic):
    unaudited, chain = traffic.unaudited(), verify(fleet.project.audit)
    print(f"  {len(fleet.warehouse.queries()):,} warehouse queries, {len(unaudited)} unaudited")
    print(f"  the chain of {chain.records:,} records {'verifies' if chain.intact else 'IS BROKEN'}")
    return chain.intact and not unaudited


def report_memory(memory):
    for name, sizes in zip(("web", "web", "worker", "worker"), memory, strict=True):
        print(f"  {name} MB after each tenth: {' '.join(f'{size:.0f}' for size in sizes)}")
    return all(sizes[-1] <= sizes[1] * MOST_GROWTH for sizes in memory)


def costs(fleet):
    """CPU seconds of the web processes and of the workers, and bytes stored, so far."""
    with fleet.project.state.connect() as connection:
        stored = connection.scalar(sa.text("SELECT pg_database_size(current_database())"))
    return [
        sum(each.cpu_seconds() for each in some) for some in (fleet.webs, fleet.workers)
    ], stored


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--questions", type=int, default=10_000)
    parser.add_argument("--rate", type=float, default=10)
    count, rate = vars(parser.parse_args()).values()
    with (
        tempfile.TemporaryDirectory() as folder,
        running_fleet(Path(folder), 200, 64 + count // 30, fsync=True, **SETTINGS) as fleet,
    ):
        for process in [add() for add in [fleet.add_web] * 2 + [fleet.add_worker] * 4]:
            process.await_start()
        fleet.warehouse.take(QUERY_SECONDS)
        fleet.model.replies = READINGS.copy()
        traffic, faults = Traffic(fleet), Faults(fleet)
        (web, work), stored = costs(fleet)
        memory = run(fleet, traffic, faults, count, rate)
        (web_after, work_after), stored_after = costs(fleet)
        held = [report_replies(fleet, traffic, faults), report_audit(fleet, traffic)]
        held.append(report_memory(memory))
        print(
            f"  each question: {(web_after - web) / count * 1000:.0f} ms of CPU in a web process, "
            f"{(work_after - work) / count * 1000:.0f} ms in a worker, "
            f"{(stored_after - stored) / count / 1000:.1f} kB in Postgres"
        )
    sys.exit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
