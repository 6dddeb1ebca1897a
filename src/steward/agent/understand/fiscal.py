"""Fiscal years and their quarters."""

from datetime import date

from steward.agent import periods
from steward.agent.asking import AskBack
from steward.agent.intent import Period
from steward.agent.language import meanings
from steward.agent.understand.dates import DatePhrase
from steward.agent.work import Work


def first_month(work: Work) -> int:
    if month := work.view.conventions.fiscal_year_start:
        return month
    raise AskBack(work.say("no_fiscal_year"))


def fiscal_period(work: Work, phrase: DatePhrase, today: date) -> Period:
    month, parts = first_month(work), phrase.parts
    if phrase.rule == "fiscal":
        year = int(parts.get("year") or f"20{parts['short_year']}")
        year -= month > 1 and work.view.conventions.fiscal_year_named_for == "end"
        start = date(year, month, 1)
        if "quarter" not in parts:
            return periods.starting(start, "year")
        start += periods.step("quarter", int(parts["quarter"]) - 1)
        return periods.starting(start, "quarter")
    unit = meanings("units")[parts["unit"]]
    offset = periods.step("month", month - 1)
    start = periods.start_of(today - offset, unit) + offset
    if phrase.rule == "fiscal_last":
        return periods.starting(start - periods.step(unit), unit)
    return periods.starting(start, unit).model_copy(update={"end": today})
