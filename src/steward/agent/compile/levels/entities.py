"""Reads a level from each entity's own last or first row.

The row is chosen before any filter, so that an account which has since been closed is not counted
at its last open balance.
"""

from collections.abc import Mapping, Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Block
from steward.agent.compile.levels.keyed import KeyedRows, has_no_ties
from steward.agent.compile.levels.request import LevelRequest, as_day
from steward.agent.compile.levels.snapshots import (
    chosen_days,
    date_conditions,
    date_parts,
    dated_query,
    is_a_moment,
    is_about_date,
    on_days,
    takes_some,
)
from steward.agent.compile.levels.spans import Spans, held_block, spans_query
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import grouped
from steward.agent.tasks.periods import Period


def per_entity_query(request: LevelRequest) -> exp.Select:
    """Returns the aggregates over each entity's last or first rows within each period."""
    if request.level.take == "last" and not request.series:
        # "Now" on rows that stand for a month is the last month, and not each entity's last month.
        is_now = request.start is None and request.row_grain is not None
        days = chosen_days(request.on(None, request.end)) if is_now or is_a_moment(request) else []
        if days and (is_now or days[0] < (request.start or days[0])):
            request = request.on(request.start_of_row(days[0]), request.end)
    _note_spread(request)
    return last_rows_query(request, None)


def last_rows_query(request: LevelRequest, days: Sequence[date] | None) -> exp.Select:
    """Takes each entity's last or first rows of each period, or of each of these days."""
    source = request.all_rows()
    clock = request.clock(source)
    parts, conditions = list(date_parts(request, source).values()), date_conditions(request, source)
    if days is not None or request.level.take == "average":
        parts = [clock.bucket("day")]
    conditions += on_days(clock, days) if days is not None and takes_some(request) else []
    end = exp.Min if request.level.take == "first" else exp.Max
    is_series = request.series and days is None and request.level.take != "average"
    if is_series and (keyed := _keyed_rows(request, source, end, parts, conditions)):
        block = request.block()
        return keyed.read_by(dated_query(request, block, request.clock(block.source), []))
    chosen = _chosen_times(request, source, end, parts, conditions)
    name = request.compilation.free_name("entity_dates")
    block = request.block()
    clock = request.clock(block.source)
    join = _join_to(request, block, name)
    query = dated_query(request, block, clock, clock.within(request.period), join)
    return request.with_steps(query, {name: chosen})


def carried_query(request: LevelRequest) -> exp.Select:
    """Returns the aggregates over each entity's latest rows, however long ago they were written."""
    fields = [*(g.field for g in request.other_groups), *(f.field for f in request.rows.filters)]
    if any(field and is_about_date(request, field) for field in fields):
        raise request.refusal("level_carried_by_date")
    return spans_query(request, _carried_spans)


def _carried_spans(request: LevelRequest, first: date, last: date) -> Spans:
    compilation, source = request.compilation, request.all_rows()
    clock = request.clock(source)
    parts: list[exp.Expr] = []
    if first < last:
        # Only the last row before each reading matters, and of all that came before, the last.
        step = request.bucket(clock) if request.level.take == "last" else clock.bucket("day")
        parts = [exp.case().when(exp.and_(*clock.within(Period(start=first))), step)]
    conditions = clock.within(Period(end=last))
    compilation.days_read.append((request.rows.table, request.time, Period(end=last)))
    request.note("level_carried", things=request.things(request.level.per))
    if first < last and (keyed := _keyed_rows(request, source, exp.Max, parts, conditions)):
        block = held_block(request, last)
        clock = request.clock(block.source)
        following = clock.bucket("day", keyed.next_time)
        return Spans(block, clock.bucket("day"), following, [], keyed=keyed)
    chosen = _chosen_times(request, source, exp.Max, parts, conditions)
    name = compilation.free_name("entity_dates")
    steps: dict[str, exp.Query] = {name: chosen}
    block = held_block(request, last)
    clock = request.clock(block.source)
    until: exp.Expr = exp.cast(exp.null(), "date")  # Postgres groups by no bare NULL
    if first < last:
        steps[name := compilation.free_name("entity_spans")] = _with_next_time(request, name)
        until = clock.bucket("day", request.column("next_time", name))
    joins = [_join_to(request, block, name)]
    return Spans(block, clock.bucket("day"), until, clock.within(Period(end=last)), joins, steps)


def _entities(request: LevelRequest, source: Source) -> Mapping[str, exp.Expr]:
    return {
        f"entity_{number}": grouped(source.fragment(sql, "identity"))
        for number, sql in enumerate(request.level.per, 1)
    }


def _chosen_times(
    request: LevelRequest,
    source: Source,
    end: type[exp.AggFunc],
    parts: Sequence[exp.Expr],
    conditions: Sequence[exp.Expr],
) -> exp.Select:
    """Returns each entity's last or first `chosen_time` for each value of the parts."""
    entities = _entities(request, source)
    request.compilation.histories.append((request.rows.table, request.level.per))
    time = end(this=request.clock(source).time())
    query = source.select(*request.columns({**entities, "chosen_time": time}))
    return query.where(*conditions, copy=False).group_by(*entities.values(), *parts, copy=False)


def _keyed_rows(
    request: LevelRequest,
    source: Source,
    end: type[exp.AggFunc],
    parts: Sequence[exp.Expr],
    conditions: Sequence[exp.Expr],
) -> KeyedRows | None:
    """Returns the rows at the `_chosen_times`, if one scan can find them."""
    entities, time = list(_entities(request, source).values()), request.clock(source).time()
    is_duckdb = request.compilation.dialect == "duckdb"
    if not (is_duckdb and has_no_ties(request, source, [*entities, time])):
        return None
    groups = _chosen_times(request, source, end, parts, conditions)
    groups.set("expressions", [])
    return KeyedRows(request, groups, entities, time, end)


def _with_next_time(request: LevelRequest, chosen: str) -> exp.Select:
    entities = [request.column(f"entity_{n + 1}") for n in range(len(request.level.per))]
    time = request.column("chosen_time")
    following = exp.Window(
        this=exp.Lead(this=time.copy()),
        partition_by=[entity.copy() for entity in entities],
        order=exp.Order(expressions=[exp.Ordered(this=time.copy())]),
    )
    columns = [*entities, time, *request.columns({"next_time": following})]
    return exp.select(*columns).from_(request.table(chosen))


def _join_to(request: LevelRequest, block: Block, chosen: str) -> exp.Join:
    """Returns the join that keeps the chosen rows. Rows with no entity count as one entity's."""
    matches: list[exp.Expr] = []
    for alias, ours in _entities(request, block.source).items():
        theirs = request.column(alias, chosen)
        if request.compilation.dialect == "postgres":  # it cannot hash IS NOT DISTINCT FROM
            matches.append(exp.array(ours).eq(exp.array(theirs)))
        else:
            matches.append(exp.NullSafeEQ(this=ours, expression=theirs))
    matches.append(request.clock(block.source).time().eq(request.column("chosen_time", chosen)))
    return exp.Join(this=request.table(chosen), on=exp.and_(*matches))


def _note_spread(request: LevelRequest) -> None:
    """Says up to which date the entities' rows go."""
    source = request.all_rows()
    clock = request.clock(source)
    ends = [clock.bucket("day", end(this=clock.time())) for end in (exp.Min, exp.Max)]
    conditions = date_conditions(request, source)
    key, things = f"level_per_{request.level.take}", request.things(request.level.per)
    for first, last in request.fetch(source.select(*ends).where(*conditions, copy=False)):
        if first:
            request.note(key, things=things, first=as_day(first), last=as_day(last))
