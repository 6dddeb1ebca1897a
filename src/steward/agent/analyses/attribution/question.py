"""Reads what a why-question is about: one measure, its rows and two periods."""

from collections.abc import Iterator
from contextlib import contextmanager

from steward.agent.analyses.attribution.phrases import is_blank
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.compile.measures import compared_period
from steward.agent.parse.timing import Calendar, Window
from steward.agent.queries.dates import ask_for_period
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Period, Span
from steward.agent.tasks.periods import between, earlier, start_of, starting, step
from steward.agent.wording.wording import Wording

LONGEST_DAYS = 5 * 366  # of a period, each day of which is a row of the result


@contextmanager
def asking_again(wording: Wording, key: str) -> Iterator[None]:
    """The parser sees only a part of the question, so its offers are made whole by a reply."""
    try:
        yield
    except AskBack as back:
        offers = back.questions.items()
        back.questions = {label: wording.say(key, question=text.strip()) for label, text in offers}
        back.blank = None
        raise


def read_intent(inquiry: Inquiry, text: str, *, refers_back: bool = False) -> Intent:
    """What is not said is taken from the question before."""
    queries, last = inquiry.queries, inquiry.last
    wording = queries.wording
    if last and last.measures:
        kept = {"measures", "filters", "period", "dated_by", "zone", "compare"}
        last = Intent(**{name: getattr(last, name) for name in kept})
        if is_blank(inquiry, text):
            queries.is_follow_up = True
            return _of_one_measure(wording, last)
    intent = inquiry.parser.intent(text, last, as_figure=True)
    if not intent.measures:
        raise NotUnderstood(wording.say("figures_only"))
    extras = (intent.thresholds, intent.share, intent.running, intent.across, intent.ranking)
    if any(extras) or intent.absent_in or intent.against_target:
        raise NotUnderstood(wording.say("too_much_at_once"))
    if last and not queries.is_follow_up:
        intent = _continued(queries, intent, last, refers_back)
    elif last and intent.period != last.period and intent.compare == _length(last.period):
        intent = intent.model_copy(update={"compare": None})  # the new period has its own
    if intent.grain and intent.compare and not intent.period:  # "week over week"
        start = start_of(
            wording.today(intent.zone), intent.grain, queries.view.conventions.week_start
        )
        period = starting(start - step(intent.grain), intent.grain)
        intent = intent.model_copy(update={"period": period})
    elif not intent.compare:
        intent = _from_one_to_another(inquiry, text, intent)
    return _of_one_measure(wording, intent.model_copy(update={"grain": None}))


def _continued(queries: Queries, intent: Intent, last: Intent, refers_back: bool) -> Intent:
    """Naming the last answer's measure and nothing more asks about that answer."""
    is_same = set(intent.measures) <= set(last.measures) and not (intent.filters or intent.period)
    if not (is_same or refers_back):
        return intent
    queries.is_follow_up = True
    filters = [
        old
        for old in last.filters
        if not any(queries.definitions.same(old.field, new.field) for new in intent.filters)
    ]
    intent = intent.model_copy(update={"filters": (*filters, *intent.filters)})
    if intent.period or intent.compare:
        return intent
    dates: dict[str, object] = {"period": last.period, "compare": last.compare}
    if is_same:
        dates |= {"dated_by": intent.dated_by or last.dated_by, "zone": intent.zone or last.zone}
    return intent.model_copy(update=dates)


def _of_one_measure(wording: Wording, intent: Intent) -> Intent:
    options = {wording.measure(measure): measure for measure in intent.measures}
    measure = wording.choices.pick("explained", wording.say("attribution_which_measure"), options)
    return intent.model_copy(update={"measures": (measure,)})


def _from_one_to_another(inquiry: Inquiry, text: str, intent: Intent) -> Intent:
    """A drop "from June to July" sets July against June."""
    windows = inquiry.parser.draft(text, has_measures=True, search=True).windows
    first, last, _ = windows[0] if len(windows) == 1 else Window(None, None)
    if not (first and last) or first is last or "day" in first.parts or "day" in last.parts:
        return intent
    both = [Window(first, first), Window(last, last)]
    timing = Calendar(inquiry.queries, intent.zone).timing(both, False, None)
    return intent.model_copy(update={"period": timing.period, "compare": timing.compare})


def has_period(intent: Intent) -> bool:
    return _length(intent.period) is not None


def with_windows(wording: Wording, intent: Intent) -> Intent:
    """Both periods closed and apart. One that is still running is set against as many days."""
    period, length = intent.period, _length(intent.period)
    if not (period and period.start and period.end and length):
        raise ask_for_period(wording)
    start, compare, today = (period.start, intent.compare or length, wording.today(intent.zone))
    if start > today:
        raise AskBack(wording.say("attribution_future"))
    if period.end > today:
        wording.note("attribution_so_far", day=wording.day(today))
        if isinstance(compare, Period) and compare.start and compare.end:
            end = min(compare.end, compare.start + (today - start))
            compare = Period(start=compare.start, end=end)
        period = period.model_copy(update={"end": today})
    _check_length(wording, period)
    intent = intent.model_copy(update={"period": period, "compare": compare})
    before = compared_period(intent) or earlier(period, length)
    if not (before.start and before.end and before.end < start):
        raise AskBack(wording.say("attribution_overlap"))
    _check_length(wording, before)
    return intent


def _length(period: Period | None) -> Span | None:
    if not (period and period.start and period.end):
        return None
    return period.length or between(period.start, period.end).length


def _check_length(wording: Wording, period: Period) -> None:
    if period.start and period.end and (period.end - period.start).days > LONGEST_DAYS:
        raise AskBack(wording.say("attribution_too_long", years=LONGEST_DAYS // 366))
