"""Stops a figure that would set what the asker sees of one thing against the whole of another."""

from sqlglot import exp

from steward.agent.asking import Declined
from steward.agent.definitions import own_columns
from steward.agent.intent import Field, Intent, Measure
from steward.agent.row_sets import row_sets
from steward.agent.work import Work
from steward.catalog.model import ColumnRef
from steward.policy.describe import clear_only_where
from steward.policy.request import Result


def check_partial_cells(work: Work, intent: Intent) -> None:
    """Declines where a cell that is hidden from the asker would count as an empty one.

    A total of the salaries that a manager sees is a true figure with a stated scope. That total
    divided by everyone's headcount is not, nor is a count of the staff with no salary.
    """
    definitions = work.definitions
    filters = [*intent.filters, *(f for measure in intent.measures for f in measure.filters)]
    misread = [
        read
        for condition in filters
        if condition.negated != (condition.test == "missing")  # it keeps the empty cells
        for read in definitions.dimension(condition.field).reads
        if _is_partial(work, read)
    ]
    for measure in intent.measures:
        misread += _unevenly_read(work, measure)
    if misread:
        name = work.naming.field(Field(table=misread[0].table, name=misread[0].column))
        raise Declined("masked", work.say("partly_masked", name=name))


def _unevenly_read(work: Work, measure: Measure) -> list[ColumnRef]:
    """Returns the partly hidden columns that only some aggregates read, or that get a default."""
    definitions = work.definitions
    by_aggregate: list[set[ColumnRef]] = []
    defaulted: set[ColumnRef] = set()
    for metric in definitions.aggregates(measure):
        in_filter = _partial_columns(work, definitions.tree(metric.filter))
        for call in definitions.tree(metric.sql).find_all(exp.AggFunc):
            whole = call.parent if isinstance(call.parent, exp.Filter) else call
            by_aggregate.append(in_filter | _partial_columns(work, whole))
            for default in call.find_all(exp.Coalesce) if not isinstance(call, exp.Sum) else ():
                defaulted |= _partial_columns(work, default)
    if not by_aggregate:
        return []
    return sorted(defaulted | (set.union(*by_aggregate) - set.intersection(*by_aggregate)))


def _partial_columns(work: Work, tree: exp.Expr) -> set[ColumnRef]:
    columns = (ColumnRef(node.table, node.name) for node in own_columns(tree))
    return {column for column in columns if _is_partial(work, column)}


def _is_partial(work: Work, column: ColumnRef) -> bool:
    access = work.access.table(column.table)
    return bool(access and clear_only_where(access, column.column))


def check_partial_rows(work: Work, intent: Intent, result: Result) -> None:
    """Declines a ratio or a target of which one side is filtered by policy and the other not."""
    definitions, filtered = work.definitions, result.row_filters
    if not filtered:
        return
    for measure in intent.measures:
        target = definitions.target(measure) if intent.against_target else None
        homes = {*definitions.tables(measure), *(definitions.tables(target) if target else ())}
        if len(homes) < 2:
            continue
        sets = row_sets(result, work.access.catalog)
        whole = homes & {
            table for tables in sets if tables.isdisjoint(filtered) for table in tables
        }
        limited = {t for tables in sets if not tables.isdisjoint(filtered) for t in tables}
        if whole and (homes - whole) & limited:
            naming = work.naming
            text = work.say(
                "partly_filtered",
                name=naming.measure(measure),
                tables=naming.listed(map(naming.table, sorted(homes - whole))),
                others=naming.listed(map(naming.table, sorted(whole))),
            )
            raise Declined("partial_rows", text)
