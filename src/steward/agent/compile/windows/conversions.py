"""Credits each later event to the closest opportunity before it, as MetricFlow does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import Clock, moved
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.joins.links import links_to
from steward.agent.compile.joins.versions import version_date
from steward.agent.compile.windows.firsts import identity
from steward.agent.compile.windows.partials import Partials
from steward.agent.compile.windows.steps import Steps, column_names
from steward.agent.tasks import periods
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import Period, Span
from steward.catalog.model import Metric
from steward.catalog.timing import PLAIN, Length

_MINUTES_IN = {"minute": 1, "hour": 60}
_NUMBER_WITHOUT_SORTING = ("duckdb", "postgres")


class Conversions:
    """Like a `Block`, over the later events that have an opportunity.

    The question's period, filters and groups are about the opportunities.
    """

    def __init__(
        self,
        compilation: Compilation,
        intent: Intent,
        rows: Rows,
        groups: Sequence[Group],
        aggregates: Mapping[str, Metric],
    ) -> None:
        assert rows.timing.conversion
        if intent.dated_by:
            raise NotUnderstood(compilation.wording.say("conversion_own_date"))
        for field in intent.groups:
            if links_to(compilation.definitions, rows.table, field):
                name = compilation.wording.field(field)
                raise NotUnderstood(compilation.wording.say("conversion_overlaps", field=name))
        self._compilation, self._intent, self._rows = compilation, intent, rows
        self._conversion = conversion = rows.timing.conversion
        self._steps = Steps(compilation, column_names(groups, aggregates))
        self._partials = Partials(self._steps)
        self._opportunities = Block(compilation, intent, replace(rows, timing=PLAIN), groups)
        period = _reach(rows.period or Period(), conversion.within)
        self._later = compilation.definitions.metric(Measure(metric=conversion.metric))
        as_of = version_date(compilation, self._later)
        later = Rows(
            conversion.table, conversion.filter, conversion.time, (), (), period, as_of=as_of
        )
        self._events = Block(
            compilation, intent, replace(later, rate_date=self._later.rate_date), []
        )
        self.keys: dict[str, exp.Expr] = {
            alias: self._steps.column(alias, None) for alias in self._opportunities.keys
        }
        compilation.days_read.append((conversion.table, conversion.time, period))
        compilation.matches.append(
            (self._opportunities.source.selection, self._events.source.selection)
        )

    def aggregate(self, metric: Metric) -> exp.Expr:
        return self._partials.from_rows(self._events.aggregate(self._later))

    def select(self, *columns: exp.Expr) -> exp.Select:
        steps = self._steps
        place = steps.alias("place")
        matched = steps.add("matched", self._matched(place))
        query = exp.select(*columns, copy=False).from_(steps.table(matched), copy=False)
        query.where(steps.column(place, None).eq(1), copy=False)
        query.group_by(*(key.copy() for key in self.keys.values()), copy=False)
        return steps.before(query)

    def _matched(self, place: str) -> exp.Select:
        """Returns each event with each of its opportunities, numbered from the closest."""
        steps, conversion = self._steps, self._conversion
        time, number = steps.alias("occurred_at"), steps.alias("event_number")
        pairs = {steps.alias("entity"): pair for pair in conversion.matches}
        ours = {name: identity(self._opportunities.source, sql) for name, (sql, _) in pairs.items()}
        theirs = {name: identity(self._events.source, sql) for name, (_, sql) in pairs.items()}
        our_time, their_time = self._times()
        # The events may have no key, and two of them may be alike in every column.
        numbered, event = (
            _row_number(list(theirs.values()), [_ordered(their_time)]),
            [*pairs, number],
        )
        if self._compilation.dialect in _NUMBER_WITHOUT_SORTING:
            numbered, event = exp.Window(this=exp.RowNumber()), [number]
        # A period follows from the time, and is only worked out for the pairs, which are fewer.
        periods_of = {a: k for a, k in self._opportunities.keys.items() if _is_of(k, our_time)}
        groups = {a: k for a, k in self._opportunities.keys.items() if a not in periods_of}
        kept = {**groups, **ours, time: our_time}
        before = steps.add("opportunities", _ungrouped(self._opportunities, steps.named(kept)))
        kept = {**theirs, time: their_time, number: numbered, **self._partials.values}
        after = steps.add("later_events", _ungrouped(self._events, steps.named(kept)))

        opened, happened = steps.column(time, before), steps.column(time, after)
        on = [steps.column(name, before).eq(steps.column(name, after)) for name in pairs]
        tests: list[exp.Expr] = [opened <= happened]
        if conversion.within:
            tests.append(opened > _less(happened, conversion.within))
        keys = steps.columns(groups, before)
        closest = _row_number(
            list(steps.columns(event, after).values()),
            [_ordered(opened, descending=True), *map(_ordered, keys.values())],
        )
        for alias, key in periods_of.items():
            keys[alias] = key.transform(lambda node: opened.copy() if node == our_time else node)
        values = steps.columns(self._partials.values, after)
        query = steps.select({**keys, **values, place: closest}, before)
        return query.join(steps.table(after), on=exp.and_(*on, *tests), copy=False)

    def _times(self) -> list[exp.Expr]:
        """Returns both sides' times in one kind: days, if either has no time of day."""
        clocks = [
            Clock(self._opportunities.source, self._rows.time or "", self._intent.zone),
            Clock(self._events.source, self._conversion.time, self._intent.zone),
        ]
        kinds = {clock.kind for clock in clocks}
        if len(kinds) == 1:
            return [clock.time() for clock in clocks]
        if "date" in kinds:
            return [clock.bucket("day") for clock in clocks]
        zone = exp.convert(self._compilation.definitions.view.conventions.timezone)
        return [
            exp.AtTimeZone(this=clock.time(), zone=zone.copy())
            if clock.kind == "instant"
            else clock.time()
            for clock in clocks
        ]


def _reach(period: Period, within: Length | None) -> Period:
    """Returns the days on which an event may follow an opportunity of the period."""
    if not (period.end and within):
        return Period(start=period.start)
    if within.unit in _MINUTES_IN:
        days = within.count * _MINUTES_IN[within.unit] // (24 * 60) + 1
        return Period(start=period.start, end=period.end + periods.DAY * days)
    span = Span(**dict(within))
    end = period.end + periods.DAY + periods.step(span.unit, span.count)
    return Period(start=period.start, end=end)


def _less(time: exp.Expr, length: Length) -> exp.Expr:
    if length.unit not in _MINUTES_IN:
        return moved(time.copy(), Span(**dict(length)), exp.Sub)
    count, unit = exp.Literal.string(length.count), exp.var(length.unit.upper())
    return exp.Sub(this=time.copy(), expression=exp.Interval(this=count, unit=unit))


def _is_of(key: exp.Expr, time: exp.Expr) -> bool:
    """Whether the key reads no column but through that time."""
    nodes = key.walk(prune=lambda node: node == time)
    return all(node == time or not isinstance(node, exp.Column) for node in nodes)


def _ungrouped(block: Block, columns: Sequence[exp.Expr]) -> exp.Select:
    query = block.select(*columns)
    query.set("group", None)
    return query


def _ordered(node: exp.Expr, descending: bool = False) -> exp.Ordered:
    return exp.Ordered(this=node.copy(), desc=descending or None, nulls_first=False)


def _row_number(within: Sequence[exp.Expr], order: Sequence[exp.Ordered]) -> exp.Window:
    return exp.Window(
        this=exp.RowNumber(),
        partition_by=[node.copy() for node in within],
        order=exp.Order(expressions=list(order)),
    )
