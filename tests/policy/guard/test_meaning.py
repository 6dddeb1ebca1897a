"""Analysts' SQL passes, and gives the rows and column names that it gives on the person's copy."""

from pathlib import Path

import pytest

from steward.policy.oracle.verdict import Outcome


def statements(*names):
    for name in names:
        lines = (Path(__file__).parent / "sql" / f"{name}.sql").read_text().splitlines()
        yield from (line for line in lines if not line.startswith("--"))


@pytest.mark.parametrize("person", ["admin", "north"])
def test_every_statement_means_what_it_means_on_the_copy(world, person):
    verdicts = {sql: world.judge(sql, person) for sql in statements("everywhere", world.dialect)}

    assert {sql: v for sql, v in verdicts.items() if v.outcome is not Outcome.SAME} == {}
