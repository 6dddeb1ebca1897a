"""The peak memory of `steward audit verify` on a million records, against ten thousand.

Linux and macOS only. The records are written by the log's own `append`, many to a transaction.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from steward.audit.entry import Entry
from steward.bot.service.project import Project

SIZES = (10_000, 1_000_000)
BATCH = 10_000
LIMIT = 1.1
PEAK = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], check=True, capture_output=True, text=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, done.stdout)
"""


def fill(project, start, end):
    for first in range(start, end, BATCH):
        with project.state.begin() as connection:
            for number in range(first, first + BATCH):
                sql = f"SELECT region, sum(amount) FROM sales WHERE id > {number} GROUP BY region"
                entry = Entry(
                    "query",
                    f"user{number % 500}@example.com",
                    decision="allow",
                    reads={"sales": ["region", "amount"]},
                    proposed_sql=sql,
                    executed_sql=sql,
                )
                project.audit.append(entry, connection)


def verify(root, size):
    """From a small parent, since a child's peak starts at the size of the process that made it."""
    command = [Path(sys.executable).with_name("steward"), "audit", "verify", "--project", root]
    start = time.perf_counter()
    peak, said = subprocess.check_output([sys.executable, "-c", PEAK, *command], text=True).split(
        " ", 1
    )
    assert f"intact: {size:,} records" in said
    megabytes = int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{size:>9,} records: {megabytes:.0f} MB at peak, {time.perf_counter() - start:.1f} s")
    return megabytes


def main():
    if os.environ.get("STEWARD_DATABASE_URL"):
        sys.exit("Unset STEWARD_DATABASE_URL: this would write a million records to that log.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "steward.yaml").touch()
        peaks = []
        with Project(Path(folder)) as project:
            for start, end in zip((0, *SIZES), SIZES, strict=False):
                fill(project, start, end)
                peaks.append(verify(folder, end))
    print(f"{peaks[1] / peaks[0]:.2f} times the memory")
    return 0 if peaks[1] / peaks[0] <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
