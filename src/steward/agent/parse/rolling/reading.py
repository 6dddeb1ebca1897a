"""Reads a query whose measures may have a moving average, a window or an average per day."""

from collections.abc import Callable

from steward.agent.parse.calendar.words import is_calendar_word
from steward.agent.parse.everyday.averages import averaged_column, means_totals
from steward.agent.parse.message import Message
from steward.agent.parse.ratios.averages import is_average
from steward.agent.parse.regrouping import with_figure_kept
from steward.agent.parse.rolling.phrases import Phrase, phrase_in
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.period_specs import Ago, Units
from steward.agent.tasks.periods import Span
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import with_parts

_KEYS = ("trailing", "moving_average", "average_per")
_WITHIN_WEEKS = {"day_of_week", "day_type", "hour_of_day"}


def read_query(message: Message, last: Query | None) -> Query:
    """Like `Message.query`. Where a phrase has a plainer reading too, that one comes first."""
    phrase = phrase_in(message)
    if phrase is None:
        try:
            parsed = message.query(last)
        except NotUnderstood:
            if daily := _average_of_days(message, last):
                return daily
            raise
        if not (last and parsed.is_edit):
            return parsed.query
        edited = _kept_from(last, parsed.query)
        return with_figure_kept(message.wording.definitions, message.tokens(), last, edited)
    if phrase.kind in ("moving_average", "rolling"):
        return _with_phrase(message, phrase, last)
    notices = list(message.wording.notices)
    if of_column := _average_of_column(message, phrase, last):
        return of_column
    message.wording.notices[:] = notices
    try:
        query = _with_phrase(message, phrase, last)
        if _needs_phrase(message, phrase, query):
            return query
    except AskBack:
        pass
    message.wording.notices[:] = notices
    try:
        return message.query(last).query
    except NotUnderstood:
        if not _precedes_a_name(message, phrase):
            raise
    return _with_phrase(message, phrase, last)


def _average_of_column(message: Message, phrase: Phrase, last: Query | None) -> Query | None:
    """Reads "average X per month" where X is a column, whose rows have an average too."""
    if phrase.kind != "average_per" or phrase.span is None:
        return None
    try:
        of_rows = message.query(last).query
    except AskBack:
        return None
    column = averaged_column(of_rows, phrase.span.unit)
    if column and means_totals(message.wording, column, phrase.span.unit):
        return _with_phrase(message, phrase, last)
    return of_rows if column else None


def _average_of_days(message: Message, last: Query | None) -> Query | None:
    """Reads "average sales by weekday" as that of each such day's total. Sales have no other."""
    words, rest = message.tokens().words("avg"), message.copy()
    if len(words) != 1 or not any(map(is_calendar_word, message.tokens())):
        return None
    rest.remove(words[0].start, words[0].end)
    try:
        query = rest.query(last, as_figure=True).query
    except NotUnderstood:
        return None
    definitions = message.wording.definitions
    fields = filter(definitions.is_calendar, (*query.groups, *(f.field for f in query.filters)))
    names = {field.name for field in fields}
    if not names or names - _WITHIN_WEEKS or len(query.measures) != 1 or query.running:
        return None
    if query.across or not definitions.is_amount(definitions.metric(query.measures[0])):
        return None
    return _with_own_measures(query, lambda each: each.model_copy(update={"average_per": "day"}))


def _with_own_measures(query: Query, change: Callable[[Measure], Measure]) -> Query:
    """Changes the query's figures, and not the measures that decide its sets."""
    changed = with_parts(query, Measure, change)
    measures = tuple(map(change, query.measures))
    return changed.model_copy(update={"measures": measures, "filters": query.filters})


