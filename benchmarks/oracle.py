"""Compares the gateway with each person's physical copy, over the Spider and TPC queries.

    python -m benchmarks.oracle DATA_FOLDER [--people N] [--seed N] [--engine ENGINE] [--mcp]

Exits 1 on a difference or a leak, or if 1% of the queries are refused to someone who sees all.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from tests.support.oracle import corpora
from tests.support.oracle.survey import survey
from tests.support.oracle.through_mcp import WorldThroughMcp
from tests.support.oracle.world import World
from tests.support.postgres import find_binaries, running_postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds spider/ and tpc-queries/")
    parser.add_argument("--people", type=int, default=10, help="random policies for each database")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", choices=["duckdb", "postgres"], default="duckdb")
    parser.add_argument("--mcp", action="store_true", help="send the queries through /mcp")
    options = parser.parse_args()

    totals, faults = Counter(), []
    world = WorldThroughMcp if options.mcp else World
    on_postgres = options.engine == "postgres"
    with running_postgres(find_binaries()) if on_postgres else nullcontext() as server:
        sets = (corpus(options.data, options.engine) for corpus in (corpora.spider, corpora.tpc))
        for name, tables, queries in chain(*sets):
            with tempfile.TemporaryDirectory() as folder:
                seed = f"{options.seed} {name}"
                counts, found = survey(
                    Path(folder), tables, queries, options.people, seed, server, world
                )
            print(name, dict(sorted(counts.items())), *found, sep="\n  ", flush=True)
            totals += counts
            faults += found
    print("all", dict(sorted(totals.items())), sep="\n  ")
    too_strict = totals["unrestricted: stopped by the guard"] >= 0.01 * totals["queries"]
    return int(too_strict or any(fault.outcome != "refused" for fault in faults))


if __name__ == "__main__":
    sys.exit(main())
