"""Sums that take a level once for each of its dates.

A probe takes the query's own FROM, WHERE and GROUP BY, and looks for a thing that enters one group
on more than one date. So the latest row of each account passes, whatever their dates are.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.row_dates import own_time
from steward.agent.compile.spelling import identifier
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links, group_keys, is_aggregated, window_of
from steward.agent.review.probes import Probes
from steward.agent.review.repeats import ctes_of, is_local, unaliased, value_columns
from steward.agent.review.statement import Statement, and_parts, output, own
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.levels import identifying_columns
from steward.catalog.model import Table

_WAIVER = "_over_dates"


class _Dated(NamedTuple):
    """What says, in one query, of which date and of which thing each row's level is."""

    date: exp.Expr
    things: list[exp.Expr]


def check_summed_levels(probes: Probes, links: Links) -> Iterator[Finding]:
    for call in own(links.select, exp.Sum, exp.Count):
        if isinstance(call.this, exp.Distinct) or _is_meant(call):
            continue
        # The probe adds columns to subqueries, so it is cut from a copy.
        statement = Statement(links.statement.tree.copy(), links.statement.view)
        twins = dict(zip(map(id, links.statement.tree.walk()), statement.tree.walk(), strict=True))
        twin = twins[id(call)]
        scope = statement.scope_of(twin)
        assert scope
        copy = Links(statement, scope)
        dated = _dated_call(probes.queries, copy, twin)
        is_summed = _mixes_dates(probes, copy, twin, dated) if dated else False
        if is_summed is False:
            continue
        message = (
            f"{call.sql()} {'adds' if is_summed else 'may add'} up a level over several dates, so "
            "it counts each thing once for every date. Keep to the last date of each period, or "
            f"give a query task. If the question asks for that sum, end the alias with {_WAIVER}."
        )
        warning = "" if is_summed else probes.queries.wording.say("warning_summed_level")
        yield Finding("summed_level", message, warning)


def _is_meant(call: exp.Expr) -> bool:
    """Whether it is named as such a sum, or is one side of an average or a ratio."""
    holder = call.find_ancestor(exp.Alias, exp.Select)
    if holder and holder.alias.lower().endswith(_WAIVER):
        return True
    node = call
    while (parent := node.parent) and not isinstance(parent, exp.Select):
        if isinstance(parent, exp.Div):
            other = parent.right if node is parent.left else parent.left
            if other.find(exp.AggFunc, exp.Column):
                return True
        node = parent
    return False


def _dated_call(queries: Queries, links: Links, call: exp.Expr) -> _Dated | None:
    """Returns None unless the call adds up a level, or counts the rows of snapshots."""
    if isinstance(call, exp.Sum):
        return _dated_value(queries, links, call.this)
    if call.find(exp.Column):
        return None
    counted = (alias for alias in links.sources if not links.repeaters({alias}))
    for alias in counted:
        if isinstance(table := links.sources[alias], Table):
            return _dated_rows(queries, links, alias, Measure(rows_of=table.name))
    return None


def _dated_value(queries: Queries, links: Links, value: exp.Expr) -> _Dated | None:
    if value.find(exp.Sub, exp.Neg, exp.Window):  # a level's changes do add up
        return None
    for column in value_columns(links, value):
        alias = links.alias_of(column)
        source, dated = links.sources[alias], None
        if isinstance(source, Table) and (found := source.column(column.name)):
            field = Field(table=source.name, name=found.name)
            dated = _dated_rows(queries, links, alias, Measure(function="sum", of=field))
        elif isinstance(source, Scope):
            dated = _dated_output(queries, links, alias, source, column.name)
        if dated:
            return dated
    return None


def _dated_rows(queries: Queries, links: Links, alias: str, measure: Measure) -> _Dated | None:
    definitions = queries.definitions
    with suppress(UnknownName):
        metric = definitions.metric(measure)
        if not (level := metric.timing.level):
            return None
        table = definitions.table(metric.table or "")
        time = level.time or own_time(Compilation(queries.wording), metric)
        dates = [n.name for n in own_columns(definitions.tree(time)) if n.table == table.name]
        per = (node.name for sql in level.per for node in own_columns(definitions.tree(sql)))
        things = [name for name in per if table.column(name)] or identifying_columns(table, dates)
        if dates and table.column(dates[0]):
            date, *others = (_column(links, alias, name) for name in (dates[0], *things))
            return _Dated(date, others)
    return None


def _dated_output(
    queries: Queries, links: Links, alias: str, source: Scope, name: str
) -> _Dated | None:
    """Follows a column into its subquery, which is made to give the date and the thing as well."""
    select, value = source.expression, output(source, name)
    if value is None or source.outer_columns or select.args.get("distinct"):
        return None
    inner = Links(links.statement, source)
    dated = _dated_value(queries, inner, value)
    if dated and is_aggregated(select):
        dated = _after_grouping(inner, dated)
    if dated is None:
        return None
    columns: list[exp.Expr] = []
    for part in (dated.date, *dated.things):
        added = f"probe_level_{len(select.expressions)}"
        select.append("expressions", exp.alias_(part.copy(), added))
        columns.append(_qualified(links, alias, exp.to_identifier(added)))
    return _Dated(columns[0], columns[1:])


def _after_grouping(links: Links, dated: _Dated) -> _Dated | None:
    """A group by month still has a date, and each of its other keys is a thing."""
    keys = [unaliased(links, key) for key in group_keys(links.select)]
    date = links.statement.origin(dated.date)
    dates = [key for key in keys if date and date in links.statement.origins_behind(key)]
    return _Dated(dates[0], [key for key in keys if key not in dates]) if dates else None


def _mixes_dates(probes: Probes, links: Links, call: exp.Expr, dated: _Dated) -> bool | None:
    """Whether a thing enters one sum on several dates. None if that is not known."""
    select, window = links.select, window_of(call)
    keys = (window.args.get("partition_by") or []) if window else group_keys(select)
    keys = [unaliased(links, key) for key in keys]
    if window and is_aggregated(select):  # as in a running total of each month's sums
        grouped = _after_grouping(links, dated)
        return grouped is not None and grouped.date not in keys
    tests = and_parts(select.args.get("where"))
    if isinstance(call.parent, exp.Filter):
        tests += and_parts(call.parent.expression)
    if not all(is_local(links, part) for part in (call, *keys, *tests, *links.joins)):
        return None
    if isinstance(call, exp.Sum):
        tests.append(exp.paren(call.this).neq(0))
    rows = exp.Select(from_=select.args["from_"].copy(), joins=[j.copy() for j in links.joins])
    rows = rows.select("1").where(*tests).group_by(*(p.copy() for p in (*keys, *dated.things)))
    probe = rows.having(exp.Min(this=dated.date.copy()) < exp.Max(this=dated.date.copy()))
    probe.set("with_", ctes_of(select))
    found = probes.rows(probe.limit(1))
    return None if found is None else bool(found)


def _column(links: Links, alias: str, name: str) -> exp.Expr:
    return _qualified(links, alias, identifier(name, links.statement.view.dialect))


def _qualified(links: Links, alias: str, name: exp.Identifier) -> exp.Expr:
    """Returns a column of that source, which stands in the query without being part of it."""
    nodes = [links.select.args["from_"].this, *(join.this for join in links.joins)]
    node = next((node for node in nodes if node.alias_or_name.lower() == alias), None)
    owner = None if not (node and alias) else node.args["alias"].this if node.alias else node.this
    column = exp.Column(this=name, table=owner and owner.copy())
    column.parent = links.select
    return column
