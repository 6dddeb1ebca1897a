"""Which days a forecast is for, and in what steps."""

from datetime import date
from typing import NamedTuple

from steward.agent.analyses.series.extent import Extent, grain_for
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.period_specs import (
    Almanac,
    Coming,
    PeriodSpec,
    Range,
    Rolling,
    Units,
    Yearly,
)
from steward.agent.tasks.periods import DAY, Span, Unit, between, start_of, starting, step
from steward.agent.tasks.task import parts_of
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording

MOST_DAYS_BY_DAY = 62
USUAL: dict[Unit, int] = {"day": 30, "week": 8, "month": 3, "quarter": 2, "year": 1}
LONGEST_BRIDGE = {"day": 31, "week": 5}  # periods from the data's end to today; else 2


class Target(NamedTuple):
    grain: Unit
    start: date
    end: date
    is_from_data_end: bool = False  # the data ended too long ago to count from today


def is_over(wording: Wording, horizon: PeriodSpec, zone: str | None) -> bool:
    """Whether the period looks back, as "last July" and "the last 30 days" do, or has no end."""
    if isinstance(horizon, Rolling) or any(each.ended for each in parts_of(horizon, Yearly)):
        return True
    if isinstance(horizon, Range) and not (horizon.until or horizon.before):
        return True
    end = dates_of(wording, horizon, zone, looks_ahead=True).end
    return end is None or end < wording.today(zone)


def target_of(
    wording: Wording, intent: Intent, extent: Extent, horizon: PeriodSpec | None
) -> Target:
    """Returns the step and the days to forecast, for a horizon that is not over."""
    if horizon is None:
        wording.note("forecast_no_horizon")
        grain = grain_for(wording, intent, extent)
        return _relative(wording, extent, grain, Coming(next=USUAL[grain], unit=grain))
    by_steps = extent.is_additive or extent.is_closing
    if isinstance(horizon, Coming):
        # "The next 2 weeks" asks how things will go, and "next week" for one figure.
        by_steps = by_steps or horizon.unit == "week"
        usual = _usual_grain(Span(unit=horizon.unit, count=horizon.next), by_steps)
        return _relative(wording, extent, grain_for(wording, intent, extent, usual), horizon)
    if isinstance(horizon, Units):
        usual = _usual_grain(Span(unit=horizon.unit, count=horizon.count), by_steps)
        return _relative(wording, extent, grain_for(wording, intent, extent, usual), horizon)
    period = dates_of(wording, horizon, intent.zone, looks_ahead=True)
    end = period.end or extent.today
    start = period.start or min(extent.today + DAY, end)
    usual = _usual_grain(between(start, end).length or Span(unit="day"), by_steps)
    return Target(grain_for(wording, intent, extent, usual), start, end)


def _relative(wording: Wording, extent: Extent, grain: Unit, horizon: Coming | Units) -> Target:
    """Counts from today or, if the data ended long ago, from its end."""
    conventions = wording.view.conventions
    is_stale = extent.today > extent.whole_until + step(grain, LONGEST_BRIDGE.get(grain, 2))
    today = extent.whole_until if is_stale else extent.today
    if isinstance(horizon, Coming):
        # In steps longer than a day, what lies ahead starts when the current step is over.
        start = start_of(today, grain, conventions.week_start) + step(grain)
        period = starting(start, horizon.unit, horizon.next)
    else:
        almanac = Almanac(today, conventions.week_start, conventions.fiscal_year_start, True)
        period = almanac.dates(horizon)
    return Target(grain, period.start or today, period.end or today, is_stale)


def _usual_grain(span: Span, by_steps: bool) -> Unit:
    """Days, if there are few enough, unless a longer period's figure cannot be made from them."""
    days = (date.min + step(span.unit, span.count) - date.min).days
    if span.unit == "day" or (by_steps and days <= MOST_DAYS_BY_DAY):
        return "week" if days > 3 * MOST_DAYS_BY_DAY else "day"
    return "month" if by_steps and span.unit in ("quarter", "year") else span.unit
