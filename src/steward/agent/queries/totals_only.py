"""Keeps single rows from showing through the totals of someone who may see only metrics."""

from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Measure
from steward.agent.tasks.task import parts_of
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef

RULE = "metrics_only"


def check_totals_only(wording: Wording, intent: Intent) -> None:
    """Declines a figure that no metric gives, and what picks out single rows or people."""
    scope, definitions = wording.scope, wording.definitions
    for measure in parts_of(intent, Measure):
        if measure.of and _shows_cells(scope, measure, measure.of):
            raise Declined(RULE, wording.say("totals_no_metric", name=wording.measure(measure)))
    measured = {table for measure in intent.measures for table in definitions.tables(measure)}
    tested = [f.field for f in parts_of(intent, Filter) if f.test not in ("missing", "among")]
    for field in tested:
        if any(_names_a_row(scope, read, measured) for read in definitions.dimension(field).reads):
            raise Declined(RULE, wording.say("totals_single_rows", name=wording.field(field)))
    for field in (*intent.groups, *tested):
        if points_at_person(scope, field):
            raise Declined(RULE, wording.say("totals_single_people", name=wording.field(field)))


def points_at_person(scope: Scope, field: Field) -> bool:
    """Whether it reads a key into a table with personal data, where both are open only as totals.

    The guard counts a group's people where their table is joined, and such a key needs no join.
    """
    catalog = scope.access.catalog
    for read in scope.definitions.dimension(field).reads:
        table = catalog.table(read.table) if scope.is_totals_only(read.table) else None
        for join in table.joins if table else ():
            parent = catalog.table(join.one)
            is_its_key = join.many_columns == (read.column,) and scope.is_totals_only(join.one)
            if is_its_key and parent and any(column.pii for column in parent.columns):
                return True
    return False


def _shows_cells(scope: Scope, measure: Measure, field: Field) -> bool:
    """Whether it is one row's value, as a maximum is, or adds up what no metric reads."""
    reads = [r for r in scope.definitions.dimension(field).reads if scope.is_totals_only(r.table)]
    if not reads or measure.function == "count":
        return False
    if measure.function in ("min", "max", "median"):
        return True
    in_metrics = {read for metric in scope.view.metrics() for read in metric.reads}
    return not in_metrics.issuperset(reads)


def _names_a_row(scope: Scope, column: ColumnRef, measured: set[str]) -> bool:
    """Whether two totals that differ in a test of this column could differ by one row."""
    if column.table not in measured or not scope.is_totals_only(column.table):
        return False
    table = scope.definitions.table(column.table)
    is_key = table.key == (column.column,) or table.label == column.column
    return is_key or bool(scope.definitions.column_at(column).pii)
