"""Gives a task's periods their dates, on the day that it runs."""

from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Figures, Intent, Period, Span
from steward.agent.tasks.period_specs import (
    Almanac,
    BackwardsPeriod,
    NoFiscalYear,
    PeriodSpec,
    fixed_dates,
)
from steward.agent.tasks.periods import earlier
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording


def dates_of(
    wording: Wording, spec: PeriodSpec, zone: str | None = None, *, looks_ahead: bool = False
) -> Period:
    """Returns the period's first and last day, or asks back if it has none."""
    conventions = wording.view.conventions
    try:
        if isinstance(spec, Period):  # it does not depend on today, so no notice says what that is
            return fixed_dates(spec)
        almanac = Almanac(
            wording.today(zone), conventions.week_start, conventions.fiscal_year_start, looks_ahead
        )
        return almanac.dates(spec)
    except NoFiscalYear:
        raise AskBack(wording.say("no_fiscal_year")) from None
    except BackwardsPeriod:
        raise AskBack(wording.say("backwards_period")) from None
    except (ValueError, OverflowError):
        text = spec.model_dump_json(exclude_defaults=True)
        raise AskBack(wording.say("no_such_date", text=text)) from None


def intent_of(wording: Wording, query: Query) -> Intent:
    """Returns the query with today's dates, as the compiler takes it."""
    period = dates_of(wording, query.period, query.zone) if query.period else None
    period = None if period == Period() else period
    compare: Span | Period | None
    if query.compare is None or isinstance(query.compare, Span):
        compare = query.compare
    elif query.compare == "previous":
        compare = Span(unit=query.grain) if query.grain else period.length if period else None
        if compare is None:
            raise ask_for_period(wording)
    else:
        compare = dates_of(wording, query.compare, query.zone)
    if ((compare and not query.grain) or query.absent_in) and period is None:
        raise ask_for_period(wording)
    if isinstance(compare, Span):
        _check_in_calendar(wording, period, compare)
    return Intent(
        **{name: getattr(query, name) for name in Figures.model_fields},
        period=period,
        compare=compare,
        absent_in=dates_of(wording, query.absent_in, query.zone) if query.absent_in else None,
    )


def _check_in_calendar(wording: Wording, period: Period | None, back: Span) -> None:
    """Asks back if the period that lies so much earlier would start before the year 1."""
    try:
        earlier(period or Period(), back)
    except (ValueError, OverflowError):
        text = back.model_dump_json()
        raise AskBack(wording.say("no_such_date", text=text)) from None


def ask_for_period(wording: Wording) -> AskBack:
    """Returns the question back, with the message reworded for each period that it offers."""
    offers = wording.say("period_offers").split("|") if wording.typed else []
    questions = {offer: f"{wording.typed}, {offer}" for offer in offers}
    return AskBack(wording.say("which_period"), questions=questions)
