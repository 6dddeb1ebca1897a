"""What the guard costs, each figure as a ratio measured in one run.

    python -m benchmarks.guard DATA_FOLDER [--rows N]

Exits 1 if a ratio is over its target.
"""

import argparse
import gc
import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import duckdb
import sqlglot
import yaml
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from steward.core.settings.guard import GuardSettings
from steward.policy.guard import Guard
from tests.support.projects import make_project

ROUNDS = 7
SHOP = """
CREATE TABLE customers AS
SELECT i::INTEGER AS id, 'S' || i % 27 AS state, i || '@example.com' AS email
FROM range(100000) t(i);
CREATE TABLE orders AS
SELECT i::INTEGER AS id, (hash(i) % 100000)::INTEGER AS customer_id, 'S' || i % 27 AS state,
       (i % 500)::DECIMAL(9, 2) AS amount, DATE '2020-01-01' + (i * 1500 // {rows})::INTEGER AS day
FROM range({rows}) t(i)
"""
TYPICAL = [
    "SELECT count(*), sum(amount) FROM orders",
    "SELECT date_trunc('month', day) AS month, sum(amount) FROM orders GROUP BY 1 ORDER BY 1",
    "SELECT c.state, avg(amount) AS mean FROM orders o JOIN customers c ON c.id = o.customer_id "
    "WHERE day >= DATE '2023-01-01' GROUP BY c.state ORDER BY mean DESC LIMIT 5",
    "SELECT * FROM orders WHERE amount * 2 > 900 ORDER BY id DESC LIMIT 10",
]


def policy(grants):
    roles = {"all": {"grants": [{"tables": ["*"], "pii": "clear"}]}, "limited": {"grants": grants}}
    return yaml.safe_dump({"roles": roles, "users": {name: {"roles": [name]} for name in roles}})


def best(*tasks, clock=time.process_time):
    """Each task's shortest time, taking turns so that a busy machine slows them alike."""
    times = [[] for _ in tasks]
    for _ in range(ROUNDS):
        for task, taken in zip(tasks, times, strict=True):
            gc.collect()
            start = clock()
            task()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def check_all(queries, access, guard=None):
    guard = guard or Guard(GuardSettings(), "duckdb", b"key")
    return [guard.check(sql, access) for sql in queries]


def on_tpcds(data, folder):
    schema = json.loads((data / "tpc-queries" / "tpcds_schema.json").read_text())
    queries = [
        q["query"] for q in json.loads((data / "tpc-queries" / "tpcds_queries.json").read_text())
    ]
    setup = ";".join(
        f"CREATE TABLE {table} ({', '.join(f'{name} {type_}' for name, type_ in columns.items())})"
        for table, columns in schema.items()
    )
    grants = [
        {
            "tables": [table],
            "rows": f"{next(iter(columns))} > 0",
            "columns": {name: "hash" for name, type_ in columns.items() if type_ == "TEXT"},
        }
        for table, columns in schema.items()
    ]
    mapping = MappingSchema(schema, dialect="duckdb")

    def with_sqlglot():
        for sql in queries:
            qualify(sqlglot.parse_one(sql, "duckdb"), schema=mapping, dialect="duckdb").sql(
                "duckdb"
            )

    with make_project(folder, setup, policy=policy(grants)) as project:
        access, warm = project.policies.access("limited"), Guard(GuardSettings(), "duckdb", b"key")
        fresh = partial(check_all, queries, access)
        plain, first, again = best(with_sqlglot, fresh, partial(fresh, warm))
    print(f"TPC-DS, a query: sqlglot {plain / 99e-3:.2f} ms, the guard {first / 99e-3:.2f} ms")
    yield "the guard / sqlglot's parse, qualify and generate", first / plain, 1.0
    yield "a repeated statement / the same", again / plain, 0.1


def on_large_tables(rows, folder):
    states = "state IN ('S1', 'S2', 'S3')"
    grants = [{"tables": ["orders", "customers"], "rows": states}]
    with make_project(folder, SHOP.format(rows=rows), policy=policy(grants)) as project:
        everything, limited = (project.policies.access(name) for name in ("all", "limited"))
        costs = best(*(partial(check_all, [sql], limited) for sql in TYPICAL))
        rewritten = zip(check_all(TYPICAL, everything), check_all(TYPICAL, limited), strict=True)
    typical, most = median(costs) * 1000, max(costs) * 1000
    print(f"Typical queries: the guard takes {typical:.2f} ms, at most {most:.2f} ms")
    by_hand = ", ".join(
        f"{table} AS NOT MATERIALIZED (FROM main.{table} WHERE {states})"
        for table in ("orders", "customers")
    )
    with duckdb.connect(folder / ".steward" / "warehouse.duckdb", read_only=True) as database:
        for number, (sql, governed) in enumerate(zip(TYPICAL, rewritten, strict=True), 1):
            texts = [sql, governed[0].shown_sql, f"WITH {by_hand} {sql}", governed[1].shown_sql]
            runs = (lambda text=text: database.execute(text).fetchall() for text in texts)
            original, unrestricted, filtered, restricted = best(*runs, clock=time.perf_counter)
            yield f"query {number}, unrestricted / original", unrestricted / original, 1.2
            yield f"query {number}, filtered / filtered by hand", restricted / filtered, None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds tpc-queries/")
    parser.add_argument("--rows", type=int, default=10_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        ratios = [
            *on_tpcds(options.data, Path(name) / "tpcds"),
            *on_large_tables(options.rows, Path(name) / "shop"),
        ]
    for label, ratio, target in ratios:
        print(f"{ratio:8.4f}  {label}" + (f" (target {target})" if target else ""))
    return int(any(target and ratio > target for _, ratio, target in ratios))


if __name__ == "__main__":
    sys.exit(main())
