"""Averages a level over the dates of each period."""

from collections.abc import Sequence

from sqlglot import exp

from steward.agent.compile.levels.request import LevelRequest


def average_of_days(
    request: LevelRequest, daily: exp.Select, counts: exp.Select | None, parts: Sequence[str]
) -> exp.Select:
    """Returns the mean of `daily`, which has a row for each group and date.

    `counts` has the number of dates for each value of the groups in `parts`. A group that lacks a
    date has none of an amount then, so that the groups' averages add up to the whole's.
    Without `counts`, every date is in `daily`, as its `snapshot_day`.
    """
    compilation = request.compilation
    figures, dates = compilation.free_name("daily_levels"), compilation.free_name("dates_counted")
    if counts is None:
        by = {alias: request.column(alias) for alias in parts}
        day = exp.Distinct(expressions=[request.column(request.spare("snapshot_day"))])
        counts = exp.select(*request.columns({**by, request.spare("days"): exp.Count(this=day)}))
        counts = counts.from_(request.table(figures)).group_by(*by.values())
    keys = {group.alias: request.column(group.alias, figures) for group in request.groups}
    days = exp.Max(this=request.column(request.spare("days"), dates))
    means: dict[str, exp.Expr] = {}
    for alias, metric in request.aggregates.items():
        value = request.column(alias, figures)
        means[alias] = exp.Avg(this=value)
        if compilation.definitions.is_amount(metric):
            means[alias] = exp.Div(this=exp.Sum(this=value), expression=days.copy(), typed=False)
    matches = [request.column(alias, figures).eq(request.column(alias, dates)) for alias in parts]
    query = exp.select(*request.columns(keys | means)).from_(request.table(figures), copy=False)
    query.join(request.table(dates), on=exp.and_(*matches) if matches else exp.true(), copy=False)
    query.group_by(*keys.values(), copy=False)
    return request.with_steps(query, {figures: daily, dates: counts})
