"""The explain task, and how "why did it drop?" is read into one."""

from typing import Literal

from steward.agent.analyses.attribution.present import present_attribution
from steward.agent.analyses.attribution.run import (
    QUERY_PARTS,
    Attribution,
    Premise,
    attribute,
    length_of,
    mended_query,
)
from steward.agent.analyses.handler import Analysis
from steward.agent.analyses.parts import FIGURE, other_parts
from steward.agent.analyses.query.answer import Table, present_table
from steward.agent.analyses.series.reading import parts_of_last
from steward.agent.analyses.words import is_blank, unplaced
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.fields import FieldPicker
from steward.agent.parse.message import Message
from steward.agent.parse.tokens import Token
from steward.agent.present.reading import describe_query
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field
from steward.agent.tasks.period_specs import PeriodSpec, Units
from steward.agent.tasks.periods import DAY, Period, Span, starting, step
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording

CUES = Cues(__file__)


class Explain(Task):
    """Why one measure changed between two periods: its factors, its segments and the likely cause.

    query has one measure, a period and any filters. Its compare is the earlier period, by default
    the previous one. Its groups are the dimensions to search, by default all. premise is the way
    that the asker says it moved; the answer says so if it did not.
    """

    kind: Literal["explain"] = "explain"
    query: Query
    premise: Premise | None = None

    def main_query(self) -> Query:
        return with_comparison(self.query)


def with_comparison(query: Query) -> Query:
    """Returns the query of both periods, so that "by region" shows each region's change."""
    if query.compare or not query.period:
        return query
    return query.model_copy(update={"compare": "previous"})


def read(message: Message, last: Last) -> Explain | None:
    along = _take_dimensions(message)
    names_no_change = message.take(CUES["happened"])
    if not (along or names_no_change or message.take(CUES["why"])):
        return _follow_up(message, last.subject) if isinstance(last.subject, Explain) else None
    is_bare = last.query is not None and all(map(is_blank, message.split(CUES["it"])))
    # "What drives churn" and "explain revenue" ask about no change.
    if not (names_no_change or is_bare or message.find(_changes())):
        return None
    task = read_change(message, last.query)
    if along is None:
        return task
    fields = [field_named(along, token, task.query) for token in along.tokens().of_kind("name")]
    groups = tuple(dict.fromkeys([*fields, *task.query.groups]))
    return task.model_copy(update={"query": task.query.model_copy(update={"groups": groups})})


def read_change(message: Message, last: Query | None) -> Explain:
    """Reads all that is left as a change, such as "revenue fell last month".

    What it does not say is taken from the last query.
    """
    wording = message.wording
    premise = _take_premise(message)
    means_last_rows = bool(message.take(CUES["same_rows"]))
    if means_last_rows and not (last and last.filters):
        everyone = {wording.say("attribution_everyone"): True}
        wording.choices.pick("rows", wording.say("attribution_which_group"), everyone, confirm=True)
    if last := parts_of_last(last, (*FIGURE, "compare")):
        message.take(CUES["it"], "start")
        query = last if is_blank(message) else _query_after(message, last, means_last_rows)
    else:
        query = _with_two_periods(message, message.query(as_figure=True).query)
    return Explain(query=_of_one_measure(wording, query), premise=premise)


def read_change_edit(message: Message, query: Query) -> Query | None:
    """Returns the query as the message edits it, or None if the message begins something else."""
    if is_blank(message):
        return None
    try:
        edited, is_edit = message.query(query)
    except NotUnderstood:
        return None
    if not is_edit or other_parts(edited, QUERY_PARTS) or len(edited.measures) != 1:
        return None
    return _with_two_periods(message, _without_stale_comparison(message.wording, edited, query))


def field_named(message: Message, token: Token, query: Query) -> Field:
    """Returns the dimension that a name means for this query's measure."""
    wording, meanings = message.wording, message.parser.meanings
    tables = wording.definitions.tables(query.measures[0])
    return FieldPicker(wording, meanings, tables).named(token, meanings.groups(token))


def is_list_of_names(message: Message) -> bool:
    names, rest = message.tokens().of_kind("name"), message.copy()
    for name in names:
        rest.remove(name.start, name.end)
    return bool(names) and is_blank(rest)


def _changes() -> frozenset[Phrase]:
    return CUES["down"] | CUES["up"] | CUES["changed"]


def _take_dimensions(message: Message) -> Message | None:
    """Takes out "which region caused", and returns the part that names the dimensions."""
    which = message.find(CUES["which"], "start")
    caused = which and message.part(which.end).find(CUES["caused"])
    if not (which and caused):
        return None
    names = message.part(which.end, caused.start)
    if not is_list_of_names(names):
        return None
    message.remove(which.start, caused.end)
    return names


def _take_premise(message: Message) -> Premise | None:
    cue = message.find(_changes())
    if cue is None:
        return None
    said = message.part(cue.start, cue.end)
    message.remove(cue.start, cue.end)
    if other := message.find(_changes()):  # as in "why did growth fall"
        raise unplaced(message, other.text)
    if said.find(CUES["down"]):
        return "down"
    return "up" if said.find(CUES["up"]) else None


