"""Gives a period its dates, or says in words why it has none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.period_specs import (
    Almanac,
    BackwardsPeriod,
    NoFiscalYear,
    PeriodSpec,
    fixed_dates,
)
from steward.agent.tasks.periods import Period

if TYPE_CHECKING:  # it describes sets, which have periods
    from steward.agent.wording.wording import Wording


def dates_of(
    wording: Wording,
    spec: PeriodSpec,
    zone: str | None = None,
    *,
    looks_ahead: bool = False,
    lies_ahead: bool = False,
) -> Period:
    """Returns the period's first and last day, or asks back if it has none."""
    conventions = wording.view.conventions
    try:
        if isinstance(spec, Period):  # it does not depend on today, so no notice says what that is
            return fixed_dates(spec)
        almanac = Almanac(
            wording.today(zone),
            conventions.week_start,
            conventions.fiscal_year_start,
            looks_ahead,
            lies_ahead,
        )
        return almanac.dates(spec)
    except NoFiscalYear:
        raise AskBack(wording.say("no_fiscal_year")) from None
    except BackwardsPeriod:
        raise AskBack(wording.say("backwards_period")) from None
    except (ValueError, OverflowError):
        text = spec.model_dump_json(exclude_defaults=True)
        raise AskBack(wording.say("no_such_date", text=text)) from None
