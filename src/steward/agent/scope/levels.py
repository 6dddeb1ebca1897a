"""Makes a level of an aggregate over snapshots, and takes the dates that a question asks for."""

from collections.abc import Sequence

from sqlglot import exp, parse_one

from steward.agent.scope.lifetimes import lifetime_of
from steward.agent.tasks.intent import Measure
from steward.catalog import levels
from steward.catalog.model import ColumnRef, Metric, Table
from steward.catalog.timing import PLAIN, Level, Timing
from steward.catalog.view import CatalogView


def with_assumed_level(metric: Metric, view: CatalogView, *, is_bare: bool) -> Metric:
    """Returns the aggregate as a level, if it would otherwise add up a table's snapshots.

    `is_bare`: nobody has defined it, so a count of distinct values means those of all dates.
    """
    is_unsaid = metric.timing.model_copy(update={"offsets": ()}) == PLAIN and not metric.is_flow
    table = view.whole_table(metric.table) if metric.table and is_unsaid else None
    if table and is_bare and (twin := _declared_twin(metric, view)):
        return metric.model_copy(
            update=twin.model_dump(include={"time", "grain"}) | {"timing": twin.timing}
        )
    date = levels.snapshot_date(table) if table else None
    if not (table and date and metric.sql):
        return metric
    tree = parse_one(metric.sql, dialect=view.dialect)
    calls = [call for call in tree.find_all(exp.AggFunc) if not call.find_ancestor(exp.Query)]
    sums = [call for call in calls if isinstance(call, exp.Sum) and _amounts(call)]
    counts = [
        c for c in calls if isinstance(c, exp.Count | exp.CountIf | exp.Sum) and c not in sums
    ]
    if not calls or len(sums) + len(counts) < len(calls):
        return metric
    is_named = not is_bare and levels.names_a_level(metric.name)
    if not all(_sums_level(call, table, is_named) for call in sums):
        return metric
    if not sums and not _counts_things(metric, counts, table, date.name, is_bare):
        return metric
    time = exp.column(date.name, table.name, quoted=True).sql(view.dialect)
    # A metric that is dated by an expression over the snapshot's date keeps that.
    own = parse_one(metric.time or time, dialect=view.dialect).find_all(exp.Column)
    if metric.time and all((node.table, node.name) == (table.name, date.name) for node in own):
        time = metric.time
    timing = metric.timing.model_copy(update={"level": Level(time=time, is_assumed=True)})
    return metric.model_copy(update={"time": metric.time or time, "timing": timing})


def with_asked_lifetime(count: Metric, measure: Measure, view: CatalogView) -> Metric:
    """Returns a count of rows as a level, if `over_time` asks for one and the rows last a while."""
    lifetime = (
        lifetime_of(view, measure.rows_of) if measure.over_time not in (None, "sum") else None
    )
    if lifetime is None:
        return count
    start, end = (exp.column(f.name, f.table, quoted=True).sql(view.dialect) for f in lifetime)
    timing = Timing(level=Level(active=(start, end)))
    reads = tuple(ColumnRef(field.table, field.name) for field in lifetime)
    return count.model_copy(update={"time": start, "timing": timing, "reads": reads})


def with_asked_dates(part: Metric, measure: Measure) -> Metric:
    """Returns one of the measure's aggregates, read on the dates that `over_time` asks for."""
    level = part.timing.level or (None if measure.metric else Level())
    if not (measure.over_time and level):
        return part
    timing = part.timing.model_copy(update={"level": None})
    if measure.over_time != "sum":
        timing = timing.model_copy(update={"level": level}).taking(measure.over_time, part.grain)
    return part.model_copy(update={"timing": timing})


def _declared_twin(bare: Metric, view: CatalogView) -> Metric | None:
    """Returns a metric that adds up the same column as a level, or else as all do, as a flow."""

    def summed(metric: Metric) -> list[tuple[str, str]]:
        sums = parse_one(metric.sql or "NULL", dialect=view.dialect).find_all(exp.Sum)
        return [(node.table, node.name) for call in sums for node in _amounts(call)]

    def is_closing(metric: Metric) -> bool:
        level = metric.timing.level
        if level is None or level.active or level.take != "last":
            return False
        return metric.timing == Timing(level=level)

    columns = summed(bare)
    others = (m for m in view.metrics() if m.table == bare.table) if columns else ()
    twins = [metric for metric in others if summed(metric) == columns]
    flows = [m for m in twins if m.timing.is_plain] if all(m.is_flow for m in twins) else []
    return next(iter([*filter(is_closing, twins), *flows]), None)


def _amounts(call: exp.Expr) -> list[exp.Column]:
    """Returns the columns whose values are added, and not those that only choose rows."""
    return [
        node
        for node in call.find_all(exp.Column)
        if not node.find_ancestor(exp.Predicate, exp.Query)
        and not (isinstance(node.parent, exp.If | exp.Case) and node.arg_key == "this")
    ]


def _sums_level(call: exp.Expr, table: Table, is_named: bool) -> bool:
    """A level times a price is a level too, but a flow times a price is not."""
    found = (table.column(node.name) for node in _amounts(call) if node.table == table.name)
    columns = [column for column in found if column]
    if any(
        c.over_time == "sum" or (levels.names_a_flow(c.name) and not c.over_time) for c in columns
    ):
        return False
    # The difference of two levels, such as closing less opening, is what changed in between.
    if call.find(exp.Sub) and any(levels.names_an_opening(column.name) for column in columns):
        return False
    return is_named or any(levels.is_level(table, column) for column in columns)


def _counts_things(
    metric: Metric, counts: Sequence[exp.AggFunc], table: Table, date: str, is_bare: bool
) -> bool:
    """Whether it counts what each snapshot lists, and not its dates or what happened on them."""
    counted = {node.name for call in counts for node in call.find_all(exp.Column)}
    if date in counted or (is_bare and any(call.find(exp.Distinct) for call in counts)):
        return False
    names = () if is_bare else (metric.name, *(r.column for r in metric.reads if r.column != date))
    return levels.is_snapshot(table) and not any(map(levels.names_a_flow, names))
