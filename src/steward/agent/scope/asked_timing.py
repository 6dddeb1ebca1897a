"""The window or the average that a question lays over a metric."""

from steward.agent.tasks.intent import Measure
from steward.catalog.model import Metric
from steward.catalog.timing import Length, Window


def with_asked_timing(part: Metric, measure: Measure) -> Metric:
    """Returns one of the measure's aggregates with the timing that the measure gives it."""
    changes: dict[str, object] = {}
    if measure.trailing:
        changes["window"] = Window(length=Length(**dict(measure.trailing)))
    if unit := measure.moving_average.unit if measure.moving_average else measure.average_per:
        changes["average_per"] = unit
    if not changes:
        return part
    return part.model_copy(update={"timing": part.timing.model_copy(update=changes)})
