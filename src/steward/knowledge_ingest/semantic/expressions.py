"""Writes a model's expressions over the warehouse's own columns."""

import re
from collections.abc import Collection, Iterator

import sqlglot
from sqlglot import exp

from steward.knowledge_ingest.imported import Untranslatable
from steward.knowledge_ingest.semantic.graph import Graph, Way
from steward.knowledge_ingest.semantic.model import Dataset, Expression, Field, Metric, Model, named

MAX_NESTING = 20
MAX_NODES = 10_000  # in one expression, once the fields that it names are written out
EXCLUDING = "__excluding__"  # stands first among a window's partitions, for that keyword
CALLS = (exp.Window, exp.WithinGroup, exp.Filter, exp.IgnoreNulls, exp.AggFunc)
_EXCLUDING = re.compile(r"\b(partition\s+by)\s+excluding\b", re.IGNORECASE)
_NAME = re.compile(r'(?:"?(\w+)"?\.)?"?(\w+)')
_DATASET = "dataset"


def parse(part: Expression) -> exp.Expr:
    """Returns the expression as it is written. It may hold windows, but no query."""
    if not part.sql:
        raise Untranslatable("it is written in no dialect of SQL that Steward reads")
    try:
        [tree] = sqlglot.parse(_EXCLUDING.sub(rf"\1 {EXCLUDING},", part.sql), dialect=part.dialect)
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        tree = None
    if tree is None or tree.find(exp.Query, exp.Command, exp.Alias, exp.DML, exp.DDL):
        raise Untranslatable(f"`{' '.join(part.sql.split())[:80]}` is not a plain SQL expression")
    return tree


def terms_of(tree: exp.Expr) -> Iterator[exp.Expr]:
    """Yields the outermost aggregates and windows, and the names outside them."""
    kinds = (exp.Column, *CALLS)
    nodes = tree.dfs(prune=lambda node: isinstance(node, kinds))
    return (node for node in nodes if isinstance(node, kinds))


class Expressions:
    def __init__(self, model: Model, graph: Graph) -> None:
        self._model, self._graph = model, graph

    def of_field(self, dataset: Dataset, field: Field, way: Way = ()) -> exp.Expr:
        """Returns a field's value for one row. `way` leads to its table."""
        tree = self._written_out(parse(field), dataset, way, (), (field,))
        if tree.find(exp.AggFunc):
            raise Untranslatable("it aggregates the rows of another table")
        return tree

    def of_rows(self, tree: exp.Expr, home: Dataset, using: Collection[str] = ()) -> exp.Expr:
        """Returns an expression over the rows of `home`, with the fields that it names in full."""
        return self._written_out(tree, home, (), using, ())

    def stored_column(self, dataset: Dataset, name: str) -> str:
        """Returns the column that a key or a relationship names, by its own name or a field's."""
        field = dataset.field(name)
        tree = self.of_field(dataset, field) if field else self._graph.column((), dataset, name)
        if not isinstance(tree, exp.Column) or tree.table != self._graph.tables[dataset].name:
            raise Untranslatable("Steward's keys are columns, not expressions")
        return tree.name

    def metric_named(self, node: exp.Column, home: str) -> Metric | None:
        """Returns the metric of that table, else of no table, else the only one of the name."""
        alike = [m for m in self._model.metrics if m.name.lower() == node.name.lower()]
        for table in (node.table,) if node.table else (home, ""):
            if found := [m for m in alike if m.table.lower() == table.lower()]:
                return found[0]
        return alike[0] if len(alike) == 1 and not node.table else None

    def owner(self, node: exp.Column) -> Dataset:
        """Returns the table of a name that stands in none."""
        if node.table:
            return self._graph.dataset(node.table)
        tables = self._graph.tables
        owners = [each for each in tables if each.field(node.name)]
        owners = owners or [each for each in tables if tables[each].column(node.name)]
        if len(owners) != 1:
            raise Untranslatable(f"{node.name} is in {'several tables' if owners else 'no table'}")
        return owners[0]

    def datasets_in(self, tree: exp.Expr) -> set[Dataset]:
        """Returns the tables that a written-out expression reads."""
        return {self._graph.dataset(node.meta[_DATASET]) for node in tree.find_all(exp.Column)}

    def about(self, part: Expression, home: str) -> list[str]:
        """Returns the tables and columns that it seems to read, even if its SQL does not parse."""
        return list(dict.fromkeys(self._read_by(part, home, set())))

    def _read_by(self, part: Expression, home: str, seen: set[Expression]) -> Iterator[str]:
        seen.add(part)
        for qualifier, name in [(home, ""), *_NAME.findall(part.sql)]:
            if dataset := named(self._graph.tables, qualifier or home):
                table = self._graph.tables[dataset]
                column = table.column(name)
                yield f"{table.name}.{column.name}" if column else table.name
                if (field := dataset.field(name)) and field not in seen:
                    yield from self._read_by(field, dataset.name, seen)
            metric = name and self.metric_named(exp.column(name, qualifier or None), home)
            if metric and metric not in seen:
                yield from self._read_by(metric, metric.table, seen)

    def _written_out(
        self,
        tree: exp.Expr,
        home: Dataset,
        way: Way,
        using: Collection[str],
        within: tuple[Expression, ...],
    ) -> exp.Expr:
        """`within` has the fields and metrics that are being written out, the innermost last."""
        if len(within) > MAX_NESTING:
            raise Untranslatable("it is defined by itself")
        if tree.find(exp.Window):
            raise Untranslatable("it has a window function over single rows")
        size = 0

        def stored(node: exp.Expr) -> exp.Expr:
            nonlocal size
            if not isinstance(node, exp.Column):
                return node
            owner = self._graph.dataset(node.table) if node.table else home
            onward = (*way, *self._way(home, owner, using))
            table, part = self._graph.tables[owner], self._part(owner, node.name, home)
            # A field's own name, in its own SQL, is the column of that name.
            if part is None or part in within[-1:]:
                column = self._graph.column(onward, owner, node.name)
                column.meta[_DATASET] = owner.name
                return column
            value = self._written_out(parse(part), owner, onward, using, (*within, part))
            is_same = isinstance(value, exp.Column) and value.name.lower() == node.name.lower()
            if not node.table and table.column(node.name) and not is_same:
                raise Untranslatable(f"{node.name} is both a column and another expression")
            size += sum(1 for _ in value.walk())
            if size > MAX_NODES:
                raise Untranslatable("it is too long once its fields are written out")
            is_enclosed = isinstance(value, exp.Column | exp.AggFunc) or node is node.root()
            return value if is_enclosed else exp.paren(value, copy=False)

        return tree.transform(stored)

    def _part(self, owner: Dataset, name: str, home: Dataset) -> Expression | None:
        """Returns the field of that name, or else a metric of a table below `home`."""
        if field := owner.field(name):
            return field
        metric = self.metric_named(exp.column(name, owner.name), "") if owner is not home else None
        if metric and (metric.last_by or metric.using):
            raise Untranslatable(f"it aggregates {metric.name}, which is no plain aggregate")
        return metric

    def _way(self, home: Dataset, owner: Dataset, using: Collection[str]) -> Way:
        ways = self._graph.ways(home, owner, using)
        if ways[1:]:
            raise Untranslatable(f"several relationships lead from {home.name} to {owner.name}")
        if not (ways or self._graph.ways(owner, home)):
            raise Untranslatable(f"no relationship leads from {home.name} to {owner.name}")
        return ways[0] if ways else ()
