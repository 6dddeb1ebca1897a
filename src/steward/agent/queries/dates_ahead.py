"""Tells dates that lie ahead, such as a deal's expected close, from those of what has happened."""

from typing import TYPE_CHECKING

from sqlglot import exp

from steward.agent.compile.clock import DATED, Clock, own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.language import word_list
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.periods import DAY, Period
from steward.catalog.levels import names_a_plan
from steward.catalog.model import Column, ColumnRef, Metric
from steward.catalog.words import name_words
from steward.policy.request import Refused

if TYPE_CHECKING:
    from steward.agent.queries.queries import Queries

# Of the coming year, with rows. Fewer may be typing errors, unless the column's name bears it out.
LEAST_DAYS_AHEAD = 3
_PLAN = frozenset({"plan", "plans", "planned"})  # a plan that is sold has no rows ahead
_PERIODS = frozenset({"week", "month", "quarter", "year", "period"})


def lies_ahead(queries: "Queries", measure: Measure, dated_by: Field | None) -> bool:
    """Whether the measure's rows are dated by something that may be still to come."""
    definitions = queries.definitions
    compilation = Compilation(queries.wording)
    for part in definitions.aggregates(measure):
        time = definitions.dimension(dated_by).sql if dated_by else own_time(compilation, part)
        # What is open now may be due later, though it has no level on a later day.
        level = part.timing.level
        is_redated = dated_by and level and (level.active or time != part.time)
        if not time or not (is_redated or part.timing.is_plain):
            return False
        if part.grain and not (is_redated or _is_plan(queries, part)):
            return False
        if dated_by and not definitions.reaches(part.table or "", dated_by):
            return False
        if not _is_ahead(queries, part, time):
            return False
    return True


def _is_ahead(queries: "Queries", part: Metric, time: str) -> bool:
    definitions, scope = queries.definitions, queries.scope
    references = [ColumnRef(c.table, c.name) for c in own_columns(definitions.tree(time))]
    if not references or not all(queries.view.column(*each) for each in references):
        return False
    columns = [definitions.column_at(each) for each in references]
    if said := [column.ahead for column in columns if column.ahead is not None]:
        return any(said)
    table = references[0].table
    if not all(queries.access.sees_clear(*each) for each in references):
        return False
    words = [word for column in columns for word in name_words(column.name)]
    if word_list("ahead").intersection(words):
        return _days_ahead(queries, table, time) > 0
    if any(word.endswith("ed") for word in words):
        return False
    is_of_periods = part.grain or _PERIODS.intersection(words) or names_a_plan(" ".join(words))
    if _is_target(queries, part) or (is_of_periods and _is_plan(queries, part)):
        return _days_ahead(queries, table, time) > 0
    # Asked as of an earlier day, every date has later rows. Then they are evidence only if
    # another date of the table, such as the day of booking, has none.
    others = [c for c in definitions.table(table).columns if _is_other_date(c, columns)]
    clear = [c for c in others if queries.access.sees_clear(table, c.name)]
    is_now = scope.today() >= scope.clock_day()
    if not (is_now or clear) or _days_ahead(queries, table, time) < LEAST_DAYS_AHEAD:
        return False
    fragments = (exp.column(c.name, table, quoted=True).sql(queries.view.dialect) for c in clear)
    return is_now or any(_days_ahead(queries, table, each) == 0 for each in fragments)


def _is_plan(queries: "Queries", part: Metric) -> bool:
    """Whether it is a target, a budget or the like, which is set before its time."""
    names = (part.name, queries.definitions.table(part.table or "").path[-1])
    is_named = any(names_a_plan(name) or _PLAN.intersection(name_words(name)) for name in names)
    return is_named or _is_target(queries, part)


def _is_target(queries: "Queries", part: Metric) -> bool:
    return any(metric.target == part.name for metric in queries.view.metrics())


def _is_other_date(column: Column, own: list[Column]) -> bool:
    return column.kind in DATED and not column.pii and column not in own


def _days_ahead(queries: "Queries", table: str, time: str) -> int:
    """Looks up on how many days of the coming year the asker sees rows."""
    if (table, time) not in queries.days_ahead:
        compilation, today = Compilation(queries.wording), queries.scope.today()
        source = Source(compilation, table)
        clock = Clock(source, time, None)
        days = exp.Count(this=exp.Distinct(expressions=[clock.bucket("day")]))
        year = Period(start=today + DAY, end=today + 366 * DAY)
        sql = source.select(days).where(*clock.within(year)).sql(compilation.dialect)
        try:
            rows = queries.run(sql).rows
        except Refused:
            rows = ()
        queries.days_ahead[table, time] = (rows[0][0] or 0) if rows else 0
    return queries.days_ahead[table, time]
