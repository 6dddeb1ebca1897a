"""Analysts' SQL passes, and gives the rows and column names that it gives on the person's copy."""

import re
from pathlib import Path

import pytest

from steward.policy.oracle.verdict import Outcome
from tests.support.guards import guard_for


def statements(*names):
    for name in names:
        lines = (Path(__file__).parent / "sql" / f"{name}.sql").read_text().splitlines()
        yield from (line for line in lines if not line.startswith("--"))


@pytest.mark.parametrize("person", ["admin", "north"])
def test_every_statement_means_what_it_means_on_the_copy(world, person):
    verdicts = {sql: world.judge(sql, person) for sql in statements("everywhere", world.dialect)}

    assert {sql: v for sql, v in verdicts.items() if v.outcome is not Outcome.SAME} == {}


@pytest.mark.parametrize("dialect", ["snowflake", "spark"])
def test_other_dialects_keep_every_call_and_number(dialect):
    def calls_and_numbers(sql):
        called = re.findall(r"(\w+)\(", sql)
        return {*map(str.upper, called), *re.findall(r"\b\d+\b", sql)} - {"NUMBER"}

    for sql in statements(dialect):
        executed = guard_for(dialect)(sql, "north").shown_sql
        assert all(part in executed.upper() for part in calls_and_numbers(sql)), executed


def test_a_cast_that_can_fail_in_spark_does_not_become_one_that_cannot():
    assert "TRY_CAST" not in guard_for("spark")("SELECT CAST('x' AS INT)", "north").shown_sql
