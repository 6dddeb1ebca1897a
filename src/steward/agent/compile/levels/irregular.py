"""Finds tables whose last date is not simply one whole snapshot.

One may hold several readings a day, and one may have a row only when something changes.
"""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.levels.request import LevelRequest
from steward.agent.compile.levels.snapshots import chosen_days, on_days, takes_some
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.periods import DAY, Period
from steward.catalog.levels import identifying_columns


def entity_columns(request: LevelRequest) -> tuple[str, ...]:
    """Returns SQL for each column that tells apart the things that a snapshot lists."""
    definitions = request.compilation.definitions
    table = definitions.view.whole_table(request.rows.table)
    assert table
    dates = {node.name for node in own_columns(definitions.tree(request.time))}
    nodes = (
        exp.column(name, table.name, quoted=True) for name in identifying_columns(table, dates)
    )
    return tuple(node.sql(request.compilation.dialect) for node in nodes)


def has_several_times(request: LevelRequest, days: Sequence[date]) -> bool:
    """Whether a day that is read has rows of more than one time."""
    source = request.all_rows()
    clock = request.clock(source)
    if clock.kind == "date" or request.row_grain or not days:
        return False
    conditions = on_days(clock, days) if takes_some(request) else clock.within(request.period)
    query = source.select(clock.bucket("day")).where(*conditions).group_by(clock.bucket("day"))
    differ = exp.Min(this=clock.time()) < exp.Max(this=clock.time())
    return bool(request.fetch(query.having(differ).limit(1)))


def entities_if_change_log(request: LevelRequest, day: date) -> tuple[str, ...]:
    """Asks back if the things of that day come and go, as where rows are written only on change.

    Returns the entity's columns if the person then wants each one's latest row.
    """
    compilation, entities = request.compilation, entity_columns(request)
    if compilation.is_suppressed or not entities or not _sees_all(request, entities):
        return ()
    ungrouped = request.ungrouped().with_level(take="last")
    earlier = chosen_days(ungrouped.on(None, day - DAY))
    if not earlier:
        return ()
    listed, stayed = _also_listed(request, entities, day, earlier[-1])
    if 2 * stayed >= listed:
        return ()
    came_back = _also_listed(request, entities, day, None)[1] - stayed
    if 3 * came_back < listed:
        return ()
    wording, things = compilation.wording, request.things(entities)
    options = {
        wording.say("level_latest_of_each", things=things): entities,
        wording.say("level_last_date_only"): (),
    }
    text = wording.say("level_gappy", table=wording.table(request.rows.table), things=things)
    return compilation.choices.pick(f"level:{request.rows.table}", text, options)


def _sees_all(request: LevelRequest, entities: Sequence[str]) -> bool:
    definitions = request.compilation.definitions
    nodes = (node for sql in entities for node in own_columns(definitions.tree(sql)))
    return all(definitions.view.visibility.sees_clear(node.table, node.name) for node in nodes)


def _also_listed(
    request: LevelRequest, entities: Sequence[str], day: date, since: date | None
) -> tuple[int, int]:
    """Counts the things that have a row on the day, and those of them that had one before it."""
    source = request.all_rows()
    clock = request.clock(source)
    [is_of_day] = clock.within(Period(start=day))
    flag = exp.case().when(is_of_day, exp.convert(1)).else_(exp.convert(0))
    keys = [source.fragment(sql) for sql in entities]
    each = source.select(*request.columns({"only_then": exp.Min(this=flag)})).group_by(*keys)
    each = each.where(*clock.within(Period(start=since, end=day))).having(
        exp.Max(this=flag.copy()) > 0
    )
    counts = exp.Count(this=exp.Star()), exp.Sum(this=request.column("only_then"))
    [(listed, new)] = request.fetch(exp.select(*counts).from_(each.subquery("listed")))
    return int(listed), int(listed) - int(new or 0)
