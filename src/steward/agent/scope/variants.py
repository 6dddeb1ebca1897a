"""Tells which metrics a measure rests on, and whether it is just another view of one of them."""

from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Measure


def base_of(measure: Measure) -> Measure:
    """Returns the measure without the filters, window or average that a question gave it."""
    return Measure(
        metric=measure.metric, function=measure.function, of=measure.of, rows_of=measure.rows_of
    )


def metrics_behind(definitions: Definitions, measure: Measure) -> set[str]:
    """Returns the names of the metric and of all that it rests on, however deep."""
    metric = definitions.metric(measure)
    others = (Measure(metric=name) for name in (*metric.parts, *metric.needs))
    return {metric.name}.union(*(metrics_behind(definitions, other) for other in others))


def is_made_of(definitions: Definitions, measure: Measure, base: Measure) -> bool:
    """Whether all that the measure aggregates is `base`, or a metric that is `of` it."""
    if base_of(measure) == base_of(base):
        return True
    metric, found = (definitions.view.metric(each.metric) for each in (measure, base))
    if metric is None or found is None:
        return False
    has_its_rows = (metric.table, metric.sql) == (found.table, found.sql)
    if found.name in metric.needs and has_its_rows and not metric.timing.conversion:
        return True
    parts = [Measure(metric=name) for name in metric.parts]
    return bool(parts) and all(is_made_of(definitions, part, base) for part in parts)
