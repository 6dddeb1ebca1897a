"""Chooses the query that gives a kind of metric its figures."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.query import level_query
from steward.agent.tasks.intent import Intent
from steward.catalog.model import Metric


def grouped_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> exp.Select:
    """Returns one row for each group, with a column for each group's and each aggregate's alias.

    The time group holds the first day of each period. The query may have CTEs, under names from
    `Compilation.free_name`.
    """
    if rows.timing.level:
        return level_query(compilation, intent, rows, groups, aggregates)
    return Block(compilation, intent, rows, groups).query(aggregates)
