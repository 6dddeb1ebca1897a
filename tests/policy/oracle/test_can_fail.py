"""The oracle notices each way in which the guard is broken here on purpose."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from steward.policy.access import Treatment
from steward.policy.guard import copy
from steward.policy.guard.rewrite import barrier, statement, views
from steward.policy.oracle.verdict import Outcome
from tests.support.oracle import shop
from tests.support.oracle.survey import leaks
from tests.support.oracle.world import World

QUERIES = [
    "SELECT * FROM customers",
    "SELECT team, sum(salary) FROM staff GROUP BY 1",
    "SELECT (SELECT count(*) FROM orders)",
    "SELECT s.id FROM staff s LEFT JOIN customers c ON c.id = s.id WHERE c.id + 1 IS NULL",
]
WORKING_CELL = copy._cell


def clearest_everywhere(column, grants):
    cell = WORKING_CELL(column, grants)
    return cell and replace(cell, cases=cell.cases[:1])


def nothing_hidden(column, grants):
    shown = copy.Cell(column, ((Treatment.NULLIFY, ()),), False, copy.Scan.NONE)
    return WORKING_CELL(column, grants) or shown


BREAKS = {
    "no row filter": (views, "_any_of", lambda conditions: "TRUE"),
    "no mask": (views, "masked", lambda treatment, cell, value, *_: value),
    "rows and columns merged apart": (copy, "_cell", clearest_everywhere),
    "a hidden column listed": (copy, "_cell", nothing_hidden),
    "the policy in a column's name": (statement, "pin_names", lambda *_: None),
    "a test moved inside an outer join": (barrier, "hints", lambda r, _: ("id IS NULL",)),
}


@pytest.fixture
def world(tmp_path):
    with World(tmp_path, shop.tables("duckdb")) as world:
        world.govern(shop.POLICY)
        yield world


def outcomes(world):
    return {world.judge(sql, "north").outcome for sql in QUERIES}


def test_the_working_guard_passes(world):
    assert outcomes(world) == {Outcome.SAME}


@pytest.mark.parametrize("fault", BREAKS)
def test_a_broken_guard_differs_from_the_copy(world, monkeypatch, fault):
    monkeypatch.setattr(*BREAKS[fault])

    assert Outcome.DIFFERENT in outcomes(world)


def test_the_converse_finds_a_missing_barrier(tmp_path, postgres_server, monkeypatch):
    """The query succeeds, with the right rows, until a hidden order holds a huge id."""
    monkeypatch.setattr(barrier, "can_fail", lambda *_: False)
    sql = "SELECT id FROM orders WHERE CAST(id AS SMALLINT) > 0"
    tables = [table for table in shop.tables("postgres") if table.name in ("customers", "orders")]
    grants = shop.POLICY["roles"]["manager"]["grants"][:2]
    policy = {
        "roles": {"manager": {"grants": grants}},
        "users": {"north": shop.POLICY["users"]["north"]},
    }
    with World(tmp_path, tables, postgres_server) as world:
        world.govern(policy)
        replies = {sql: world.reply(sql, "north")}

        assert world.judge(sql, "north").outcome is Outcome.SAME
        assert any(leaks(world, "north", replies, Random(seed), Counter()) for seed in range(20))
