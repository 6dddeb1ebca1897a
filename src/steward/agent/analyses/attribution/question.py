"""Reads "why did it drop" into a measure, two periods and the direction that the asker assumes."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.asking import AskBack, NotUnderstood
from steward.agent.compile.measures import compared_period
from steward.agent.intent import Intent, Period, Span
from steward.agent.periods import between, earlier
from steward.agent.understand.timing import Calendar, Window
from steward.agent.work import Work
from steward.core.documents import parse_yaml, read_text

Direction = Literal["down", "up", "any"]


@cache
def _words() -> dict[str, Any]:
    path = Path(__file__).with_name("phrasings.yaml")
    return dict(parse_yaml(read_text(path), str(path)))


def without_direction(inquiry: Inquiry, text: str) -> tuple[str, Direction | None]:
    """A word that is part of a name, as in "drop rate", is a direction only if no other is."""
    found = [
        (match, direction)
        for direction, pattern in _words()["directions"].items()
        for match in re.finditer(pattern, text, re.IGNORECASE)
    ]
    if not found:
        return text, None
    names = inquiry.parser.tokens(text, search=False).of_kind("name", "value")

    def is_free(match: re.Match[str]) -> bool:
        return not any(name.start < match.end() and match.start() < name.end for name in names)

    match, direction = max(found, key=lambda hit: (is_free(hit[0]), hit[0].start()))
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    return re.sub(r"\bthan\b", "vs", _without_emphasis(inquiry, rest), flags=re.I), direction


def _without_emphasis(inquiry: Inquiry, text: str) -> str:
    tokens = inquiry.parser.tokens(text, search=False)
    names = tokens.of_kind("name", "value")
    has_limit = tokens.words("gt", "gte", "lt", "lte", "between")

    def blank(match: re.Match[str]) -> str:
        is_name = any(name.start < match.end() and match.start() < name.end for name in names)
        return match[0] if is_name or (has_limit and re.search(r"\d", match[0])) else " "

    return re.sub(_words()["emphasis"], blank, text, flags=re.IGNORECASE)


def is_ordinary(inquiry: Inquiry) -> bool:
    """The words that seemed to ask why are names in the catalog, such as "return reason"."""
    return not inquiry.parser.tokens(inquiry.text, search=False).of_kind("unknown")


def is_blank(inquiry: Inquiry, text: str) -> bool:
    return all(token.has("filler", "prep", "and") for token in inquiry.parser.tokens(text))


def read_intent(inquiry: Inquiry, text: str) -> Intent:
    """What is not said is taken from the question before."""
    work, last = inquiry.work, inquiry.last
    if last and last.measures:
        kept = {"measures", "filters", "period", "dated_by", "zone", "compare"}
        last = Intent(**{name: getattr(last, name) for name in kept})
        if is_blank(inquiry, text):
            work.is_follow_up = True
            return _of_one_measure(work, last)
    intent = inquiry.parser.intent(text, last)
    if not intent.measures:
        raise NotUnderstood(work.say("figures_only"))
    if intent.thresholds or intent.share or intent.running or intent.across or intent.ranking:
        raise NotUnderstood(work.say("too_much_at_once"))
    if intent.grain and intent.compare and not intent.period:
        intent = intent.model_copy(update={"compare": None})
    elif not intent.compare:
        intent = _from_one_to_another(inquiry, text, intent)
    return _of_one_measure(work, intent.model_copy(update={"grain": None}))


def _of_one_measure(work: Work, intent: Intent) -> Intent:
    options = {work.naming.measure(measure): measure for measure in intent.measures}
    measure = work.choices.pick("explained", work.say("attribution_which_measure"), options)
    return intent.model_copy(update={"measures": (measure,)})


def _from_one_to_another(inquiry: Inquiry, text: str, intent: Intent) -> Intent:
    """A drop "from June to July" sets July against June."""
    windows = inquiry.parser.draft(text, has_measures=True, search=True).windows
    first, last, _ = windows[0] if len(windows) == 1 else Window(None, None)
    if not (first and last) or first is last or "day" in first.parts or "day" in last.parts:
        return intent
    both = [Window(first, first), Window(last, last)]
    timing = Calendar(inquiry.work, intent.zone).timing(both, False, None)
    return intent.model_copy(update={"period": timing.period, "compare": timing.compare})


def with_windows(work: Work, intent: Intent) -> Intent:
    """Both periods closed and apart. One that is still running is set against as many days."""
    period = intent.period
    if not (period and period.start and period.end):
        offers = work.say("period_offers").split("|")
        questions = {offer: f"{work.naming.typed}, {offer}" for offer in offers}
        raise AskBack(work.say("which_period"), questions=questions)
    length = period.length or between(period.start, period.end).length or Span(unit="day")
    compare, today = intent.compare or length, work.today(intent.zone)
    if period.start > today:
        raise AskBack(work.say("attribution_future"))
    if period.end > today:
        work.note("attribution_so_far", day=work.naming.day(today))
        if isinstance(compare, Period) and compare.start and compare.end:
            end = min(compare.end, compare.start + (today - period.start))
            compare = Period(start=compare.start, end=end)
        period = period.model_copy(update={"end": today})
    intent = intent.model_copy(update={"period": period, "compare": compare})
    before = compared_period(intent) or earlier(period, length)
    if not (before.start and before.end and period.start and before.end < period.start):
        raise AskBack(work.say("attribution_overlap"))
    return intent
