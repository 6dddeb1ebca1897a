"""Reads a level from rows that each hold from one day until another.

A row counts on its first day and not on the day that it ends. The level is read at the end of a
day: a period's last, its first, or for an average every one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Block
from steward.agent.compile.clock import moved
from steward.agent.compile.joins.versions import Moment
from steward.agent.compile.levels.averages import average_of_days
from steward.agent.compile.levels.keyed import KeyedRows
from steward.agent.compile.levels.notes import note_dates
from steward.agent.compile.levels.request import LevelRequest, as_day, day_node
from steward.agent.compile.spelling import grouped
from steward.agent.compile.spine import period_starts
from steward.agent.tasks.periods import DAY, Period, Span


@dataclass
class Spans:
    """A block of rows, and the days between which each holds."""

    block: Block
    since: exp.Expr
    until: exp.Expr  # NULL while the row still holds
    conditions: list[exp.Expr]  # they keep the rows that hold on any of the days asked for
    joins: list[exp.Join] = field(default_factory=list)
    steps: dict[str, exp.Query] = field(default_factory=dict)
    keyed: KeyedRows | None = None  # they stand in for the block's table

    def query(self, request: LevelRequest, **extra: exp.Expr) -> exp.Select:
        """Returns the block's keys and aggregates, and any further columns."""
        query = self.block.query(request.aggregates).select(*request.columns(extra), copy=False)
        for join in self.joins:
            query.append("joins", join.copy())
        query = query.where(*self.conditions)
        return request.with_steps(self.keyed.read_by(query) if self.keyed else query, self.steps)


def active_query(request: LevelRequest) -> exp.Select:
    """Returns the aggregates over the rows that are active on each period's day."""
    return spans_query(request, _active_spans)


def _active_spans(request: LevelRequest, first: date, last: date) -> Spans:
    assert request.level.active
    block = held_block(request, last)
    opened, closed = (request.clock(block.source, time) for time in request.level.active)
    still_open = exp.or_(closed.time().is_(exp.null()), *closed.within(Period(start=first + DAY)))
    conditions = [*opened.within(Period(end=last)), still_open]
    return Spans(block, opened.bucket("day"), closed.bucket("day"), conditions)


def held_block(request: LevelRequest, day: date) -> Block:
    """Returns rows that take their version of another table on the day read, and not their own."""
    block = request.block(as_of=day_node(day).sql(request.compilation.dialect))
    block.source.moment = Moment.end_of(day)
    return block


def spans_query(
    request: LevelRequest, spans_between: Callable[[LevelRequest, date, date], Spans]
) -> exp.Select:
    take, end = request.level.take, request.end
    is_one_day = not request.series and take != "average"
    start = request.start or (end if is_one_day and take == "last" else _first_day(request))
    if start is None or start > end:
        return _nothing(request)
    if is_one_day:
        day = start if take == "first" else end
        note_dates(request, [day])
        spans = spans_between(request, day, day)
        return _with_versions_noted(request, spans, spans.query(request))
    last = max(start, request.start_of_period(end)) if take == "first" else end
    note_dates(request, [start, last])
    days = request.compilation.free_name("days_read")
    spans = spans_between(request, start, end)
    # Changes of fewer rows than the policy's smallest group would be left out of a running total.
    by_changes = request.adds_up and not request.compilation.is_suppressed
    by_changes = by_changes and not _has_versions(request, spans)
    query = (_summed_changes if by_changes else _joined)(request, spans, days)
    query = _with_versions_noted(request, spans, query)
    request.with_steps(query, {days: _days_read(request, start)})
    if take != "average":
        return query
    parts = {g.alias: request.column("period") for g in filter(None, [request.series])}
    counts = exp.select(*request.columns({**parts, request.spare("days"): _count()}))
    counts.from_(request.table(days), copy=False).group_by(*parts.values(), copy=False)
    return average_of_days(request, query, counts, list(parts))


def _has_versions(request: LevelRequest, spans: Spans) -> bool:
    """Whether an as-of join can move a row to another group while it holds."""
    for metric in request.aggregates.values():
        spans.block.aggregate(metric)  # it may need a join of its own
    return any(join.valid for join in spans.block.source.selection.joins)


def _with_versions_noted(request: LevelRequest, spans: Spans, query: exp.Select) -> exp.Select:
    for table in sorted({join.one for join in spans.block.source.selection.joins if join.valid}):
        request.note("level_versions", table=request.compilation.wording.table(table))
    return query


def _first_day(request: LevelRequest) -> date | None:
    source = request.all_rows()
    clock = request.clock(source)
    found = request.fetch(source.select(clock.bucket("day", exp.Min(this=clock.time()))))
    return as_day(found[0][0]) if found and found[0][0] else None


def _nothing(request: LevelRequest) -> exp.Select:
    block = request.block()
    if request.series:
        block.keys[request.series.alias] = request.bucket(request.clock(block.source))
    # A count over no rows would be zero, where the level is not known.
    return block.query(request.aggregates).where(exp.false()).having(_count() > 0)