def _follow_up(message: Message, task: Explain) -> Explain | None:
    """Another period or other rows get the same analysis. "By region" gets a plain table."""
    old = task.query
    try:
        new = read_change_edit(message, old)
    except AskBack:  # the reader of queries asks the same
        return None
    if new is None or (new.measures, new.groups) != (old.measures, old.groups):
        return None
    # The premise was about the question that was answered, and not about those that follow.
    return Explain(query=new, premise=None if _has_period(message.wording, old) else task.premise)


def _query_after(message: Message, last: Query, means_last_rows: bool) -> Query:
    query, is_edit = message.query(last, as_figure=True)
    if is_edit:
        return _with_two_periods(message, _without_stale_comparison(message.wording, query, last))
    query = _with_two_periods(message, query)
    # Naming the last answer's measure and nothing more asks about that answer.
    is_same = set(query.measures) <= set(last.measures) and not (query.filters or query.period)
    if not (is_same or means_last_rows):
        return query
    same = message.wording.definitions.same
    kept = [f for f in last.filters if not any(same(f.field, new.field) for new in query.filters)]
    update: dict[str, object] = {"filters": (*kept, *query.filters)}
    if not (query.period or query.compare):
        update |= {"period": last.period, "compare": last.compare}
    if is_same:
        update |= {"dated_by": query.dated_by or last.dated_by, "zone": query.zone or last.zone}
    return query.model_copy(update=update)


def _without_stale_comparison(wording: Wording, query: Query, last: Query) -> Query:
    """A new period is set against its own previous one, and not against the last query's."""
    if not last.period or query.period == last.period or query.compare != last.compare:
        return query
    length = length_of(dates_of(wording, last.period, last.zone))
    return query.model_copy(update={"compare": None}) if query.compare == length else query


def _with_two_periods(message: Message, query: Query) -> Query:
    """Reads "week over week" and "from June to July" as one period against another."""
    if query.grain and not query.period and query.compare in ("previous", Span(unit=query.grain)):
        period = Units(unit=query.grain, offset=-1, fiscal=query.fiscal)
        return query.model_copy(update={"period": period, "grain": None, "fiscal": False})
    tokens = message.tokens()
    dates = tokens.of_kind("date")
    if query.compare or not query.period or len(dates) != 2:
        return query
    names_a_day = any(token.date and "day" in token.date.parts for token in dates)
    if names_a_day or not tokens.after(dates[0]).has("until", "and"):
        return query
    first, second = (message.part(token.start, token.end).take_period() for token in dates)
    if not (first and second):
        return query
    first, second = _at_both_ends(message.wording, query, first, second)
    return query.model_copy(update={"period": second, "compare": first})


def _at_both_ends(
    wording: Wording, query: Query, first: PeriodSpec, second: PeriodSpec
) -> tuple[PeriodSpec, PeriodSpec]:
    """Alone, "June" of "June to July 2024" is the latest one. This gives it the range's year."""
    assert query.period
    whole, one, other = (dates_of(wording, p, query.zone) for p in (query.period, first, second))
    if not (whole.start and whole.end and one.length and other.length):
        raise NotUnderstood(wording.say("too_many_periods"))
    if one.start != whole.start:
        first = starting(whole.start, one.length.unit, one.length.count)
    if other.end != whole.end:
        start = whole.end + DAY - step(other.length.unit, other.length.count)
        second = Period(start=start, end=whole.end)
    return first, second


def _of_one_measure(wording: Wording, query: Query) -> Query:
    if not query.measures:
        raise NotUnderstood(wording.say("figures_only"))
    if other_parts(query, QUERY_PARTS):
        raise NotUnderstood(wording.say("too_much_at_once"))
    options = {wording.measure(measure): measure for measure in query.measures}
    measure = wording.choices.pick("explained", wording.say("attribution_which_measure"), options)
    return query.model_copy(update={"measures": (measure,)})


def _has_period(wording: Wording, query: Query) -> bool:
    return bool(query.period and length_of(dates_of(wording, query.period, query.zone)))


def describe(task: Explain, wording: Wording) -> str:
    return describe_change(task.query, task.premise, wording)


def describe_change(query: Query, premise: Premise | None, wording: Wording) -> str:
    """Returns, for example, "the drop in revenue, in May 2026, searching region"."""
    subject = describe_query(query.model_copy(update={"groups": ()}), wording)
    text = wording.say(f"attribution_reading_{premise or 'any'}", subject=subject)
    if not query.groups:
        return text
    names = wording.listed(map(wording.field, query.groups))
    return wording.say("attribution_reading_along", change=text, names=names)


def run(task: Explain, queries: Queries) -> tuple[Explain, Attribution | Table | None]:
    """Returns the task as the person chose to mend it, and None if it has no period yet."""
    if not _has_period(queries.wording, task.query):
        return task, None
    query = mended_query(queries, task.query)
    return task.model_copy(update={"query": query}), attribute(queries, query, task.premise)


def present(result: tuple[Explain, Attribution | Table | None], wording: Wording) -> Answer:
    task, found = result
    if found is None:  # the task stays the thread's last, so any period is read as an edit of it
        offers = tuple(wording.say("period_offers").split("|"))
        return wording.answer(wording.say("which_period"), "clarify", options=offers)
    if isinstance(found, Attribution):
        answer = present_attribution(found, wording)
    else:
        answer = present_table(found, wording)
    return answer.model_copy(update={"task": task.to_json()})


EXPLAIN = Analysis(Explain, read, describe, run, present)
