"""What may be done with a measure's figures for several periods."""

import math

from steward.agent.scope.definitions import Definitions
from steward.agent.scope.populations import is_dated
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import Unit
from steward.catalog.model import Metric
from steward.catalog.timing import Length

_UNITS: tuple[Unit, ...] = ("day", "week", "month", "quarter", "year")
_LONGEST: dict[str, float] = {
    "year": 366,
    "quarter": 92,
    "month": 31,
    "week": 7,
    "day": 1,
    "hour": 1 / 24,
    "minute": 1 / 1440,
}


def is_plain(definitions: Definitions, measure: Measure) -> bool:
    """Whether each period's figure comes from simply aggregating that period's rows."""
    return all(part.timing.is_plain and not part.among for part in definitions.aggregates(measure))


def is_closing(definitions: Definitions, measure: Measure) -> bool:
    """Whether a period's figure is its value on the last day."""

    def closes(part: Metric) -> bool:
        level, window = part.timing.level, part.timing.window
        if window:
            return window.take == "last" and not window.to_date
        return level is not None and level.take == "last"

    parts = definitions.aggregates(measure)
    return all(closes(part) and not _follows_period(part) for part in parts)


def is_standing(definitions: Definitions, measure: Measure) -> bool:
    """Whether it has a value right now, and so needs no period."""
    return all(part.timing.level or part.timing.window for part in definitions.aggregates(measure))


def is_snapshot(part: Metric) -> bool:
    """Whether it is a level that is known only on the dates that have rows."""
    return part.timing.level is not None and not has_lasting_rows(part)


def has_lasting_rows(part: Metric) -> bool:
    """Whether it is a level over rows that last, until an end date or the entity's next row."""
    level = part.timing.level
    return level is not None and (level.active is not None or level.carries)


def is_whole_snapshot(part: Metric) -> bool:
    """Whether it is a level whose every date has a row for everything that there was then."""
    return is_snapshot(part) and not (part.timing.level and part.timing.level.per)


def has_own_rows(part: Metric) -> bool:
    """Whether its table, filter and date say on which days each entity counts in it."""
    timing = part.timing
    is_chosen = timing.offsets or timing.first_per or timing.conversion or part.among
    return not (is_chosen or has_lasting_rows(part))


def depends_on_period(definitions: Definitions, measure: Measure) -> bool:
    """Whether what a day's figure means changes with the period that is asked about."""
    return any(part.among or _follows_period(part) for part in definitions.aggregates(measure))


def has_moving_sets(definitions: Definitions, intent: Intent) -> bool:
    """Whether a filter keeps a set of entities that is chosen anew for each period."""
    filters = (*intent.filters, *(each for measure in intent.measures for each in measure.filters))
    return any(
        each.among
        and not each.among.period
        and is_dated(definitions, each.among.measure, each.field)
        for each in filters
    )


def goes_by_other_date(definitions: Definitions, intent: Intent, part: Metric) -> bool:
    """Whether a level is split by another date, as it stands now, and not followed over time."""
    if not (part.timing.level and intent.dated_by):
        return False
    return bool(part.timing.level.active) or definitions.dimension(intent.dated_by).sql != part.time


def declared_grain(definitions: Definitions, *measures: Measure) -> Unit:
    """Returns the shortest period for which the catalog says that all of them have a figure."""
    grains = (part.grain for each in measures for part in definitions.aggregates(each))
    return coarsest("day", *filter(None, grains))


def coarsest(*units: Unit) -> Unit:
    return max(units, key=_UNITS.index)


def days_in(length: Length) -> int:
    """Returns the most days that a length of time can reach into."""
    return math.ceil(length.count * _LONGEST[length.unit])


def days_to_settle(part: Metric) -> int:
    """Returns for how many days after a row it can still convert."""
    conversion = part.timing.conversion
    return days_in(conversion.within) if conversion and conversion.within else 0


def kind_of(definitions: Definitions, measure: Measure) -> str:
    """Names what keeps a measure from being plain, for a refusal. It is empty for a plain one."""
    kinds = (
        kind
        for part in definitions.aggregates(measure)
        for kind, applies in {
            "offset": part.timing.offsets,
            "among": part.among,
            "conversion": part.timing.conversion,
            "first": part.timing.first_per,
            "active": has_lasting_rows(part),
            "level": part.timing.level,
            "window": part.timing.window,
            "average": part.timing.average_per,
        }.items()
        if applies
    )
    return next(kinds, "")


def _follows_period(part: Metric) -> bool:
    return any(each.length is None or each.length.unit == "period" for each in part.timing.offsets)
