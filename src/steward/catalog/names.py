"""Resolves the table and column names in catalog files, and the SQL that holds them."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cached_property

import sqlglot
from sqlglot import exp

from steward.catalog.model import ColumnRef, Table
from steward.catalog.roles import Roles
from steward.catalog.routes import Route, routes_from, via_of
from steward.core.errors import ConfigError, did_you_mean

NEAR_NAMES = 300


class Names:
    def __init__(self, tables: Mapping[str, Table], dialect: str) -> None:
        self.tables = tables
        self.dialect = dialect
        self._roles = Roles(tables)
        self._spellings = {name.lower(): name for name in tables} | {name: name for name in tables}

    def has_table(self, name: str) -> bool:
        return name.lower() in self._spellings

    def table(self, name: str, place: str) -> Table:
        spelling = self._spellings.get(name) or self._spellings.get(name.lower())
        if spelling is None:
            raise ConfigError(
                f"{place}: unknown table '{name}'.{did_you_mean(name, self._near(name))} "
                "If it is new, run `steward ingest` first."
            )
        return self.tables[spelling]

    def _near(self, name: str) -> list[str]:
        """Comparing a name with each of a very large catalog's takes seconds."""
        at = bisect(self._ordered, name.lower(), key=str.lower)
        return self._ordered[max(at - NEAR_NAMES, 0) : at + NEAR_NAMES]

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self.tables, key=str.lower)

    def column(self, table: Table, name: str, place: str) -> ColumnRef:
        column = table.column(name)
        if column is None:
            hint = did_you_mean(name, (column.name for column in table.columns))
            raise ConfigError(f"{place}: unknown column '{name}' in table {table.name}.{hint}")
        return ColumnRef(table.name, column.name)

    def dotted(self, name: str, place: str) -> ColumnRef:
        table, _, column = name.rpartition(".")
        if not table:
            raise ConfigError(f"{place}: write '{name}' as table.column.")
        return self.column(self.table(table, place), column, place)

    def along(self, name: str, place: str) -> tuple[str, ColumnRef]:
        """Returns the `via` and the column for `table.column`, which may have roles between."""
        *qualifier, column = name.split(".")
        if not qualifier:
            raise ConfigError(f"{place}: write '{name}' as table.column.")
        way, table = self._way(qualifier, place, None)
        return via_of(*way), self.column(table, column, place)

    def parse(self, sql: str, place: str) -> exp.Expr:
        try:
            trees = sqlglot.parse(sql, dialect=self.dialect)
        except sqlglot.errors.SqlglotError as error:
            cause = str(error).splitlines()[0]
            raise ConfigError(f"{place}: not valid {self.dialect} SQL: {cause}") from error
        tree = trees[0]
        if len(trees) > 1 or tree is None or isinstance(tree, exp.Query | exp.Alias | exp.Command):
            raise ConfigError(f"{place}: write one SQL expression, with no SELECT or alias.")
        return tree

    def fragment(
        self, sql: str, place: str, home: Table | None = None
    ) -> tuple[exp.Expr, tuple[ColumnRef, ...]]:
        """The expression with its columns fully named, and those columns.

        A column that is reached by roles has their joins as a third part, before its table, and
        their foreign keys count as read. A subquery is left as written: the gateway resolves and
        governs it when it runs.
        """
        tree = self.parse(sql, place)
        reads: list[ColumnRef] = []
        for node in list(tree.find_all(exp.Column)):
            if node.find_ancestor(exp.Query):
                continue
            way, reference = self._reference([part.name for part in node.parts], place, home)
            reads += (ColumnRef(join.many, key) for join in way for key in join.many_columns)
            reads.append(reference)
            named = exp.column(reference.column, reference.table, via_of(*way) or None, quoted=True)
            tree = named if node is tree else tree
            node.replace(named)
        return tree, tuple(dict.fromkeys(reads))

    def _reference(
        self, parts: Sequence[str], place: str, home: Table | None
    ) -> tuple[Route, ColumnRef]:
        *qualifier, name = parts
        if qualifier:
            way, table = self._way(qualifier, place, home)
            return way, self.column(table, name, place)
        if home:
            return (), self.column(home, name, place)
        holders = [table for table in self.tables.values() if table.column(name)]
        if len(holders) != 1:
            raise ConfigError(f"{place}: write the column '{name}' as table.column.")
        return (), self.column(holders[0], name, place)

    def _way(self, parts: Sequence[str], place: str, home: Table | None) -> tuple[Route, Table]:
        """Returns the joins that the roles among these names stand for, and the last table."""
        way: Route = ()
        table, rest = None, list(parts)
        while rest:
            # Only the first name can be a table sooner than a role.
            size = next((n for n in range(len(rest), 0, -1) if self._is_table(rest[:n])), 0)
            join = self._roles.join(rest[0], table or home, place) if table or not size else None
            if join:
                way, table, rest = (*way, join), self.tables[join.one], rest[1:]
                continue
            if not size or (table and not way):
                return (), self.table(".".join(parts), place)
            following = self.table(".".join(rest[:size]), place)
            if table and following.name not in self._roles.reachable(table.name):
                raise ConfigError(
                    f"{place}: no many-to-one join leads from {table.name} to {following.name}."
                )
            table, rest = following, rest[size:]
        assert table
        return way, table

    def _is_table(self, parts: Sequence[str]) -> bool:
        return self.has_table(".".join(parts))


class Fragments:
    """Resolves the SQL of one metric's keys from its table, and keeps the columns read."""

    def __init__(self, names: Names, table: str, place: str) -> None:
        self.names, self.place = names, place
        self._home = names.tables[table]
        self._reachable = routes_from(table, lambda name: names.tables[name].joins)
        self.reads: tuple[ColumnRef, ...] = ()

    def resolve(self, key: str, sql: str) -> str:
        tree, columns = self.names.fragment(sql, f"{self.place}.{key}", self._home)
        for column in columns:
            if column.table not in self._reachable:
                raise ConfigError(
                    f"{self.place}.{key}: no many-to-one join leads from {self._home.name} to "
                    f"{column.table}. Add one under `joins`, or change the metric's `table`."
                )
        if key != "time":  # someone who may not see the date still gets the figure of all time
            self.reads = tuple(dict.fromkeys((*self.reads, *columns)))
        return tree.sql(self.names.dialect)
