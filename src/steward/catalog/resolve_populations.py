"""Checks how a metric limits its rows by other metrics: `among`, and `metric(…)` in a filter."""

from collections.abc import Callable

from sqlglot import exp

from steward.catalog.entries import MetricEntry
from steward.catalog.model import Metric
from steward.catalog.names import Names


def with_populations(
    metric: Metric,
    entry: MetricEntry,
    place: str,
    resolved: Callable[[str, str], Metric],
    names: Names,
) -> Metric:
    """Returns the metric with the other metrics that choose its rows."""
    among = [resolved(name, f"{place}.among").name for name in entry.among]
    calls = names.parse(metric.filter, place).find_all(exp.Anonymous) if metric.filter else ()
    tested = [
        resolved(call.expressions[0].name, f"{place}.filter").name
        for call in calls
        if call.name.lower() == "metric" and call.expressions
    ]
    needs = tuple(dict.fromkeys((*metric.needs, *among, *tested)))
    return metric.model_copy(update={"among": (*metric.among, *among), "needs": needs})
