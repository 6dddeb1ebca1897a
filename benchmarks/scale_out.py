"""Throughput with 1, 2 and 4 workers, behind two web processes, on real Postgres and Redis.

    python -m benchmarks.scale_out [--query-seconds 2]

The warehouse is a second Postgres whose every query sleeps, so that workers wait as they would for
a real one. Each round queues a backlog and times its middle, when every slot is busy.
"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.fleet.fleet import running_fleet
from tests.support.fleet.traffic import Traffic

SLOTS = 8  # of a worker, by default
ROUNDS = 14  # questions for each slot
LEAST_EFFICIENCY = 0.85


def rate(fleet, traffic, count):
    """Questions a second, by the audit log's times of the middle deliveries."""
    with ThreadPoolExecutor(4) as senders:
        list(senders.map(traffic.deliver, [traffic.question() for _ in range(count)]))
    traffic.settle(600)
    deliveries = fleet.project.audit.records(kind="delivery", newest_first=True, limit=count)
    times = sorted(record.recorded_at.timestamp() for record in deliveries)
    # Slots finish in waves, so both ends stand at the same place in one.
    first, last = 2 * count // ROUNDS, (ROUNDS - 2) * count // ROUNDS
    return (last - first) / (times[last] - times[first])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--query-seconds", type=float, default=2)
    seconds = parser.parse_args().query_seconds
    settings = {"chat": {"events_per_minute": 10_000}}
    with (
        tempfile.TemporaryDirectory() as folder,
        running_fleet(Path(folder), people=4, disk_megabytes=256, fsync=True, **settings) as fleet,
    ):
        traffic, rates = Traffic(fleet), {}
        for web in (fleet.add_web(), fleet.add_web()):
            web.await_start()
        for count in (1, 2, 4):
            for worker in [fleet.add_worker() for _ in range(count - len(fleet.workers))]:
                worker.await_start()
            fleet.warehouse.take(0.1)
            traffic.ask(5 * SLOTS * count)  # so that every worker has met every person
            traffic.settle(600)
            fleet.warehouse.take(seconds)
            rates[count] = rate(fleet, traffic, ROUNDS * SLOTS * count)
            print(
                f"{count} worker(s): {rates[count]:.2f} questions a second, "
                f"{rates[count] / rates[1]:.2f} times one worker, "
                f"{rates[count] / (count * SLOTS / seconds):.0%} of what the waits allow",
                flush=True,
            )
        outcomes = Counter(map(tuple, traffic.outcomes().values()))
    print(f"{outcomes['right',]} of {outcomes.total()} questions got one right answer")
    is_linear = rates[4] >= 4 * rates[1] * LEAST_EFFICIENCY
    sys.exit(0 if is_linear and outcomes["right",] == outcomes.total() else 1)


if __name__ == "__main__":
    main()
