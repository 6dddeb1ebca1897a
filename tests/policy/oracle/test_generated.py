"""Generated queries under generated policies, against the copy and the converse."""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from steward.policy.oracle.verdict import Outcome
from tests.support.oracle import shop
from tests.support.oracle.policies import random_policy
from tests.support.oracle.queries import COLUMNS, COMPARED, Queries
from tests.support.oracle.survey import leaks
from tests.support.oracle.through_mcp import WorldThroughMcp
from tests.support.oracle.world import World

POLICIES = int(os.environ.get("STEWARD_TEST_POLICIES", "10"))
AGREED = (Outcome.SAME, Outcome.NEITHER_ANSWERS)
QUERIES = 10  # for each policy


@pytest.mark.parametrize(
    ("dialect", "world_type"),
    [("duckdb", World), ("postgres", World), ("duckdb", WorldThroughMcp)],
)
def test_no_difference_and_no_leak(dialect, world_type, tmp_path, request):
    server = request.getfixturevalue("postgres_server") if dialect == "postgres" else None
    tables = [table for table in shop.tables(dialect) if table.name in COLUMNS]
    counts = Counter()

    @settings(
        max_examples=POLICIES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # a failure names its query; shrinking would take minutes
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def check(random):
        world.govern(random_policy(random, world.tables, 1, 0.2, COMPARED))
        replies = {}
        for sql in (Queries(random).query() for _ in range(QUERIES)):
            replies[sql] = world.reply(sql, "person0")
            verdict = world.judge(sql, "person0", replies[sql])
            # DuckDB never looks at an unused CTE; the guard refuses a hidden name even there.
            in_unused_cte = "WITH" in sql and verdict.detail.startswith("unknown_name")
            assert verdict.outcome in AGREED or in_unused_cte, (sql, verdict)
            counts[str(verdict.outcome)] += 1
            counts["with values"] += verdict.has_values
        assert leaks(world, "person0", replies, random, counts) == []

    with world_type(tmp_path, tables, server) as world:
        world.govern({"roles": {}, "users": {}})
        check()

    print(dict(counts))
    assert counts["with values"] > POLICIES * QUERIES / 4
    assert counts["converse: same"] > POLICIES * QUERIES / 4
