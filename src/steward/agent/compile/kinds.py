"""Chooses the query that gives a kind of metric its figures."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.query import level_query
from steward.agent.compile.windows.averages import average_query
from steward.agent.compile.windows.offsets import Offsetting
from steward.agent.compile.windows.scans import scanned_query
from steward.agent.compile.windows.trailing import window_query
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
    `Compilation.free_name`. The outermost kind comes first, and asks again for what it is made of.
    """
    if rows.has_sets:
        # Imported late, since a set is itself a grouped query.
        from steward.agent.compile.populations.query import population_query

        return population_query(compilation, intent, rows, groups, aggregates)
    timing = rows.timing
    if timing.offsets:
        return Offsetting(compilation, intent, rows, groups, aggregates, grouped_query).query()
    if timing.average_per:
        return average_query(compilation, intent, rows, groups, aggregates, grouped_query)
    if timing.window:
        return window_query(compilation, intent, rows, groups, aggregates, grouped_query)
    if timing.level:
        return level_query(compilation, intent, rows, groups, aggregates)
    if timing.first_per or timing.conversion:
        return scanned_query(compilation, intent, rows, groups, aggregates)
    return Block(compilation, intent, rows, groups).query(aggregates)
