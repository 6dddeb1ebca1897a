"""What input past each limit costs, and how cost grows with size, under a cap on memory.

    python -m benchmarks.limits [CASE ...]

Linux only. Times are the CPU time of the whole process: the sender, the server and its workers.
Exits 1 if an input is not refused, or a figure is over its target.
"""

import gc
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

from steward.core.logs import configure_logs
from tests.support.limits import LIMITS, USUAL, open_office, said

MEMORY_CAP = 1_500 * 2**20
TIMES_THE_LIMIT = 100
RATES = ("message rate", "console rate")  # their size is a number of requests
FEWER_TIMES = dict.fromkeys((*RATES, "SQL chain", "SQL joins"), 10)  # those stay within SQL size
LONGEST_REFUSAL_SECONDS = 2  # for each request
STEEPEST_GROWTH = 20
ROUNDS = 3


def megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measured(act):
    """What it said, its seconds, and how far it raised the resident memory."""
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, start = megabytes("VmRSS"), time.process_time()
    reply = said(act)
    return reply, time.process_time() - start, megabytes("VmHWM") - before


def refusals(office, names):
    print(f"{'Past the limit':24}{'size':>18}{'ms':>8}{'MB':>6}")
    for name in names:
        case = LIMITS[name]
        said(case.prepare(office, case.size + 1))  # imports what it needs
        size = case.size * FEWER_TIMES.get(name, TIMES_THE_LIMIT)
        reply, seconds, memory = measured(case.prepare(office, size))
        seconds /= size if name in RATES else 1
        passed = case.says in reply and seconds < LONGEST_REFUSAL_SECONDS
        print(
            f"{name:24}{size:18,}{seconds * 1000:8.1f}{memory:6.0f}", "" if passed else reply[:90]
        )
        yield passed


def growth(office, names):
    print(f"\n{'Ten times the size':24}{'usual size':>18}{'ms':>8}{'10x ms':>8}{'ratio':>7}")
    for name in names:
        case, times = USUAL[name], ([], [])
        for _ in range(ROUNDS):
            for size, taken in zip((case.size, 10 * case.size), times, strict=True):
                reply, seconds, _ = measured(case.prepare(office, size))
                taken.append(seconds * 1000)
        usual, large = map(min, times)
        figures = f"{case.size:18,}{usual:8.1f}{large:8.1f}{large / usual:7.1f}"
        print(f"{name:24}{figures}  {reply[:40]!r}")
        yield large / usual < STEEPEST_GROWTH


def main():
    configure_logs("ERROR")
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    chosen = sys.argv[1:] or [*LIMITS, *USUAL]
    with tempfile.TemporaryDirectory() as folder, open_office(Path(folder, "shop")) as office:
        passed = [
            *refusals(office, [name for name in LIMITS if name in chosen]),
            *growth(office, [name for name in USUAL if name in chosen]),
        ]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
