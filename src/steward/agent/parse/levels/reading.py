"""Reads "as of", "at the start of", "now", "average" and "peak" where they are said of a level.

A cue is taken out and the rest is read as a query. If that query's measures give the cue no
meaning, the message is read with the cue in it, as if there were no levels.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from steward.agent.parse.cues import Cues
from steward.agent.parse.parser import Parsed
from steward.agent.parse.tokens import NOTHING, Token
from steward.agent.queries.dates import ask_for_period
from steward.agent.scope.over_time import declared_grain, is_standing
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Measure, Ranking, swap_measure
from steward.agent.tasks.period_specs import PeriodSpec, Range, Units
from steward.agent.tasks.periods import Period, Unit
from steward.agent.tasks.query import Query
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording

if TYPE_CHECKING:
    from steward.agent.parse.message import Cue, Message

CUES = Cues(__file__)
_UNITS: tuple[Unit, ...] = ("week", "month", "quarter", "year")
_UNIT_ENDS = {f"{unit}_end": unit for unit in _UNITS}
_UNIT_STARTS = {f"{unit}_start": unit for unit in _UNITS}
_DATED = ("end_of", "start_of")
_EXTREMES = {"peak", "highest", "lowest"}
_OF_LEVELS = (*_UNIT_ENDS, *_UNIT_STARTS, "now", "last", "first", "average", *sorted(_EXTREMES))
Take = Literal["last", "first", "average", "sum"]
_TAKES: dict[str, Take] = {
    **dict.fromkeys(("start_of", *_UNIT_STARTS), "first"),
    "first": "first",
    "last": "last",
    "average": "average",
    "sum": "sum",
}


def read_with_levels(
    message: "Message", last: Query | None, read: Callable[["Message"], Parsed]
) -> Parsed:
    """Returns what `read` makes of the message, with what its words say of a level's dates."""
    rest = message.copy()
    said = _take_cues(rest, last)
    if not said:
        return read(message)
    wording, notices = message.wording, list(message.wording.notices)
    parsed = None
    if last and _only_follows_up(rest):
        parsed = Parsed(last, is_edit=True)
    else:
        with suppress(NotUnderstood):
            parsed = read(rest)
    has_dates = bool(rest.tokens().of_kind("date"))
    if parsed and (query := _with_cues(wording, parsed.query, said, has_dates)):
        return parsed._replace(query=query)
    wording.notices[:] = notices
    return read(message)


def _only_follows_up(message: "Message") -> bool:
    return all(token.has("filler", "and", "again") for token in message.tokens())


def _take_cues(message: "Message", last: Query | None) -> set[str]:
    said: set[str] = set()
    if not any(message.find(CUES[kind]) for kind in ("sum", *_DATED, *_OF_LEVELS)):
        return said
    kinds = ("sum", *_DATED, *(_OF_LEVELS if _may_name_level(message, last) else ()))
    for kind in kinds:
        while (cue := message.find(CUES[kind])) and _fits(message, cue, kind):
            message.remove(cue.start, cue.end)
            said.add(kind)
    if "average" in said and _per_what(message).has(*_UNITS):
        said.add("per_unit")
    return said


def _fits(message: "Message", cue: "Cue", kind: str) -> bool:
    """Whether the cue stands where it has this meaning."""
    dates = message.tokens().of_kind("date")
    if kind in _DATED:
        before, after = message.part(end=cue.start).tokens(), message.part(cue.end).tokens()
        following = next((token for token in after if not token.has("article")), None)
        if cue.text.isascii() and before and before[-1].has("since", "from", "before", "after"):
            return False
        is_postfix = not cue.text.isascii() and bool(before) and before[-1].kind == "date"
        return is_postfix or bool(following and (following.kind == "date" or following.has("each")))
    if kind in _UNIT_ENDS or kind in _UNIT_STARTS:
        return True
    if kind == "now" and cue.start == 0 and message.tokens()[0].has("again"):
        return message.part(cue.end).is_spent  # "now by region" only follows up
    following = next(iter(message.part(cue.end).tokens()), None)
    if kind == "first" and following and following.kind != "name":
        return False  # "starting in March"
    if kind == "average" and following and following.has(*(f"per_{unit}" for unit in _UNITS)):
        return False  # "average monthly stock" is the mean of the months' figures
    if kind == "average" and message.parser.meanings.subjects(_per_what(message)):
        return False  # "average stock per shop" is the mean over the shops
    return not any(date.start < cue.end and cue.start < date.end for date in dates)


def _per_what(message: "Message") -> Token:
    tokens = message.tokens()
    return next(map(tokens.after, tokens.words("per")), NOTHING)


def _may_name_level(message: "Message", last: Query | None) -> bool:
    """It spares other questions a second reading."""
    meanings = message.parser.meanings
    measures = list(last.measures) if last else []
    for token in message.tokens().of_kind("name"):
        measures += meanings.metrics(token)
        measures += [Measure(function="sum", of=field) for _, field in meanings.quantities(token)]
        measures += [Measure(rows_of=table) for table in meanings.tables(token)]
    return any(is_standing(meanings.definitions, measure) for measure in measures)


