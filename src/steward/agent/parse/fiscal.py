"""Fiscal years and their quarters."""

from datetime import date

from steward.agent.language import meanings
from steward.agent.parse.dates import DatePhrase
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Period
from steward.agent.wording.wording import Wording


def first_month(wording: Wording) -> int:
    if month := wording.view.conventions.fiscal_year_start:
        return month
    raise AskBack(wording.say("no_fiscal_year"))


def fiscal_period(wording: Wording, phrase: DatePhrase, today: date) -> Period:
    month, parts = first_month(wording), phrase.parts
    if phrase.rule == "fiscal":
        year = int(parts.get("year") or f"20{parts['short_year']}")
        year -= month > 1 and wording.view.conventions.fiscal_year_named_for == "end"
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
