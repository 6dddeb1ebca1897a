"""A dashboard's period, which is kept in words so that it moves with the calendar."""

from itertools import product

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.timing import Calendar
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Period, Unit

MOST_WORDS_AROUND = 2  # "since" and "from" stand outside a date


def period_of(inquiry: Inquiry, words: str) -> Period | None:
    """None for all dates."""
    draft = inquiry.parser.draft(words, has_measures=True, search=False)
    period = Calendar(inquiry.queries).timing(draft.windows, False, None).period
    return period if period != Period() else None


def words_for(inquiry: Inquiry, text: str, period: Period | None) -> str | None:
    """The shortest part of the text that means this period on its own, if there is one."""
    tokens = inquiry.parser.tokens(text, search=False)
    dates = [position for position, token in enumerate(tokens) if token.kind == "date"]
    for before, after in product(range(MOST_WORDS_AROUND + 1), repeat=2) if dates else ():
        span = tokens[max(dates[0] - before, 0) : dates[-1] + after + 1]
        words = text[span[0].start : span[-1].end]
        try:
            is_only_time = all(token.kind in ("date", "word") for token in span)
            if is_only_time and period_of(inquiry, words) == period:
                return words
        except AskBack:
            continue
    return None


def grain_for(period: Period | None) -> Unit:
    if not (period and period.start and period.end):
        return "month"
    days = (period.end - period.start).days
    return "day" if days <= 100 else "week" if days <= 200 else "month"
