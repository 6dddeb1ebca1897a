"""Reads a level from a table that holds everything anew on each of its dates.

The dates are looked up first, so the statement filters on constants and shows them.
"""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Block, conjuncts
from steward.agent.compile.clock import Clock
from steward.agent.compile.levels.averages import average_of_days
from steward.agent.compile.levels.request import LevelRequest, as_day, day_node
from steward.agent.compile.source import Source
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.intent import Field
from steward.agent.tasks.periods import Period


def snapshot_days(request: LevelRequest) -> tuple[LevelRequest, list[date]]:
    """Returns the dates to read, and the request widened to them if they lie before its period."""
    days = chosen_days(request)
    if not days and is_a_moment(request):
        request = request.on(None, request.end)
        days = chosen_days(request)
    return request, days


def snapshot_query(request: LevelRequest, days: Sequence[date]) -> exp.Select:
    """Returns the aggregates over the rows of each period's last or first date, or their mean."""
    block = request.block()
    clock = request.clock(block.source)
    conditions = on_days(clock, days) if takes_some(request) else clock.within(request.period)
    return dated_query(request, block, clock, conditions)


def dated_query(
    request: LevelRequest,
    block: Block,
    clock: Clock,
    conditions: Sequence[exp.Expr],
    join: exp.Join | None = None,
) -> exp.Select:
    """Returns the figures of the block's rows that meet the conditions, each in its own period."""
    is_average = request.level.take == "average"
    if request.series:
        block.keys = {request.series.alias: request.bucket(clock), **block.keys}
    if is_average:
        block.keys[request.spare("snapshot_day")] = clock.bucket("day")
    query = block.query(request.aggregates).where(*conditions, copy=False)
    if join:
        query.append("joins", join)
    if not is_average:
        return query
    parts = date_parts(request, request.all_rows())
    has_every_date = not (block.source.selection.conditions or block.source.selection.narrowing)
    counts = None if has_every_date and not request.rows.among else _day_counts(request)
    return average_of_days(request, query, counts, list(parts))


def is_a_moment(request: LevelRequest) -> bool:
    """Whether it asks how things stand on one day, or now, which an earlier snapshot can tell."""
    if request.series or request.level.take != "last" or request.start is None:
        return False
    return request.start == request.end or request.start <= request.today <= request.end


def chosen_days(request: LevelRequest) -> list[date]:
    """Looks up each period's last or first date. Where every date counts, only the two ends."""
    source = request.all_rows()
    clock = request.clock(source)
    takes_all = not takes_some(request)
    ends: list[type[exp.AggFunc]] = [exp.Min] if request.level.take == "first" else [exp.Max]
    ends = [exp.Min, exp.Max] if takes_all else ends
    columns = [clock.bucket("day", end(this=clock.time())) for end in ends]
    parts = [] if takes_all else list(date_parts(request, source).values())
    conditions = date_conditions(request, source)
    query = source.select(*columns).where(*conditions).group_by(*parts)
    if (
        request.series
        and len(parts) == 1
        and clock.kind == "date"
        and not request.compilation.is_suppressed
    ):
        # It is several times faster to find each date's period than each row's.
        days = source.select(*request.columns({"day": clock.time()})).where(*conditions)
        day = request.column("day")
        period = clock.bucket(request.intent.grain or "day", day, request.intent.fiscal)
        query = exp.select(ends[0](this=day.copy())).group_by(period)
        query.from_(days.group_by(clock.time()).subquery("days"), copy=False)
    return sorted({as_day(cell) for row in request.fetch(query) for cell in row if cell})


def date_parts(request: LevelRequest, source: Source) -> dict[str, exp.Expr]:
    """Returns the groups that divide the dates, by alias: each has its own last date."""
    parts = {request.series.alias: request.bucket(request.clock(source))} if request.series else {}
    for group in request.other_groups:
        if group.field and is_about_date(request, group.field):
            parts[group.alias] = source.field(group.field)
    return parts


def date_conditions(request: LevelRequest, source: Source) -> list[exp.Expr]:
    """Returns the period, and the filters that choose among the dates instead of the rows."""
    own = request.rows.filter
    trees = conjuncts(request.compilation.definitions.tree(own)) if own else ()
    return [
        *request.clock(source).within(request.period),
        *(source.bound(tree) for tree in trees if _reads_only_date(request, tree)),
        *(source.condition(f) for f in request.rows.filters if is_about_date(request, f.field)),
    ]


def is_about_date(request: LevelRequest, field: Field) -> bool:
    definitions = request.compilation.definitions
    dimension = definitions.dimension(definitions.seen_from(request.rows.table, field))
    return _reads_only_date(request, definitions.tree(dimension.sql))


def _reads_only_date(request: LevelRequest, tree: exp.Expr) -> bool:
    """Whether it depends on the level's date alone, or on a calendar table joined by that date."""
    definitions = request.compilation.definitions
    dated_by = {(node.table, node.name) for node in own_columns(definitions.tree(request.time))}
    calendars = {
        join.one
        for table, _ in dated_by
        for join in definitions.table(table).joins
        if all((table, name) in dated_by for name in join.many_columns)
    }
    columns = own_columns(tree)
    return bool(columns) and all(
        (node.table, node.name) in dated_by or node.table in calendars for node in columns
    )


def takes_some(request: LevelRequest) -> bool:
    """Whether it reads one date of each period, as an average and a daily series do not."""
    is_daily = bool(request.series) and request.intent.grain == "day"
    return not (is_daily or request.level.take == "average")


def on_days(clock: Clock, days: Sequence[date]) -> list[exp.Expr]:
    if not days:
        return [exp.false()]
    listed = exp.In(this=clock.bucket("day"), expressions=[day_node(day) for day in days])
    if clock.kind == "date":
        return [listed if days[1:] else clock.time().eq(day_node(days[0]))]
    bounds = clock.within(Period(start=days[0], end=days[-1]))
    return [*bounds, listed] if days[1:] else bounds


def _day_counts(request: LevelRequest) -> exp.Select:
    """Returns how many dates each period has, whatever the filters."""
    source = request.all_rows()
    parts = date_parts(request, source)
    days = exp.Count(this=exp.Distinct(expressions=[request.clock(source).bucket("day")]))
    conditions = date_conditions(request, source)
    query = source.select(*request.columns({**parts, request.spare("days"): days}))
    return query.where(*conditions, copy=False).group_by(*parts.values(), copy=False)