def _days_read(request: LevelRequest, start: date) -> exp.Select:
    """Returns a row for each day on which the level is read: `read_on`, and its `period`."""
    compilation, end, take = request.compilation, request.end, request.level.take
    steps: dict[str, exp.Query] = {}
    if request.series:
        name = compilation.free_name("periods")
        first = request.start_of_period(start)
        steps[name] = period_starts(compilation, first, end, request.intent.grain or "day")
        opening, following = (_of_spine(request, c, name) for c in ("period_start", "next_start"))
    if take == "average":
        days = compilation.free_name("days")
        steps[days] = period_starts(compilation, start, end, "day")
        day: exp.Expr = _of_spine(request, "period_start", days)
        query = exp.select(*request.columns({"read_on": day})).from_(request.table(days))
        if request.series:
            inside = exp.and_(day >= opening, day < following)
            query = query.select(*request.columns({"period": opening}))
            query.join(request.table(name), on=inside, copy=False)
        return request.with_steps(query, steps)
    day = exp.case().when(opening > day_node(start), opening).else_(day_node(start))
    if take == "last":
        day_before = exp.cast(moved(following, Span(unit="day"), exp.Sub), "date")
        day = exp.case().when(following > day_node(end), day_node(end)).else_(day_before)
    query = exp.select(*request.columns({"period": opening, "read_on": day})).from_(
        request.table(name)
    )
    return request.with_steps(query, steps)


def _of_spine(request: LevelRequest, name: str, table: str) -> exp.Expr:
    """Its columns are named without quotes, and so in the engine's own letter case."""
    return exp.column(name, request.table(table).this)


def _day_keys(request: LevelRequest, days: str) -> dict[str, exp.Expr]:
    keys: dict[str, exp.Expr] = {}
    if request.series:
        keys[request.series.alias] = request.column("period", days)
    if request.level.take == "average":
        keys[request.spare("read_on")] = request.column("read_on", days)
    return keys


def _joined(request: LevelRequest, spans: Spans, days: str) -> exp.Select:
    """Sets each row beside every day on which it holds, as a distinct count or a median needs."""
    day = request.column("read_on", days)
    holds = exp.and_(spans.since <= day, exp.or_(spans.until.is_(exp.null()), spans.until > day))
    spans.conditions.append(holds)
    spans.block.keys = _day_keys(request, days) | spans.block.keys
    following = moved(day.copy(), Span(unit="day"), exp.Add)
    spans.block.source.moment = Moment(following, "date", is_end=True)
    query = spans.query(request)
    # It comes first, since an as-of join reads the day.
    each_day = exp.Join(this=request.table(days), kind="CROSS")
    query.set("joins", [each_day, *query.args.get("joins", ())])
    return query


def _summed_changes(request: LevelRequest, spans: Spans, days: str) -> exp.Select:
    """Adds up what began and takes off what ended by each day, so that no row is repeated."""
    changes = request.compilation.free_name("changes")
    changed_on, held = request.spare("changed_on"), request.spare("held")
    groups = {alias: request.column(alias, changes) for alias in spans.block.keys}
    steps, spans.steps = spans.steps, {}
    spans.conditions.append(exp.or_(spans.until.is_(exp.null()), spans.until > spans.since))

    def scan(**days: exp.Expr) -> exp.Select:
        spans.block.keys = {alias: spans.block.keys[alias] for alias in groups} | days
        return spans.query(request, **{held: _count()})

    if spans.joins or spans.keyed:  # the rows are worth choosing only once
        name = request.compilation.free_name("spans")
        since, until = request.spare("since"), request.spare("until")
        steps[name] = scan(**{since: spans.since, until: spans.until})
        kept = {alias: request.column(alias) for alias in (*groups, *request.aggregates, held)}
        began, ended = (
            exp.select(*request.columns(kept | {changed_on: request.column(day)})).from_(
                request.table(name)
            )
            for day in (since, until)
        )
    else:
        began, ended = scan(**{changed_on: spans.since}), scan(**{changed_on: spans.until})
        ended.where(spans.until <= day_node(request.end), copy=False)
    for part in list(ended.selects):
        if (alias := part.alias_or_name) in (*request.aggregates, held):
            part.replace(*request.columns({alias: exp.Neg(this=grouped(part.unalias().copy()))}))
    steps[changes] = exp.union(began, ended, distinct=False)

    keys = _day_keys(request, days) | groups
    sums = {alias: exp.Sum(this=request.column(alias, changes)) for alias in request.aggregates}
    has_happened = request.column(changed_on, changes) <= request.column("read_on", days)
    query = exp.select(*request.columns(keys | sums)).from_(request.table(days))
    query = query.join(request.table(changes), on=has_happened).group_by(*keys.values())
    query.having(exp.Sum(this=request.column(held, changes)) > 0, copy=False)
    return request.with_steps(query, steps)


def _count() -> exp.Expr:
    return exp.Count(this=exp.Star())
