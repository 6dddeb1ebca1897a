"""Keeps only each entity's first row ever, as for new customers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.compile.windows.steps import Steps
from steward.agent.tasks.intent import Field, Intent
from steward.catalog.model import Metric
from steward.catalog.timing import PLAIN


class FirstRows(Block):
    """A block over first rows. The question's filters and period then choose among those.

    Of an entity's rows at its first moment, the one with the lowest key is its first. In a table
    with no key nothing tells them apart, and they all count.
    """

    def __init__(
        self,
        compilation: Compilation,
        intent: Intent,
        rows: Rows,
        groups: Sequence[Group],
        metrics: Sequence[Metric],
    ) -> None:
        super().__init__(compilation, intent, replace(rows, timing=PLAIN), groups)
        self._compilation, self._intent, self._rows = compilation, intent, rows
        self._time = time_of(compilation, metrics[0], None)
        self._steps = Steps(compilation)
        self._entity = {self._steps.alias("entity"): sql for sql in rows.timing.first_per}
        key = self.source.table.key
        fields = (Field(table=rows.table, name=name) for name in key)
        self._key = {
            self._steps.alias("row_key"): compilation.definitions.dimension(field).sql
            for field in fields
            if all(compilation.definitions.view.column(rows.table, name) for name in key)
        }
        is_narrowed = rows.filters or rows.filter != rows.timing.first_among or rows.among
        is_split = is_narrowed or intent.dated_by or any(group.field for group in groups)
        self._only_counts = not is_split and all(map(self._counts_entities, metrics))
        if self._only_counts:
            self._key = {}  # it does not matter which of two tied rows is taken
        self._moments = self._steps.add("first_times", self._first_moments())
        self._chosen = self._steps.add("first_rows", self._first_rows()) if self._key else None

    def select(self, *columns: exp.Expr) -> exp.Select:
        if self._chosen is None:
            step, on = self._moments, self._is_at_first_moment(self.source)
        else:
            step = self._chosen
            place = self._steps.column("place", step).eq(1)
            on = exp.and_(*self._equal(self.source, self._key, step), place)
        query = super().select(*columns).join(self._steps.table(step), on=on, copy=False)
        return self._steps.before(query)

    def counted(self, aggregates: Mapping[str, Metric]) -> exp.Select | None:
        """Returns the figures from the first moments alone, or None if they need the rows."""
        rows, steps = self._rows, self._steps
        if not self._only_counts or rows.tests or rows.time not in (None, self._time):
            return None
        clock = Clock(self.source, self._time, self._intent.zone)
        entities = exp.Distinct(expressions=list(self._bound(self.source, self._entity).values()))
        merges_spellings = any(self.aggregate(m).this != entities for m in aggregates.values())
        if merges_spellings or self._bounds(clock) is None:
            return None
        time, first = clock.time(), steps.column("first_at", self._moments)
        keys = {
            alias: key.transform(lambda node: first.copy() if node == time else node)
            for alias, key in self.keys.items()
        }
        counts = dict.fromkeys(aggregates, exp.Count(this=exp.Star()))
        needed = steps.columns([*self._entity, "first_at"], self._moments).values()
        query = steps.grouped(keys, counts, self._moments)
        return steps.before(query.where(*(exp.not_(each.is_(exp.null())) for each in needed)))

    def _bounds(self, clock: Clock) -> list[exp.Expr] | None:
        """Returns the period's conditions. None if they test a stored form, and not the time."""
        bounds = clock.within(self._rows.period) if self._rows.period else []
        return bounds if all(bound.this == clock.time() for bound in bounds) else None

    def _counts_entities(self, metric: Metric) -> bool:
        definitions = self._compilation.definitions
        entities = [definitions.tree(sql) for sql in self._entity.values()]
        call = definitions.tree(metric.sql)
        return isinstance(call, exp.Count) and call.this == exp.Distinct(expressions=entities)

    def _candidates(self) -> Block:
        """Returns the rows of all time, with no filter but the one written beside `first_per`."""
        rows = self._rows
        ever = Rows(
            rows.table, rows.timing.first_among, None, (), rows.waived, None, as_of=rows.as_of
        )
        return Block(self._compilation, self._intent, ever, [])

    def _first_moments(self) -> exp.Select:
        block = self._candidates()
        block.keys = self._bound(block.source, self._entity)
        clock = Clock(block.source, self._time, self._intent.zone)
        first = exp.Min(this=clock.time())
        query = block.select(*self._steps.named({**block.keys, "first_at": first}))
        self._record_history(block.source)
        if self._rows.time == self._time:
            for bound in self._bounds(clock) or ():
                bound.set("this", first.copy())
                query.having(bound, copy=False)
        return query

    def _first_rows(self) -> exp.Select:
        block = self._candidates()
        key = self._bound(block.source, self._key)
        order = [exp.Ordered(this=node.copy(), nulls_first=False) for node in key.values()]
        place = exp.Window(
            this=exp.RowNumber(),
            partition_by=list(self._bound(block.source, self._entity).values()),
            order=exp.Order(expressions=order),
        )
        on = self._is_at_first_moment(block.source)
        query = block.select(*self._steps.named({**key, "place": place}))
        return query.join(self._steps.table(self._moments), on=on, copy=False)

    def _is_at_first_moment(self, source: Source) -> exp.Expr:
        time = Clock(source, self._time, self._intent.zone).time()
        is_first = time.eq(self._steps.column("first_at", self._moments))
        return exp.and_(*self._equal(source, self._entity, self._moments), is_first)

    def _equal(self, source: Source, fragments: dict[str, str], step: str) -> list[exp.Expr]:
        bound = self._bound(source, fragments)
        return [node.eq(self._steps.column(alias, step)) for alias, node in bound.items()]

    def _bound(self, source: Source, fragments: dict[str, str]) -> dict[str, exp.Expr]:
        return {alias: identity(source, sql) for alias, sql in fragments.items()}

    def _record_history(self, source: Source) -> None:
        """A hidden earlier row would make a later one look like the first."""
        definitions, table = self._compilation.definitions, source.table.name
        entity = self._rows.timing.first_per
        own = {
            node.name
            for node in map(definitions.tree, entity)
            if isinstance(node, exp.Column) and node.table == table
        }
        self._compilation.histories.append((table, entity))
        for join in source.selection.joins:
            if join.many == table and not own.issuperset(join.many_columns):
                self._compilation.histories.append((join.one, entity))


def identity(source: Source, sql: str) -> exp.Expr:
    """Returns a fragment that is only tested for equality, as a hashed column can be."""
    is_column = isinstance(source.compilation.definitions.tree(sql), exp.Column)
    return source.fragment(sql, "identity" if is_column else "value")
