"""Says in words which rows a window, an average, an offset, a first or a conversion reads."""

from collections.abc import Iterable, Iterator

from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.timing import Length, Timing


def timing_notices(wording: Wording, metric: str) -> Iterator[str]:
    """Yields a line for each such aggregate that the catalog metric rests on."""
    for part in wording.definitions.aggregates(Measure(metric=metric)):
        if phrases := list(_phrases(wording, part.timing)):
            name = wording.measure(Measure(metric=part.name))
            yield wording.say("timing_of", name=name, how=wording.say("pause").join(phrases))


def _phrases(wording: Wording, timing: Timing) -> Iterator[str]:
    say = wording.say
    if timing.first_per:
        yield say("timing_first", entity=_columns(wording, timing.first_per))
    if conversion := timing.conversion:
        later = wording.measure(Measure(metric=conversion.metric))
        entity = _columns(wording, (ours for ours, _ in conversion.matches))
        yield say("timing_conversion", later=later, entity=entity)
        if conversion.within:
            yield say("timing_within", length=_length(wording, conversion.within))
    if window := timing.window:
        day = say(f"timing_day_{window.take}")
        if window.length:
            yield say("timing_trailing", length=_length(wording, window.length), day=day)
        elif window.to_date:
            yield say("timing_to_date", unit=say(window.to_date), day=day)
        else:
            yield say("timing_all", day=day)
    if timing.average_per:
        yield say("timing_average", unit=say(timing.average_per))
    for offset in timing.offsets:
        if offset.length:
            yield say("timing_earlier", length=_length(wording, offset.length))
        elif offset.to_start_of:
            yield say("timing_start_of", unit=say(offset.to_start_of))


def _length(wording: Wording, length: Length) -> str:
    is_grain = length.unit not in ("minute", "hour", "period")
    unit = wording.say(length.unit if is_grain else f"timing_{length.unit}")
    return f"{length.count} {wording.plural(unit) if length.count > 1 else unit}"


def _columns(wording: Wording, fragments: Iterable[str]) -> str:
    nodes = (node for sql in fragments for node in own_columns(wording.definitions.tree(sql)))
    return wording.listed(wording.field(Field(table=n.table, name=n.name)) for n in nodes)
