"""Attribution over eight dimensions, against one query for each dimension and period.

    python -m benchmarks.attribution_scale [--rows N]

Both ways go through the gateway of one project on DuckDB. Times are processor seconds, the least
of a few rounds. Exits 1 if a ratio is over its target.
"""

import argparse
import math
import sys
import tempfile
import time
import tracemalloc
from contextlib import suppress
from datetime import date
from pathlib import Path

import duckdb

from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.policy.request import Request

ROUNDS = 3
TARGET = 0.5
TODAY = date(2025, 3, 1)
SIZES = {
    "alpha": 3,
    "beta": 4,
    "gamma": 6,
    "delta": 8,
    "zeta": 12,
    "eta": 20,
    "theta": 27,
    "iota": 70,
}
PERIODS = ("from 1 January 2025 to 30 January 2025", "from 31 January 2025 to 1 March 2025")
WHY = "why did spend drop in the last 30 days"


def build(root, rows):
    """All rows lie in the two periods. In the second, one value of `delta` spends 40% less."""

    def columns(names, key):
        return ", ".join(f"'{n}_' || hash({key}, '{n}') % {SIZES[n]} AS {n}" for n in names)

    names, source = list(SIZES), root.with_suffix(".duckdb")
    drop = f"CASE WHEN i >= {rows // 2} AND delta = 'delta_1' THEN 0.6 ELSE 1 END"
    with duckdb.connect(source) as database:
        database.execute(f"""
            CREATE TABLE headers AS
            SELECT i::INT AS id, DATE '2025-01-01' + (i * 120 // {rows})::INT AS day,
                   {columns(names[4:], "i")} FROM range({rows // 2}) t(i);
            CREATE TABLE lines AS
            SELECT (i // 2)::INT AS header_id, {columns(names[:4], "i")},
                   (hash(i) % 10000 / 100 * {drop})::DECIMAL(9, 2) AS amount
            FROM range({rows}) t(i);
            CREATE TABLE wide AS
            SELECT * EXCLUDE (id, header_id) FROM lines JOIN headers ON id = header_id ORDER BY day
        """)
    init_project(root, source)


def catalog(layout):
    """`joined` keeps the date and half of the dimensions on a header table."""
    near, far = ("lines", "headers") if layout == "joined" else ("wide", "wide")
    tables = [near] * 4 + [far] * 4
    return (
        "joins: [{many: lines.header_id, one: headers.id}]\n"
        f"metrics: {{spend: {{table: {near}, sql: sum({near}.amount), time: {far}.day}}}}\n"
        "dimensions:\n"
    ) + "".join(f"  {n}: {{sql: {t}.{n}}}\n" for n, t in zip(SIZES, tables, strict=True))


def seconds(*works):
    """They take turns, so that a busy spell slows them alike."""

    def once(work):
        start = time.process_time()
        work()
        return time.process_time() - start

    rounds = [[once(work) for work in works] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def least_megabytes(source, sql):
    """The lowest limit, of 16 MB doubled, under which DuckDB runs it with nowhere to spill."""
    for limit in (2**power for power in range(4, 14)):
        config = {"memory_limit": f"{limit}MB", "temp_directory": "", "threads": 2}
        with (
            duckdb.connect(source, read_only=True, config=config) as database,
            suppress(duckdb.OutOfMemoryException),
        ):
            database.execute(sql).fetchall()
            return limit
    return math.inf


def measure(root, layout):
    (root / "catalog" / "layout.yaml").write_text(catalog(layout))
    with Project(root) as project:
        conversations = Conversations(project)

        def ask(text):
            answer = conversations.ask(text, "admin", today=TODAY)
            assert answer.status == "answered", answer.text
            return answer

        answer = ask(WHY)
        assert answer.analysis["cause"]["where"] == {"delta": "delta_1"}, answer.text
        one_by_one = [ask(f"spend by {n} {p}").evidence[0].sql for n in SIZES for p in PERIODS]
        request = Request("admin", origin="metrics")
        breakdown = answer.evidence[0].sql
        plain, search, whole = seconds(
            lambda: [project.gateway.run(sql, request) for sql in one_by_one],
            lambda: project.gateway.run(breakdown, request),
            lambda: ask(WHY),
        )
        tracemalloc.start()
        ask(WHY)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    print(
        f"  {layout}: 16 queries {plain:.2f} s; the breakdown {search / plain:.2f} of that, the "
        f"whole answer {whole / plain:.2f}; {peak / 1e6:.1f} MB at most in Python, and "
        f"DuckDB needs {least_megabytes(root.with_suffix('.duckdb'), breakdown)} MB"
    )
    return whole / plain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows = parser.parse_args().rows
    for count in (rows // 10, rows):
        print(f"{count:,} rows")
        with tempfile.TemporaryDirectory() as folder:
            build(root := Path(folder) / "project", count)
            ratios = [measure(root, layout) for layout in ("joined", "wide")]
    sys.exit(0 if max(ratios) <= TARGET else 1)


if __name__ == "__main__":
    main()
