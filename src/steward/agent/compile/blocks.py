"""A block aggregates one table's rows. Metrics that differ in table, rows or date get their own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.joins.bridges import BridgedSource
from steward.agent.compile.joins.versions import version_date
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import named
from steward.agent.scope.calendar_fields import fields_of
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.scope.populations import is_dated
from steward.agent.tasks import periods
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Intent, Measure
from steward.agent.tasks.periods import Period, Unit
from steward.catalog.metric_calls import metric_calls
from steward.catalog.model import Metric
from steward.catalog.timing import PLAIN, Timing


class Group(NamedTuple):
    alias: str
    field: Field | None  # None for the time grain
    shown: bool = True


@dataclass(frozen=True)
class Rows:
    """The rows that a block aggregates."""

    table: str
    filter: str | None
    time: str | None
    filters: tuple[Filter, ...]
    waived: tuple[Field, ...]
    period: Period | None
    timing: Timing = PLAIN
    among: tuple[str, ...] = ()
    as_of: str | None = None  # the date at which each takes its version of another table
    tests: Callable[[Source], list[exp.Expr]] | None = None  # gives further conditions
    rate_date: str | None = None  # for rates of exchange, if not the table's own

    @property
    def has_sets(self) -> bool:
        """Whether they are limited to entities that are chosen anew for each period."""
        return bool(self.among) or any(map(follows_period, self.filters))

    @property
    def is_plain(self) -> bool:
        """Whether one scan with a condition finds them, as a `Block` does."""
        return self.timing.is_plain and not self.has_sets


def rows_of(
    compilation: Compilation,
    intent: Intent,
    measure: Measure,
    metric: Metric,
    filters: Sequence[Filter],
) -> Rows:
    conditions = (
        condition if _may_vary(compilation, intent, condition) else taken_in(condition, None)
        for condition in (*filters, *measure.filters)
    )
    has_part = any(map(compilation.definitions.is_calendar, fields_of(intent)))
    is_timed = intent.period or intent.grain or has_part or not metric.timing.is_plain
    return Rows(
        table=metric.table or "",
        filter=metric.filter,
        time=time_of(compilation, metric, intent.dated_by) if is_timed else None,
        filters=tuple(conditions),
        waived=measure.waived,
        period=_whole(compilation, intent.period, metric.grain),
        timing=metric.timing,
        among=metric.among,
        as_of=version_date(compilation, metric),
        rate_date=metric.rate_date,
    )


def follows_period(condition: Filter) -> bool:
    """Whether it is a set that has no period of its own."""
    return condition.among is not None and condition.among.period is None


def taken_in(condition: Filter, period: Period | None) -> Filter:
    """Returns the filter with this period for its set, unless that has its own."""
    if not (condition.among and follows_period(condition)):
        return condition
    among = condition.among.model_copy(update={"period": period or Period()})
    return condition.model_copy(update={"among": among})


def _may_vary(compilation: Compilation, intent: Intent, condition: Filter) -> bool:
    among = condition.among
    if not (among and (intent.period or intent.grain)):
        return False
    return is_dated(compilation.definitions, among.measure, condition.field)


def settled(compilation: Compilation, intent: Intent, condition: Filter) -> Filter:
    """Returns the filter for an intent that has a single period, or none."""
    return taken_in(condition, intent.period if _may_vary(compilation, intent, condition) else None)


def _whole(compilation: Compilation, period: Period | None, grain: Unit | None) -> Period | None:
    """A row that stands for a month cannot be cut, so an unfinished last one counts whole."""
    if not (grain and period and period.end):
        return period
    start = periods.start_of(period.end, grain, compilation.definitions.view.conventions.week_start)
    end = periods.starting(start, grain).end
    if end != period.end:
        compilation.note("whole_last_period", unit=compilation.wording.say(grain))
    return period.model_copy(update={"end": end})


def conjuncts(tree: exp.Expr) -> Iterator[exp.Expr]:
    tree = tree.unnest()
    if isinstance(tree, exp.And):
        yield from conjuncts(tree.left)
        yield from conjuncts(tree.right)
    else:
        yield tree.copy()


def tests_only(definitions: Definitions, condition: exp.Expr, field: Field) -> bool:
    columns = {(node.table, node.name) for node in own_columns(condition)}
    # An owner's status says nothing of a creator's.
    nodes = own_columns(condition) + own_columns(definitions.tree(definitions.dimension(field).sql))
    is_plain = not (condition.find(exp.Query) or any(node.db for node in nodes))
    is_plain = is_plain and not metric_calls(condition)
    return is_plain and columns == {definitions.dimension(field).column}


class Block:
    """One scan of a table's rows, grouped."""

    def __init__(
        self, compilation: Compilation, intent: Intent, rows: Rows, groups: Sequence[Group]
    ) -> None:
        if not rows.is_plain:  # a caller that knows only flows must not add up a level
            raise NotUnderstood(compilation.wording.say("only_plain_metrics"))
        self.source = BridgedSource(compilation, rows.table, rows.as_of, intent.groups)
        self.source.cells.exchange.rate_date = rows.rate_date
        self.groups = list(groups)
        self._conditions = [
            self.source.bound(condition)
            for condition in (
                conjuncts(compilation.definitions.tree(rows.filter)) if rows.filter else ()
            )
            if not any(
                tests_only(compilation.definitions, condition, field) for field in rows.waived
            )
        ]
        via = intent.dated_by.via if intent.dated_by else ""
        clock = Clock(self.source, rows.time, intent.zone, via) if rows.time else None
        if clock and rows.period:
            self._conditions += clock.within(rows.period)
        self._conditions += map(self.source.condition, rows.filters)
        self._conditions += rows.tests(self.source) if rows.tests else ()
        self.source.selection.conditions = [each.copy() for each in self._conditions]
        self.keys: dict[str, exp.Expr] = {}
        for group in groups:
            if group.field:
                self.keys[group.alias] = self.source.field(group.field, "label")
            elif clock and intent.grain:
                self.keys[group.alias] = clock.bucket(intent.grain, fiscal=intent.fiscal)

    def aggregate(self, metric: Metric) -> exp.Expr:
        """Returns the metric's expression over these rows."""
        return self.source.fragment(metric.sql)

    def query(self, aggregates: Mapping[str, Metric]) -> exp.Select:
        """Returns one row for each group: its keys, then the aggregates under their aliases."""
        columns = {alias: key.copy() for alias, key in self.keys.items()}
        columns |= {alias: self.aggregate(metric) for alias, metric in aggregates.items()}
        dialect = self.source.compilation.dialect
        return self.select(*(named(node, alias, dialect) for alias, node in columns.items()))

    def select(self, *columns: exp.Expr) -> exp.Select:
        query = self.source.select(*columns).where(*self._conditions, copy=False)
        return query.group_by(*(key.copy() for key in self.keys.values()), copy=False)
