"""Reads each entity's last or first row in one scan, where the table's key rules out ties."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.agent.compile.levels.request import LevelRequest
from steward.agent.compile.source import Source


def has_no_ties(request: LevelRequest, source: Source, identity: Sequence[exp.Expr]) -> bool:
    """Whether the entities and the time are plain columns that make up the table's key."""
    table, sees = source.table, request.compilation.definitions.view.visibility
    if not all(isinstance(n, exp.Column) and n.table == table.path[-1] for n in identity):
        return False
    names = {node.name for node in identity}
    is_clear = all(sees.sees_clear(table.name, name) for name in names)  # masks make values alike
    return bool(table.key) and names.issuperset(table.key) and is_clear


@dataclass(frozen=True)
class KeyedRows:
    """The chosen rows, to stand in for their table. Only DuckDB has the functions for this."""

    request: LevelRequest
    groups: exp.Select  # with no columns yet: one group for each row that is chosen
    entities: Sequence[exp.Expr]
    time: exp.Expr
    end: type[exp.AggFunc]

    @property
    def next_time(self) -> exp.Column:
        """The time of the entity's next chosen row, as one more column of the table."""
        table, name = (
            self.request.compilation.definitions.table(self.request.rows.table),
            "next_time",
        )
        while any(column.name.lower() == name for column in table.columns):
            name += "_"
        return self.request.column(name, table.path[-1])

    def read_by(self, query: exp.Select) -> exp.Select:
        """Makes the query read these rows instead of the whole table."""
        table = query.args["from_"].this
        alias = table.alias_or_name
        read = (node.name for node in query.find_all(exp.Column) if node.table == alias)
        columns = self.request.columns({name: self._value(name, alias) for name in read})
        rows = self.groups.select(*columns).subquery(self.request.table(alias).this, copy=False)
        table.replace(rows)
        return query

    def _value(self, name: str, alias: str) -> exp.Expr:
        stored, time = self.request.column(name, alias), self.end(this=self.time.copy())
        if any(name == entity.name for entity in self.entities):
            return stored
        if name == self.time.name:
            return time
        if name == self.next_time.name:
            return exp.Window(
                this=exp.Lead(this=time),
                partition_by=[entity.copy() for entity in self.entities],
                order=exp.Order(expressions=[exp.Ordered(this=time.copy())]),
            )
        # The plain ARG_MAX would pass over a blank, and give an older row's value.
        function = "ARG_MAX_NULL" if self.end is exp.Max else "ARG_MIN_NULL"
        return exp.Anonymous(this=function, expressions=[stored, self.time.copy()])