def _with_cues(wording: Wording, query: Query, said: set[str], has_dates: bool) -> Query | None:
    """Returns None if a cue has no sure meaning for this query."""
    definitions = wording.definitions
    if not query.measures:
        return None
    levels = [
        p.timing.level for each in query.measures for p in definitions.aggregates(_plain(each))
    ]
    stands = all(is_standing(definitions, _plain(each)) for each in query.measures)
    takes = {take for cue, take in _TAKES.items() if cue in said}
    if len(takes) > 1 or (takes and said & _EXTREMES):
        return None
    if "end_of" in said and takes - {"last"}:
        return None
    if said == {"end_of"} and not stands:
        return _flow_as_of(wording, query, has_level=any(levels))
    if not (all(levels) or (stands and said <= {"end_of", "now", *_UNIT_ENDS})):
        return None
    if "now" in said and not (has_dates or query.compare):
        query = query.model_copy(update={"period": None})
    elif "now" in said and not (query.compare or query.grain):
        return None
    for cue in said & _UNIT_STARTS.keys():
        if has_dates or query.compare or query.grain:
            return None
        query = query.model_copy(update={"period": Units(unit=_UNIT_STARTS[cue], offset=0)})
    for cue in said & _UNIT_ENDS.keys():
        query = _at_unit_ends(wording, query, _UNIT_ENDS[cue])
    if "end_of" in said and query.grain and query.period and _is_one_day(wording, query):
        query = query.model_copy(update={"period": _until(query.period)})
    if said & _EXTREMES:
        return _extreme(wording, query, said)
    if "average" in said and not (query.period or query.grain):
        return None  # it may be the average of the things, as they stand now
    if "average" in said and any(_names_things(wording, group) for group in query.groups):
        return None
    if "per_unit" in said and _is_mean_of_closes(wording, query):
        return query.model_copy(update={"across": "avg"})
    return _taking(wording, query, takes.pop()) if takes else query


def _is_mean_of_closes(wording: Wording, query: Query) -> bool:
    """Whether "average stock per month" is one figure. It asks if a month has several values."""
    if not query.grain or query.groups or query.compare or query.ranking or query.measures[1:]:
        return False
    if query.grain == declared_grain(wording.definitions, *query.measures):
        return True
    unit = wording.say(query.grain)
    options = {
        wording.say("level_average_one", unit=unit): True,
        wording.say("level_average_each", unit=unit): False,
    }
    return wording.choices.pick("average_per", wording.say("level_average_how", unit=unit), options)


def _plain(measure: Measure) -> Measure:
    if measure.rows_of and measure.over_time == "last":  # that alone makes a level of active rows
        return measure
    return measure.model_copy(update={"over_time": None})


def _taking(wording: Wording, query: Query, take: Take) -> Query | None:
    """One cue before several measures may be said of the first alone."""
    if len(query.measures) > 1 and take != "sum":
        return None
    if take == "first" and not (query.period or query.grain):
        raise ask_for_period(wording)
    for old in query.measures:
        new = old.model_copy(update={"over_time": take})
        query = swap_measure(query, old, new)
    return query


def _names_things(wording: Wording, group: Field) -> bool:
    """ "Average balance per account" is one figure over the accounts, or one for each."""
    column = wording.definitions.column(group)
    return group.entity or bool(column and column.role == "key")


def _extreme(wording: Wording, query: Query, said: set[str]) -> Query | None:
    """The highest value of a level is that of one of its dates.

    With a group it is the group that is ranked, and the highest of a column is one row's.
    """
    [measure, *others] = query.measures
    if others or query.groups or query.grain or query.ranking or query.compare or query.share:
        return None
    if not (measure.metric or "peak" in said):
        return None
    grain = declared_grain(wording.definitions, measure)
    ranking = Ranking(descending="lowest" not in said, limit=1)
    return query.model_copy(update={"grain": grain, "ranking": ranking})


def _at_unit_ends(wording: Wording, query: Query, unit: Unit) -> Query:
    """ "Year-end stock in 2024" is one figure, and "month-end stock in 2024" twelve."""
    dates = dates_of(wording, query.period, query.zone) if query.period else Period()
    is_one = dates.start and dates.end and dates.end < dates.start + periods.step(unit)
    return query if is_one or query.grain else query.model_copy(update={"grain": unit})


def _is_one_day(wording: Wording, query: Query) -> bool:
    dates = dates_of(wording, query.period or Period(), query.zone)
    return dates.start is not None and dates.start == dates.end


def _until(period: PeriodSpec) -> PeriodSpec:
    return period if isinstance(period, Range) else Range(until=period)


def _flow_as_of(wording: Wording, query: Query, *, has_level: bool) -> Query | None:
    """ "Sales as of March" may be all sales until then, or March's."""
    if query.period is None or query.compare or query.absent_in:
        return None
    dates = dates_of(wording, query.period, query.zone)
    if dates.start is None or dates.end is None or isinstance(query.period, Range):
        return query
    if has_level:
        raise AskBack(wording.say("level_and_flow"))
    options = {
        wording.say("flow_until", day=wording.day(dates.end)): _until(query.period),
        wording.say("flow_within", period=wording.period(dates)): query.period,
    }
    text = wording.say("flow_as_of", name=wording.listed(map(wording.measure, query.measures)))
    return query.model_copy(update={"period": wording.choices.pick("as_of", text, options)})
