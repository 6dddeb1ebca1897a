"""What 100,000 rules and 70,000 tables cost a query, against 100 of each.

Each query goes through the gateway: decision, rewrite, two audit records and DuckDB. Only the
table that is queried exists in the warehouse; the others are in the catalog and the policy.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import duckdb

from steward.bot.service.project import Project
from steward.policy.request import Refused, Request
from steward.warehouse.schema import ColumnSchema, TableSchema

SIZES = ((100, 100), (100_000, 70_000))  # rules, tables
RULES_PER_ROLE = 50
LIMIT = 1.2
QUERY = "SELECT region, sum(amount) FROM t0 WHERE amount > {} GROUP BY region"


def build(root, rules, tables):
    (root / ".steward").mkdir(parents=True)
    (root / "catalog").mkdir()
    (root / "steward.yaml").touch()
    with duckdb.connect(root / ".steward" / "warehouse.duckdb") as database:
        database.execute(
            "CREATE TABLE t0 AS SELECT 'r' || n % 5 region, n amount FROM range(1000) _(n)"
        )
    columns = (ColumnSchema("region", "VARCHAR"), ColumnSchema("amount", "BIGINT"))
    schema = [TableSchema(f"t{n}", ("main", f"t{n}"), columns) for n in range(tables)]
    grants = [{"tables": [f"t{n % tables}"], "rows": "region IN :regions"} for n in range(rules)]
    roles = {
        f"role{start}": {"grants": grants[start : start + RULES_PER_ROLE]}
        for start in range(0, rules, RULES_PER_ROLE)
    }
    attributes = {"regions": ["r1", "r2"]}
    users = {f"user_{name}": {"roles": [name], "attributes": attributes} for name in roles}
    users["every_table"] = {
        "roles": list(roles)[: tables // RULES_PER_ROLE],
        "attributes": attributes,
    }
    project = Project(root)
    project.catalogs.publish(project.catalog_folder, schema)
    project.policy_file.write_text(json.dumps({"roles": roles, "users": users}))
    took = timed(project.refresh)
    assert project.policies.head().version == 1
    print(f"{rules:,} rules, {tables:,} tables: imported in {took:.1f} s")
    return project


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def query(person, sql):
    def run(project, turn):
        project.refresh()
        assert len(project.gateway.run(sql.format(turn), Request(person)).rows) == 2

    return run


def refusal(project, turn):
    with suppress(Refused):
        project.gateway.run(f"SELECT * FROM missing{turn}", Request("user_role0"))
        raise AssertionError("not refused")


def cold(run):
    def in_new_project(project, turn):
        with Project(project.root) as reopened:
            run(reopened, turn)

    return in_new_project


def main():
    if os.environ.get("STEWARD_DATABASE_URL"):
        sys.exit("Unset STEWARD_DATABASE_URL: this would replace the policy in that database.")
    # Name, work, turns, and whether the limit applies.
    cases = [
        ("repeated statement", query("user_role0", QUERY.format(0)), 300, True),
        ("new statement", query("user_role0", QUERY), 300, True),
        ("refused statement", refusal, 100, True),
        ("new statement, asker holds every table", query("every_table", QUERY), 300, True),
        ("first query, nothing cached", cold(query("user_role0", QUERY)), 20, False),
        ("first query, asker holds every table", cold(query("every_table", QUERY)), 5, False),
    ]
    within = True
    with tempfile.TemporaryDirectory() as folder:
        projects = [build(Path(folder, str(size[0])), *size) for size in SIZES]
        time.sleep(3)  # a file that has only just been written is read again at every query
        for name, run, turns, limited in cases:
            # In turns, so that other load on the machine falls on both alike.
            times = [[timed(run, project, turn) for project in projects] for turn in range(turns)]
            small, large = (statistics.median(column) * 1000 for column in zip(*times, strict=True))
            print(f"{name:<42}{small:8.2f} ms{large:9.2f} ms{large / small:8.2f} times")
            within &= not limited or large / small <= LIMIT
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
