"""Builds a query out of named steps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.blocks import Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import column, identifier, named
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Intent
from steward.catalog.model import Metric

# `kinds.grouped_query`, for a kind that is built on the figures of another.
GroupedQuery = Callable[
    [Compilation, Intent, Rows, Sequence[Group], Mapping[str, Metric]], exp.Select
]


class Steps:
    """The CTEs of one query, all on one level, since Hive nests no WITH."""

    def __init__(self, compilation: Compilation, taken: Iterable[str] = ()) -> None:
        self.compilation = compilation
        self._steps: list[exp.CTE] = []
        self._aliases = Aliases()
        for alias in taken:
            self._aliases.new(alias)

    def add(self, wish: str, query: exp.Query) -> str:
        """Makes the query a step, after any that it has itself, and returns its name."""
        if query.ctes:
            self._steps += query.args["with_"].pop().expressions
        name = self.compilation.free_name(wish)
        alias = exp.TableAlias(this=identifier(name, self.compilation.dialect))
        self._steps.append(exp.CTE(this=query, alias=alias))
        return name

    def alias(self, wish: str) -> str:
        """Returns a name for a column, which no group, aggregate or other column has."""
        return self._aliases.new(wish)

    def column(self, name: str, step: str | None) -> exp.Column:
        return column(name, step, self.compilation.dialect)

    def columns(self, names: Iterable[str], step: str) -> dict[str, exp.Expr]:
        return {name: self.column(name, step) for name in names}

    def named(self, columns: Mapping[str, exp.Expr]) -> list[exp.Expr]:
        dialect = self.compilation.dialect
        return [named(node.copy(), alias, dialect) for alias, node in columns.items()]

    def table(self, step: str) -> exp.Table:
        return exp.Table(this=identifier(step, self.compilation.dialect))

    def select(self, columns: Mapping[str, exp.Expr], step: str) -> exp.Select:
        return exp.select(*self.named(columns), copy=False).from_(self.table(step), copy=False)

    def grouped(
        self, keys: Mapping[str, exp.Expr], figures: Mapping[str, exp.Expr], step: str
    ) -> exp.Select:
        query = self.select({**keys, **figures}, step)
        return query.group_by(*(key.copy() for key in keys.values()), copy=False)

    def before(self, query: exp.Select) -> exp.Select:
        """Returns the query with these steps ahead of its own."""
        steps = [*(step.copy() for step in self._steps), *query.ctes]
        query.set("with_", exp.With(expressions=steps) if steps else None)
        return query


def date_literal(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")


def time_alias(groups: Sequence[Group]) -> str | None:
    return next((group.alias for group in groups if group.field is None), None)


def field_groups(groups: Sequence[Group]) -> list[Group]:
    return [group for group in groups if group.field]


def column_names(groups: Sequence[Group], figures: Iterable[str]) -> list[str]:
    """Returns the names of a grouped query's columns."""
    return [*(group.alias for group in groups), *figures]


def check_unsuppressed(compilation: Compilation) -> None:
    """Declines where the policy would leave small groups out of a step that is then added up."""
    if compilation.is_suppressed:
        raise Declined("metrics_only", compilation.wording.say("window_needs_every_period"))
