"""The rows that a window or a plain period aggregates: a table's, first ones, or conversions."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.windows.conversions import Conversions
from steward.agent.compile.windows.firsts import FirstRows
from steward.agent.compile.windows.steps import Steps, check_unsuppressed
from steward.agent.tasks.intent import Intent
from steward.catalog.model import Metric

Scan = Block | Conversions


def scan_of(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> Scan:
    if rows.timing.conversion:
        check_unsuppressed(compilation)
        return Conversions(compilation, intent, rows, groups, aggregates)
    if rows.timing.first_per:
        check_unsuppressed(compilation)
        return FirstRows(compilation, intent, rows, groups, list(aggregates.values()))
    return Block(compilation, intent, rows, groups)


def scanned_query(
    compilation: Compilation,
    intent: Intent,
    rows: Rows,
    groups: Sequence[Group],
    aggregates: Mapping[str, Metric],
) -> exp.Select:
    """Returns the grouped query of first rows or of conversions."""
    scan = scan_of(compilation, intent, rows, groups, aggregates)
    if isinstance(scan, FirstRows) and (counted := scan.counted(aggregates)):
        return counted
    figures = {alias: scan.aggregate(metric) for alias, metric in aggregates.items()}
    return scan.select(*Steps(compilation).named(scan.keys | figures))
