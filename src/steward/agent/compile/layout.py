"""Places each aggregate in a block, and joins the blocks' results group by group."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import moved
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import column, grouped, identifier
from steward.agent.tasks.intent import Intent, Span
from steward.catalog.model import Metric


@dataclass
class _Part:
    name: str
    block: Block
    lag: Span | None  # its periods are matched with the ones this much later
    aggregates: dict[str, exp.Expr] = field(default_factory=dict)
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
        self._parts: dict[tuple[Rows, tuple[Group, ...], Span | None], _Part] = {}
        self._names = Aliases()
        self._spine = self.free_name("all_groups")

    def free_name(self, wish: str) -> str:
        """For a CTE, which must not hide a table."""
        name = self._names.new(wish)
        return (
            self.free_name(f"{name}_") if self._compilation.definitions.view.table(name) else name
        )

    def aggregate(
        self,
        metric: Metric,
        rows: Rows,
        groups: Sequence[Group],
        wish: str,
        lag: Span | None = None,
    ) -> exp.Expr:
        key = (rows, tuple(groups), lag)
        if key not in self._parts:
            block = Block(self._compilation, self._intent, rows, groups)
            self._parts[key] = _Part(self.free_name(f"{metric.name}_{wish}"), block, lag)
            for group in groups:
                self._parts[key].aliases.new(group.alias)
        part = self._parts[key]
        if self._flat:
            return part.block.source.fragment(metric.sql)
        if metric.sql not in part.names:
            part.names[metric.sql] = part.aliases.new(metric.name)
            part.aggregates[part.names[metric.sql]] = part.block.source.fragment(metric.sql)
        return self._column(part.names[metric.sql], part.name)

    def include_groups(self, rows: Rows) -> None:
        """Every row of the groups' own table makes a group, whether or not a block has it."""
        own = [
            group._replace(field=group.field.model_copy(update={"via": ""}))
            for group in self._groups
            if group.field
        ]
        block = Block(self._compilation, self._intent, rows, own)
        block.groups = self._groups
        name = self.free_name(f"all_{block.source.table.path[-1]}")
        self._parts[rows, (), None] = _Part(name, block, None)

    def key(self, group: Group) -> exp.Expr:
        """Call it after the last `aggregate`."""
        leading = self._leading()
        if self._flat:
            return leading[0].block.keys[group.alias].copy()
        return self._column(group.alias, self._spine if len(leading) > 1 else leading[0].name)

    def select(self, columns: Sequence[exp.Expr], conditions: Sequence[exp.Expr]) -> exp.Select:
        leading = self._leading()
        if self._flat:
            return leading[0].block.select(*columns).having(*conditions, copy=False)
        query = exp.select(*columns, copy=False).where(*conditions, copy=False)
        for part in self._parts.values():
            named = {**{k: v.copy() for k, v in part.block.keys.items()}, **part.aggregates}
            body = part.block.select(*(self.named(node, name) for name, node in named.items()))
            query.with_(self._identifier(part.name), body, copy=False)
        first = leading[0].name
        if len(leading) > 1 and self._groups:
            first = self._spine
            keys = [self._column(group.alias, None) for group in self._groups]
            every = [exp.select(*keys).from_(self._table(part.name)) for part in leading]
            query.with_(self._identifier(first), exp.union(*every), copy=False)
        query.from_(self._table(first), copy=False)
        for part in self._parts.values():
            if part.name != first and part.aggregates:
                matches = [self._match(group, part) for group in part.block.groups]
                on = exp.and_(*matches) if matches else exp.true()
                query.join(self._table(part.name), on=on, join_type="left", copy=False)
        return query

    def named(self, node: exp.Expr, alias: str) -> exp.Expr:
        is_named = isinstance(node, exp.Column) and node.name == alias
        return node if is_named else exp.alias_(node, self._identifier(alias), copy=False)

    def _leading(self) -> list[_Part]:
        """The parts whose groups make the result's rows."""
        return [p for p in self._parts.values() if p.block.groups == self._groups and not p.lag]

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