def _needs_phrase(message: Message, phrase: Phrase, query: Query) -> bool:
    """Whether "trailing" is no period here, or "average daily" no single figure over days."""
    if phrase.kind == "trailing":
        return bool(query.grain) and _precedes_a_name(message, phrase)
    definitions = message.wording.definitions
    are_amounts = all(definitions.is_amount(definitions.metric(each)) for each in query.measures)
    is_split = query.grain or query.groups or query.compare
    is_other_grain = phrase.span is not None and query.grain != phrase.span.unit
    if all(_is_mean_of_periods(message, phrase, each) for each in query.measures):
        return is_other_grain
    return are_amounts and bool(is_split) and is_other_grain


def _is_mean_of_periods(message: Message, phrase: Phrase, measure: Measure) -> bool:
    """Whether the measure is a ratio or an average, whose periods' figures are to be averaged.

    Of a metric that is a mean, "average rating per month" asks for each month's.
    """
    definitions = message.wording.definitions
    metric = definitions.metric(measure)
    if not (measure.metric and is_average(definitions, metric)):
        return False
    opening = message.part(*phrase.pieces[0]).tokens()[0]
    return definitions.function(metric) != "avg" or (opening.has("avg") and not phrase.pieces[1:])


def _precedes_a_name(message: Message, phrase: Phrase) -> bool:
    following = message.part(phrase.pieces[0][1]).tokens()
    return bool(following) and following[0].kind in ("name", "value")


def _with_phrase(message: Message, phrase: Phrase, last: Query | None) -> Query:
    wording, rest = message.wording, message.copy()
    for piece in phrase.pieces:
        rest.remove(*piece)
    query = last if last and rest.is_spent else rest.query(last, as_figure=True).query
    opening = phrase.pieces[0][0]
    # In "sales and the moving average of costs", the words leave open how far the phrase reaches.
    is_first = not rest.part(end=opening).tokens().of_kind("name")
    has_subject = _precedes_a_name(rest, phrase)
    is_open = (query.measures[1:] and not is_first) or (phrase.is_beside and has_subject)
    if not query.measures or is_open or query.across or query.running:
        raise NotUnderstood(wording.say("rolling_of_what", text=phrase.text.strip()))
    if phrase.span is None:
        raise AskBack(wording.say("moving_average_length"))
    changes: dict[str, Span | str | None] = dict.fromkeys(_KEYS)
    if phrase.kind == "average_per":
        changes["average_per"] = phrase.span.unit
    else:
        changes["moving_average" if phrase.kind == "moving_average" else "trailing"] = phrase.span
    if phrase.is_beside:
        added = (measure.model_copy(update=changes) for measure in query.measures)
        query = query.model_copy(update={"measures": (*query.measures, *added)})
    else:
        query = _with_own_measures(query, lambda measure: measure.model_copy(update=changes))
    if changes["trailing"] and not query.compare:
        query = _on_day_ago(rest, query)
    is_series = phrase.kind == "moving_average" and not (query.ranking or query.compare)
    grain = query.grain or (phrase.span.unit if is_series else None)
    return query.model_copy(
        update={"measures": tuple(dict.fromkeys(query.measures)), "grain": grain}
    )


def _on_day_ago(message: Message, query: Query) -> Query:
    """A window stands at a value on each day, so "a year ago" is that day and not all last year."""
    rules = {token.date.rule for token in message.tokens() if token.date}
    period = query.period
    if not (rules & {"ago", "shift"} and isinstance(period, Units) and period.offset < 0):
        return query
    return query.model_copy(update={"period": Ago(ago=-period.offset, unit=period.unit)})


def _kept_from(last: Query, query: Query) -> Query:
    """After a moving average, "what about costs" is their moving average too."""
    timings = {tuple(getattr(measure, key) for key in _KEYS) for measure in last.measures}
    if len(timings) != 1 or not any(timing := timings.pop()):
        return query
    changes = dict(zip(_KEYS, timing, strict=True))

    def kept(measure: Measure) -> Measure:
        changed = measure.model_copy(update=changes)
        return measure if changed in last.measures else changed  # named again, it is meant plain

    return _with_own_measures(query, kept)
