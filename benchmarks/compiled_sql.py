"""Compiled SQL against hand-written SQL, and what Steward adds around it.

Run: python benchmarks/compiled_sql.py [ROWS]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

import duckdb

from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.warehouse.duckdb import DuckDbDriver

REPEATS = 5
DATA = """
CREATE TABLE depots AS
  SELECT range AS id, 'zone ' || chr(97 + (range % 20)::INT) AS zone FROM range(500);
CREATE TABLE trips AS
  SELECT range AS id, hash(range) % 500 AS depot_id, hash(range + 1) % 50000 AS driver_id,
         ['done', 'done', 'done', 'aborted'][1 + (hash(range + 2) % 4)::INT] AS state,
         (hash(range + 3) % 900)::INT AS km,
         TIMESTAMP '2023-01-01' + to_seconds(range * 63000000 // {trips}) AS started_at
  FROM range({trips});
CREATE TABLE trip_parcels AS
  SELECT range // 4 AS trip_id, (hash(range) % 10000) / 100 AS fee,
         ['letter', 'box', 'pallet'][1 + (hash(range + 4) % 3)::INT] AS size
  FROM range({rows})
"""
CATALOG = """
joins:
  - {many: trip_parcels.trip_id, one: trips.id}
  - {many: trips.depot_id, one: depots.id}
metrics:
  fees: {table: trip_parcels, sql: sum(fee), filter: "trips.state = 'done'", time: trips.started_at}
  distance: {table: trips, sql: sum(km), filter: "state = 'done'", time: started_at}
  drivers: {table: trips, sql: count(DISTINCT driver_id), time: started_at}
dimensions:
  zone: {sql: depots.zone}
  size: {sql: trip_parcels.size}
"""
PARCELS = "trip_parcels p JOIN trips t ON t.id = p.trip_id"
DEPOTS = "JOIN depots d ON d.id = t.depot_id"
IN_2024 = "started_at >= '2024-01-01' AND started_at < '2025-01-01'"
BY_HAND = {
    "fees": f"SELECT sum(fee) FROM {PARCELS} WHERE state = 'done'",
    "top 5 zones by fees in 2024": f"""SELECT zone, sum(fee) FROM {PARCELS} {DEPOTS}
        WHERE state = 'done' AND {IN_2024} GROUP BY 1 ORDER BY 2 DESC LIMIT 5""",
    "monthly fees for pallet": f"""SELECT date_trunc('month', started_at), sum(fee) FROM {PARCELS}
        WHERE state = 'done' AND size = 'pallet' GROUP BY 1 ORDER BY 1""",
    "drivers by zone": f"SELECT zone, count(DISTINCT driver_id) FROM trips t {DEPOTS} GROUP BY 1",
    "share of fees by size": f"""SELECT size, sum(fee), sum(fee) / sum(sum(fee)) OVER ()
        FROM {PARCELS} WHERE state = 'done' GROUP BY 1""",
    "fees and distance by zone": f"""SELECT * FROM
        (SELECT zone, sum(fee) FROM {PARCELS} {DEPOTS} WHERE state = 'done' GROUP BY 1) FULL JOIN
        (SELECT zone, sum(km) FROM trips t {DEPOTS} WHERE state = 'done' GROUP BY 1)
        USING (zone)""",
    "fees by size in 2024 vs 2023": f"""SELECT *, a - b, (a - b) / b FROM (SELECT size,
        sum(fee) FILTER (year(started_at) = 2024) AS a,
        sum(fee) FILTER (year(started_at) = 2023) AS b
        FROM {PARCELS} WHERE state = 'done' AND started_at >= '2023-01-01'
        AND started_at < '2025-01-01' GROUP BY 1)""",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def build(folder: Path, rows: int) -> Path:
    source = folder / "fleet.duckdb"
    with duckdb.connect(source) as database:
        database.execute(DATA.format(rows=rows, trips=rows // 4))
    init_project(folder / "project", f"duckdb:///{source}")
    (folder / "project" / "catalog" / "fleet.yaml").write_text(CATALOG)
    return source


def measure(rows: int, compare: bool) -> None:
    in_warehouse: list[float] = []
    execute = DuckDbDriver.execute

    def timed(driver, query):
        start = time.perf_counter()
        try:
            return execute(driver, query)
        finally:
            in_warehouse.append(time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as name:
        source = build(Path(name), rows)
        DuckDbDriver.execute = timed
        added, executed = [], {}
        with Project(Path(name) / "project") as project:
            chat = Conversations(project)
            for question in BY_HAND:
                executed[question] = chat.ask(question, "admin").evidence[0].executed_sql
                for _ in range(REPEATS):
                    in_warehouse.clear()
                    total = seconds(lambda q=question: chat.ask(q, "admin", today=date(2025, 1, 1)))
                    added.append(total - sum(in_warehouse))
        DuckDbDriver.execute = execute
        print(f"{rows:>12,} rows: Steward adds {statistics.median(added) * 1000:.1f} ms (median)")
        if compare:
            compare_sql(source, executed)


def compare_sql(source: Path, executed: dict[str, str]) -> None:
    with duckdb.connect(source, read_only=True) as database:
        for question, by_hand in BY_HAND.items():
            pair = (executed[question], by_hand)
            last = [sorted(round(r[-1], 2) for r in database.sql(sql).fetchall()) for sql in pair]
            assert all(abs(a - b) < 0.02 for a, b in zip(*last, strict=True)), question
            runs = [
                [seconds(lambda s=sql: database.execute(s).fetchall()) for sql in pair]
                for _ in range(REPEATS)
            ]
            ours, theirs = map(min, zip(*runs, strict=True))
            print(f"  {ours / theirs:.2f} x hand-written ({theirs * 1000:4.0f} ms)  {question}")


if __name__ == "__main__":
    largest = int(sys.argv[1]) if sys.argv[1:] else 10_000_000
    measure(largest // 100, compare=False)
    measure(largest, compare=True)
