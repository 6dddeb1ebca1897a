"""Runs a set of queries under random policies, both ways: against the copy, and the converse."""

from collections import Counter
from random import Random
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from steward.policy.oracle.verdict import Outcome
from steward.policy.request import Refused
from tests.support.oracle.converse import same_reply, with_other_secrets
from tests.support.oracle.policies import random_policy
from tests.support.oracle.world import World


class Fault(NamedTuple):
    outcome: str
    person: str
    sql: str
    detail: str


def survey(folder, tables, queries, people, seed, server=None, world_type=World):
    """The count of each outcome, and the faults."""
    random = Random(seed)
    counts, faults = Counter(queries=len(queries)), []
    width = sum(len(table.columns) for table in tables) / len(tables)
    with world_type(folder, tables, server) as world:
        world.govern(random_policy(random, tables, 0))
        share, compared = min(0.15, 1 / width), _compared(queries, world.dialect)
        world.govern(random_policy(random, world.tables, people, share, compared))
        for person in world.people:
            label = "unrestricted" if person == "admin" else "restricted"
            replies = {}
            for sql in queries:
                reply = world.reply(sql, person)
                verdict = world.judge(sql, person, reply)
                counts[f"{label}: {verdict.outcome}"] += 1
                counts["unrestricted: stopped by the guard"] += person == "admin" and isinstance(
                    reply, Refused
                )
                counts[f"{label}: same, with values"] += verdict.has_values
                if verdict.outcome in (Outcome.DIFFERENT, Outcome.REFUSED):
                    faults.append(Fault(str(verdict.outcome), person, sql, verdict.detail))
                elif verdict.outcome is not Outcome.UNDETERMINED:
                    replies[sql] = reply
            if person != "admin":
                faults += leaks(world, person, replies, random, counts)
    return counts, faults


def leaks(world, person, replies, random, counts):
    """The queries whose reply changes when only what the person cannot see does."""
    changed = with_other_secrets(world, person, random)
    if changed == world.tables:
        return []
    found = []
    world.store(changed)
    try:
        for sql, before in replies.items():
            after = world.reply(sql, person)
            if same_reply(before, after):
                counts["converse: same"] += 1
            elif type(before) is type(after) and world.judge(sql, person, after).outcome in (
                Outcome.SAME,
                Outcome.UNDETERMINED,
            ):
                counts["converse: other tied rows"] += 1
            else:
                counts["converse: leak"] += 1
                found.append(Fault("leak", person, sql, f"{before!r} became {after!r}"[:300]))
    finally:
        world.store(world.tables)
    return found


def _compared(queries, dialect):
    """The columns that stand in a comparison, or may reach one through a subquery."""
    return {
        column.name.lower()
        for sql in queries
        for column in sqlglot.parse_one(sql, dialect).find_all(exp.Column)
        if (column.parent_select and column.parent_select.parent)
        or column.find_ancestor(exp.Predicate)
    }
