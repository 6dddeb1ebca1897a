"""Places each aggregate in a block, and joins the blocks' results group by group."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import moved
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.kinds import grouped_query
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import column, grouped, identifier, named
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Span
from steward.catalog.model import Metric


@dataclass
class _Part:
    name: str
    query: Callable[[Mapping[str, Metric]], exp.Select]  # from its aggregates, by alias
    groups: list[Group]
    lag: Span | None  # its periods are matched with the ones this much later
    aggregates: dict[str, Metric] = field(default_factory=dict)
    aliases: Aliases = field(default_factory=Aliases)
    names: dict[str | None, str] = field(default_factory=dict)


class Layout:
    """When `flat`, there is one block and expressions hold the aggregates themselves."""

    def __init__(
        self, compilation: Compilation, intent: Intent, groups: Sequence[Group], flat: bool
    ) -> None:
        self._compilation, self._intent, self._groups, self._flat = (
            compilation,
            intent,
            list(groups),
            flat,
        )
        self._parts: dict[Hashable, _Part] = {}
        self._only: Block | None = None
        self._spine = compilation.free_name("all_groups")
        # Adds to the keys that the blocks have, such as the periods that have no rows.
        self.more_keys: Callable[[exp.Query], exp.Query] | None = None

    def aggregate(
        self,
        metric: Metric,
        rows: Rows,
        groups: Sequence[Group],
        wish: str,
        lag: Span | None = None,
    ) -> exp.Expr:
        if self._flat:
            self._only = self._only or Block(self._compilation, self._intent, rows, groups)
            return self._only.aggregate(metric)
        return self.computed(metric, rows, self._query(rows, groups), groups, wish, lag)

    def computed(
        self,
        metric: Metric,
        source: Hashable,
        query: Callable[[Mapping[str, Metric]], exp.Select],
        groups: Sequence[Group],
        wish: str,
        lag: Span | None = None,
    ) -> exp.Expr:
        """Returns a column of the query's result. Metrics with an equal `source` share a query."""
        key = (source, tuple(groups), lag)
        if key not in self._parts:
            name = self._compilation.free_name(f"{metric.name}_{wish}")
            self._parts[key] = _Part(name, query, list(groups), lag)
            for group in groups:
                self._parts[key].aliases.new(group.alias)
        part = self._parts[key]
        if metric.sql not in part.names:
            part.names[metric.sql] = part.aliases.new(metric.name)
            part.aggregates[part.names[metric.sql]] = metric
        return self._column(part.names[metric.sql], part.name)

    def include_groups(self, rows: Rows) -> None:
        """Every row of the groups' own table makes a group, whether or not a block has it."""
        own = [
            group._replace(field=group.field.model_copy(update={"via": ""}))
            for group in self._groups
            if group.field
        ]
        table = self._compilation.definitions.table(rows.table)
        name = self._compilation.free_name(f"all_{table.path[-1]}")
        self._parts[rows, (), None] = _Part(name, self._query(rows, own), own, None)

    def key(self, group: Group) -> exp.Expr:
        """Call it after the last `aggregate`."""
        if self._only:
            return self._only.keys[group.alias].copy()
        leading = self._leading()
        return self._column(
            group.alias, self._spine if len(leading) > 1 or self.more_keys else leading[0].name
        )

    def select(self, columns: Sequence[exp.Expr], conditions: Sequence[exp.Expr]) -> exp.Select:
        if self._only:
            return self._only.select(*columns).having(*conditions, copy=False)
        leading = self._leading()
        query = exp.select(*columns, copy=False).where(*conditions, copy=False)
        for part in self._parts.values():
            body = part.query(part.aggregates)
            for step in body.args["with_"].pop().expressions if body.ctes else ():
                query.with_(step.args["alias"], step.this, copy=False)  # Hive nests no WITH
            query.with_(self._identifier(part.name), body, copy=False)
        first = leading[0].name
        if (len(leading) > 1 or self.more_keys) and self._groups:
            first = self._spine
            keys = [self._column(group.alias, None) for group in self._groups]
            every = [exp.select(*keys).from_(self._table(part.name)) for part in leading]
            found: exp.Query = exp.union(*every) if every[1:] else every[0]
            found = self.more_keys(found) if self.more_keys else found
            query.with_(self._identifier(first), found, copy=False)
        query.from_(self._table(first), copy=False)
        for part in self._parts.values():
            if part.name != first and part.aggregates:
                matches = [self._match(group, part) for group in part.groups]
                on = exp.and_(*matches) if matches else exp.true()
                query.join(self._table(part.name), on=on, join_type="left", copy=False)
        return query

    def named(self, node: exp.Expr, alias: str) -> exp.Expr:
        return named(node, alias, self._compilation.dialect)

    def _query(
        self, rows: Rows, groups: Sequence[Group]
    ) -> Callable[[Mapping[str, Metric]], exp.Select]:
        return partial(grouped_query, self._compilation, self._intent, rows, list(groups))

    def _leading(self) -> list[_Part]:
        """The parts whose groups make the result's rows."""
        every = len(self._groups)
        return [part for part in self._parts.values() if len(part.groups) == every and not part.lag]

    def _match(self, group: Group, part: _Part) -> exp.Expr:
        ours, theirs = self.key(group), self._column(group.alias, part.name)
        if group.field is None and part.lag:
            return exp.cast(moved(ours, part.lag, exp.Sub), "date").eq(theirs)
        if self._compilation.dialect == "postgres":  # it cannot hash IS NOT DISTINCT FROM
            return exp.array(ours).eq(exp.array(theirs))
        return exp.NullSafeEQ(this=grouped(ours), expression=theirs)

    def _column(self, name: str, table: str | None) -> exp.Column:
        return column(name, table, self._compilation.dialect)

    def _table(self, name: str) -> exp.Table:
        return exp.Table(this=self._identifier(name))

    def _identifier(self, name: str) -> exp.Identifier:
        return identifier(name, self._compilation.dialect)
