"""Checks how a metric limits its rows by other metrics: `among`, and `metric(…)` in a filter."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from steward.catalog.entries import MetricEntry
from steward.catalog.metric_calls import counted_column, metric_calls
from steward.catalog.model import ColumnRef, Metric
from steward.catalog.names import Names
from steward.catalog.routes import routes_from
from steward.core.errors import ConfigError

Resolved = Callable[[str, str], Metric]  # from a name, and the place that names it


def with_populations(
    metric: Metric, entry: MetricEntry, place: str, resolved: Resolved, names: Names
) -> Metric:
    """Returns the metric with the other metrics that choose its rows."""
    for key, sql in (("sql", metric.sql), ("time", metric.time)):
        if sql and metric_calls(names.parse(sql, place)):
            raise ConfigError(f"{place}.{key}: metric(…) belongs in `filter`.")
    among = [resolved(name, f"{place}.among") for name in entry.among]
    for other in among:
        _check_among(metric, other, f"{place}.among", names)
    calls = metric_calls(names.parse(metric.filter, place)) if metric.filter else []
    tested = [_tested(call, f"{place}.filter", resolved, names) for call in calls]
    sets = tuple(dict.fromkeys((*metric.among, *(other.name for other in among))))
    needs = tuple(dict.fromkeys((*metric.needs, *sets, *tested)))
    return metric.model_copy(update={"among": sets, "needs": needs})


def _check_among(metric: Metric, other: Metric, place: str, names: Names) -> None:
    counted = None
    if other.table and not (other.timing.average_per or other.timing.conversion):
        counted = counted_column(names.parse(other.sql or "", place), names.tables[other.table])
    if counted is None:
        raise ConfigError(
            f"{place}: '{other.name}' names no set of entities. It must be count(distinct "
            "a_column), or count(*) of a table whose key is one column."
        )
    _check_leads_to(metric, counted, place, names)


def _tested(call: exp.Anonymous, place: str, resolved: Resolved, names: Names) -> str:
    """Returns the name of the metric that a call of `metric` gives."""
    arguments = call.expressions
    if not (len(arguments) == 2 and arguments[0].is_string and type(arguments[1]) is exp.Column):
        raise ConfigError(
            f"{place}: write metric('name', column), with the metric's name in single quotes and "
            "the one column that holds each entity's key."
        )
    if call.find_ancestor(exp.Query):
        raise ConfigError(f"{place}: metric(…) cannot stand inside a subquery.")
    tested = resolved(arguments[0].name, place)
    for part in _aggregates(tested, place, resolved):
        _check_leads_to(part, ColumnRef(arguments[1].table, arguments[1].name), place, names)
    return tested.name


def _aggregates(metric: Metric, place: str, resolved: Resolved) -> Iterator[Metric]:
    if metric.table:
        yield metric
    for name in metric.parts:
        yield from _aggregates(resolved(name, place), place, resolved)


def _check_leads_to(metric: Metric, column: ColumnRef, place: str, names: Names) -> None:
    """Each of the metric's rows must belong to one of the entities that the column holds."""
    holders = [column]
    for table, name in holders:  # the column, and the keys that it leads to
        joins = (j for j in names.tables[table].joins if j.many_columns == (name,))
        keys = (ColumnRef(join.one, join.one_columns[0]) for join in joins)
        holders += [key for key in keys if key not in holders]
    reachable = routes_from(metric.table or "", lambda name: names.tables[name].joins)
    if not any(holder.table in reachable for holder in holders):
        raise ConfigError(
            f"{place}: no many-to-one join leads from {metric.table}, the table of "
            f"'{metric.name}', to {holders[-1]}. Add one under `joins`."
        )
