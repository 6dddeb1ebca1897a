"""Reads "how many members do we have" as those who are members now, and not all there ever were."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.language import word_list
from steward.agent.parse.cues import Cues
from steward.agent.parse.everyday.statuses import is_of_now
from steward.agent.parse.parser import Parsed
from steward.agent.queries.guesses.asking import INCLUDE, take_choice
from steward.agent.queries.guesses.ended import ended_rule
from steward.agent.queries.guesses.running import only_tie, rows_of, tie_meant, ties_of
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.scope.lifetimes import holds_people, lifetime_of
from steward.agent.scope.over_time import is_standing
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure, swap_measure
from steward.agent.tasks.query import Query
from steward.catalog.model import Metric, Table
from steward.catalog.timing import Timing
from steward.catalog.words import name_words
from steward.policy.request import Refused

if TYPE_CHECKING:
    from steward.agent.parse.message import Message

CUES = Cues(__file__)
Lifetime = tuple[Field, Field]


def read_with_present(message: "Message", read: Callable[["Message"], Parsed]) -> Parsed:
    """Returns what `read` makes of the message, counting what is active if it asks about now."""
    queries, rest = message.parser.queries, message.copy()
    try:
        parsed = read(message)
    except NotUnderstood:
        is_now, is_active = rest.take(CUES["now"]), rest.take(CUES["active"])
        if not (is_now or is_active):
            raise
        with suppress(NotUnderstood):
            parsed = read(rest)
            if not is_active and _stands_now(queries.definitions, parsed.query):
                return parsed
            if is_active and _counts_active(queries.definitions, parsed.query):
                return parsed
            if query := _of_present(queries, parsed.query, is_now=True):
                return parsed._replace(query=query)
            if query := _with_running(queries, parsed.query, is_now=True):
                return parsed._replace(query=query)
            if not is_active and is_of_now(queries.definitions, parsed.query):
                return parsed
        raise
    if message.find(CUES["past"], among_names=True):
        _count_ended(queries, parsed.query)
        return parsed
    if parsed.is_edit:
        return parsed
    is_present = message.find(CUES["present"], among_names=True)
    if not _counted(queries.definitions, parsed.query):
        query = _with_running(queries, parsed.query, is_now=False) if is_present else None
        return parsed._replace(query=query) if query else parsed
    if is_present and (query := _of_present(queries, parsed.query, is_now=False)):
        return parsed._replace(query=query)
    _note_ended(queries, parsed.query)
    return parsed


def _counts_active(definitions: Definitions, query: Query) -> bool:
    levels = [definitions.metric(each).timing.level for each in query.measures if each.rows_of]
    return bool(levels) and all(level and level.active for level in levels)


def _count_ended(queries: Queries, query: Query) -> None:
    """Records that the question is also about the rows that have ended."""
    bare = (each for each in query.measures if not each.metric)
    homes = [queries.definitions.tables(each)[0] for each in bare] or [query.rows_of]
    for home in filter(None, homes):
        if rule := ended_rule(queries.scope, home, None):
            take_choice(queries, rule, INCLUDE)


def _stands_now(definitions: Definitions, query: Query) -> bool:
    is_undated = not (query.period or query.grain or query.compare)
    standing = [is_standing(definitions, measure) for measure in query.measures]
    return is_undated and bool(standing) and all(standing)


def _counted_table(definitions: Definitions, query: Query) -> Table | None:
    """Returns the table, if the query is a plain count of its rows with no time."""
    if query.period or query.grain or query.dated_by or len(query.measures) != 1:
        return None
    [measure] = query.measures
    is_count = measure.rows_of and measure == Measure(rows_of=measure.rows_of)
    return definitions.table(measure.rows_of) if is_count else None


def _with_running(queries: Queries, query: Query, *, is_now: bool) -> Query | None:
    """Returns the count as it is meant, if rows of another table say which things are current."""
    definitions, wording = queries.definitions, queries.wording
    table = _counted_table(definitions, query)
    if table is None or lifetime_of(definitions.view, table.name):
        return None
    ties = {tie.table.name for tie in ties_of(queries.scope, table.name)}
    if not ties or any(each.among for each in query.filters):
        return None
    for field in (*query.groups, *(condition.field for condition in query.filters)):
        for read in definitions.dimension(field).reads:
            is_state = not word_list("states").isdisjoint(name_words(read.column))
            if read.table in ties or (is_state and is_of_now(definitions, query)):
                return None
    home = table.name
    tie = only_tie(queries.scope, home) if is_now else tie_meant(queries, home, query.filters)
    if tie is None:
        return None
    things = wording.plural(wording.table(table.name))
    wording.note("running_taken", things=things, rows=rows_of(queries, tie))
    return query.model_copy(update={"filters": (*query.filters, tie.as_filter())})


def _counted(definitions: Definitions, query: Query) -> tuple[Table, Lifetime] | None:
    """Returns the table that is counted and its two dates, if nothing says which rows count."""
    table = _counted_table(definitions, query)
    if table is None:
        return None
    lifetime = _declared(definitions, table) or lifetime_of(definitions.view, table.name)
    if lifetime is None:
        return None
    for field in (*query.groups, *(condition.field for condition in query.filters)):
        for read in definitions.dimension(field).reads if not field.via else ():
            is_state = not word_list("states").isdisjoint(name_words(read.column))
            if read.table == table.name and (is_state or read.column == lifetime[1].name):
                return None
    return table, lifetime


def _of_present(queries: Queries, query: Query, *, is_now: bool) -> Query | None:
    """People who have left are never meant. Of other things, only "now" says so, or the asker."""
    wording, definitions = queries.wording, queries.definitions
    counted = _counted(definitions, query)
    if counted is None or not all(queries.access.sees_clear(f.table, f.name) for f in counted[1]):
        return None
    table, (start, end) = counted
    [metric, *_] = [*_active_counts(definitions, table), None]
    active = (
        Measure(metric=metric.name) if metric else Measure(rows_of=table.name, over_time="last")
    )
    parts = {
        "things": wording.plural(wording.table(table.name)),
        "start": wording.field(start),
        "end": wording.field(end),
    }
    if not (is_now or holds_people(table, end.name)):
        if not (metric or _has_open_rows(queries, end)):
            return None
        options = {wording.say("present_active", **parts): True, wording.say("present_all"): False}
        if not wording.choices.pick("present", wording.say("present_which", **parts), options):
            _count_ended(queries, query)
            return query
    if metric:
        wording.note("present_metric", name=wording.measure(active), things=parts["things"])
    else:
        wording.note("present_taken", **parts)
    return swap_measure(query, query.measures[0], active)


def _note_ended(queries: Queries, query: Query) -> None:
    wording = queries.wording
    counted = _counted(queries.definitions, query)
    if counted and not ended_rule(queries.scope, counted[0].name, None):
        table, (_, end) = counted
        things = wording.plural(wording.table(table.name))
        wording.note("present_not_taken", things=things, end=wording.field(end))


def _active_counts(definitions: Definitions, table: Table) -> list[Metric]:
    """Returns the metrics that count all of the table's active rows, and do nothing else."""

    def counts_all(metric: Metric) -> bool:
        level, tree = metric.timing.level, definitions.tree(metric.sql)
        if not (level and level.active and level.take == "last" and isinstance(tree, exp.Count)):
            return False
        is_whole = {node.name for node in own_columns(tree)} <= set(table.key)
        is_narrowed = metric.filter or metric.among or metric.hidden
        return is_whole and not is_narrowed and metric.timing == Timing(level=level)

    return [m for m in definitions.view.metrics() if m.table == table.name and counts_all(m)]


def _declared(definitions: Definitions, table: Table) -> Lifetime | None:
    """Returns the columns between which such a metric counts a row."""
    for metric in _active_counts(definitions, table)[:1]:
        assert metric.timing.level and metric.timing.level.active
        starts, ends = (own_columns(definitions.tree(sql)) for sql in metric.timing.level.active)
        if starts and ends:
            start, end = (Field(table=each[0].table, name=each[0].name) for each in (starts, ends))
            return start, end
    return None


def _has_open_rows(queries: Queries, end: Field) -> bool:
    """Where every row has ended, as journeys have, nobody means those that are under way."""
    compilation = Compilation(queries.wording)
    source = Source(compilation, end.table)
    unended = exp.Sub(this=exp.Count(this=exp.Star()), expression=exp.Count(this=source.field(end)))
    sql = source.select(unended, exp.Max(this=source.field(end))).sql(compilation.dialect)
    try:
        rows = queries.run(sql).rows
    except Refused:
        return True
    today = queries.scope.today().isoformat()
    return any(count or str(last or "")[:10] > today for count, last in rows)
