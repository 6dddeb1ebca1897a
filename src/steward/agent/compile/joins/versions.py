"""As-of joins: each row meets the one version of its parent that held at the row's date."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.calendar.stored import as_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.row_dates import own_time
from steward.agent.compile.spelling import column, grouped, identifier, table_node
from steward.agent.tasks.asking import Declined
from steward.catalog.model import ColumnRef, Join, Kind, Metric

# Constants for open ends keep OR out of the join, which an engine can then hash.
_EARLIEST, _LATEST = date(1000, 1, 1), date(9999, 12, 31)


class Moment(NamedTuple):
    """When each row looks for its version."""

    time: exp.Expr
    kind: Kind
    is_end: bool = False  # the version that held just before it

    @classmethod
    def end_of(cls, day: date) -> "Moment":
        return cls(_day(day + timedelta(days=1)), "date", is_end=True)


def version_date(compilation: Compilation, metric: Metric) -> str | None:
    """Returns the date of the metric's rows, if they can reach an as-of join."""
    view = compilation.definitions.view
    tables = view.reachable(metric.table or "")
    has_versions = any(join.valid for table in tables for join in view.all_joins(table))
    return own_time(compilation, metric) if has_versions else None


class Versions:
    """The table on the `one` side of an as-of join, under an alias."""

    def __init__(self, compilation: Compilation, join: Join, alias: str) -> None:
        assert join.valid
        self._compilation, self._join, self._alias = compilation, join, alias
        self._table = compilation.definitions.table(join.one)
        self._start, *self._ends = join.valid
        wording, access = compilation.wording, compilation.wording.access.table(join.one)
        if access and access.min_group_size:  # the guard lets no subquery read its single rows
            text = wording.say("bridge_totals_only", table=wording.table(join.one))
            raise Declined("metrics_only", text)
        self._until = f"{self._ends[0]}_or_next" if self._ends else f"next_{self._start}"

    def node(self, columns: Iterable[str]) -> exp.Expr:
        """Returns these columns of the versions, each of which ends when the next one starts.

        So versions that overlap by mistake repeat no row.
        """
        dialect, name = self._compilation.dialect, self._table.path[-1]
        start, *ends = self._bounds(name)
        order = [exp.Ordered(this=bound.copy(), nulls_first=False) for bound in (start, *ends)]
        following = exp.Window(
            this=exp.Lead(this=start),
            partition_by=[column(key, name, dialect) for key in self._join.one_columns],
            order=exp.Order(expressions=order),
        )
        until: exp.Expr = exp.Coalesce(this=following, expressions=[_day(_LATEST)])
        if ends:
            until = exp.Anonymous(this="LEAST", expressions=[*ends, until])
        kept = dict.fromkeys((*self._join.one_columns, *columns, self._start))
        query = exp.select(*(column(each, name, dialect) for each in kept))
        query.select(until.as_(identifier(self._until, dialect)), copy=False)
        query.from_(table_node(self._table, name, dialect), copy=False)
        return query.subquery(identifier(self._alias, dialect), copy=False)

    def hold_at(self, moment: Moment) -> list[exp.Expr]:
        """Returns the conditions under which a version is the row's."""
        start = self._bounds(self._alias)[0]
        end: exp.Expr = column(self._until, self._alias, self._compilation.dialect)
        time = moment.time.copy()
        if moment.kind == "instant" and self._kind(self._start) != "instant":
            time = self._local(time)
        elif moment.kind != "instant" and self._kind(self._start) == "instant":
            start, end = self._local(start), self._local(end)
        after, before = (exp.GT, exp.LTE) if moment.is_end else (exp.GTE, exp.LT)
        time = grouped(time)
        return [after(this=time, expression=start), before(this=time.copy(), expression=end)]

    def _bounds(self, owner: str) -> list[exp.Expr]:
        def bound(name: str, open_end: date) -> exp.Expr:
            node: exp.Expr = column(name, owner, self._compilation.dialect)
            found = self._compilation.definitions.column_at(ColumnRef(self._table.name, name))
            node, _ = as_time(self._compilation.wording, self._table.name, node, found.kind, found)
            return exp.Coalesce(this=node, expressions=[_day(open_end)])

        return [bound(self._start, _EARLIEST), *(bound(end, _LATEST) for end in self._ends)]

    def _kind(self, name: str) -> Kind:
        return self._compilation.definitions.column_at(ColumnRef(self._table.name, name)).kind

    def _local(self, instant: exp.Expr) -> exp.Expr:
        zone = exp.Literal.string(self._compilation.definitions.view.conventions.timezone)
        return exp.paren(exp.AtTimeZone(this=grouped(instant), zone=zone))


def _day(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")
