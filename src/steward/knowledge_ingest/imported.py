"""A catalog file in the making, from definitions that people wrote for another tool."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlglot
from sqlglot import exp

from steward.catalog.entries import CatalogFile
from steward.catalog.model import Join, Table
from steward.catalog.routes import routes_from
from steward.catalog.snapshot import Snapshot
from steward.core.documents import validate

Entry = dict[str, Any]
_AGGREGATES: dict[str, type[exp.Expr]] = {
    "sum": exp.Sum,
    "count": exp.Count,
    "min": exp.Min,
    "max": exp.Max,
    "avg": exp.Avg,
    "average": exp.Avg,
    "median": exp.Median,
}


class Untranslatable(Exception):
    """Steward would give another figure than the tool does. The message says why."""


class Imported:
    def __init__(
        self, catalog: Snapshot, dialect: str, repeats: Callable[[Table, Sequence[str]], bool]
    ) -> None:
        """`dialect` is that of the tool's SQL. `repeats` asks the data if a key occurs twice."""
        self.catalog, self.dialect, self._repeats = catalog, dialect, repeats
        self.tables: dict[str, Entry] = {}
        self.metrics: dict[str, Entry] = {}
        self.glossary: dict[str, Entry] = {}
        self.joins: list[Entry] = []
        self.queries: dict[str, Entry] = {}
        self.skipped: list[str] = []
        self._skipped_names: dict[str, Entry] = {}
        self._dimensions: dict[str, list[tuple[str, Entry]]] = {}
        self._role_dimensions: dict[str, tuple[str, Entry]] = {}  # each with its column
        self._unique: dict[tuple[str, frozenset[str]], bool] = {}

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        try:
            yield
        except Untranslatable as why:
            self.skipped.append(f"Skipped {what}: {why}.")

    @contextmanager
    def attempt_named(
        self, kind: str, name: str, synonyms: Sequence[str], about: Sequence[str]
    ) -> Iterator[None]:
        """Like `attempt`, for what people ask by name. That name gets the reason as its answer.

        `about` has the tables and each `table.column` that it reads. Only those who see them all
        are told, and with none, only those who see everything.
        """
        with self.attempt(f"the {kind} {name}"):
            try:
                yield
            except Untranslatable as why:
                entry = {"reason": str(why), "synonyms": list(synonyms), "about": list(about)}
                self._skipped_names[name] = filled(entry)
                raise

    def find(self, path: Sequence[str | None]) -> tuple[Table | None, bool]:
        """The table at database, schema and name, and whether the schema is the one written.

        A project is often built in another schema than Steward reads: then the name must do alone.
        """
        found = list(self.catalog.tables_called(path[-1] or ""))
        for depth in (3, 2):
            wanted = [(part or "").lower() for part in path[-depth:]]
            same = [t for t in found if [part.lower() for part in t.path[-depth:]] == wanted]
            if len(same) == 1:
                return same[0], True
        return (found[0] if len(found) == 1 else None), False

    def table(self, table: Table) -> Entry:
        return self.tables.setdefault(table.name, {})

    def column(self, table: Table, name: str) -> Entry:
        columns: dict[str, Entry] = self.table(table).setdefault("columns", {})
        return columns.setdefault(spelling(table, name), {})

    def parse(self, sql: str) -> exp.Expr:
        try:
            [tree] = sqlglot.parse(sql, dialect=self.dialect)
        except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
            tree = None
        if tree is None or tree.find(exp.Query, exp.Window, exp.Command):
            raise Untranslatable(f"`{' '.join(sql.split())[:80]}` is not a plain SQL expression")
        return tree

    def on(self, table: Table, sql: str) -> exp.Expr:
        """The expression over that table's columns."""
        return self.parse(sql).transform(
            lambda node: reference(table, node.name) if isinstance(node, exp.Column) else node
        )

    def sql(self, tree: exp.Expr) -> str:
        return translated(tree, self.dialect, self.catalog.dialect)

    def add_key(self, table: Table, columns: Sequence[str]) -> None:
        if "key" not in self.table(table):
            self.table(table)["key"] = self._checked_unique(table, columns)

    def add_join(
        self,
        many: Table,
        by: Sequence[str],
        one: Table,
        to: Sequence[str],
        both_ways: bool = False,
        valid: Sequence[str] = (),
    ) -> Entry | None:
        """Returns the join's entry, unless it leads from each row to itself.

        With `valid`, `one` has a row for each key between each pair of those dates.
        """
        keys = self._checked_unique(one, [*to, *valid[:1]])[: len(to)]
        sides = ((many, [spelling(many, name) for name in by]), (one, keys))
        left, right = ([f"{table.name}.{name}" for name in names] for table, names in sides)
        if left == right:
            return None
        for join in self.joins:
            if (join["many"], join["one"]) == (left, right):
                return join
        both_ways = both_ways and bool(self._checked_unique(many, by))
        self.joins.append({"many": left, "one": right, "one_to_one": both_ways, "valid": valid})
        return self.joins[-1]

    def ways_between(self, many: Table, one: Table) -> list[list[Entry]]:
        """Returns the chains of imported joins that lead from one table to the other."""
        by_table: dict[str, dict[Join, Entry]] = defaultdict(dict)
        for entry in self.joins:
            start, end = (entry[side][0].rpartition(".")[0] for side in ("many", "one"))
            join = Join(many=start, many_columns=entry["many"], one=end, one_columns=entry["one"])
            by_table[start][join] = entry
        routes = routes_from(many.name, by_table.__getitem__).get(one.name, [])
        return [[by_table[join.many][join] for join in route] for route in routes]

    def joins_between(self, many: Table, one: Table) -> int:
        pair = [many.name, one.name]
        sides = ((join["many"][0], join["one"][0]) for join in self.joins)
        return sum([name.rpartition(".")[0] for name in side] == pair for side in sides)

    def add_dimension(self, table: Table, name: str, tree: exp.Expr, words: Entry) -> None:
        column = table.column(tree.name) if isinstance(tree, exp.Column) else None
        if column and column.kind in ("date", "timestamp", "instant"):
            self.describe(table, column.name, words | {"role": "time"}, name)
        elif column and self.is_personal(table, tree):
            self.describe(table, column.name, words, name)
        else:
            self._add_dimension(table.path[-1], name, tree, words)

    def add_role_dimension(self, start: Table, name: str, tree: exp.Expr, words: Entry) -> None:
        """Adds a dimension of the table that plays a role for the rows of `start`."""
        first = self._role_dimensions.get(name.lower())
        if first and isinstance(tree, exp.Column) and tree.name == first[0]:
            first[1]["also"] = [*dict.fromkeys([*first[1].get("also", ()), _dotted(tree)])]
            return
        called = (f"{start.path[-1]}_{name}" if name.lower() in self._dimensions else name).lower()
        self._add_dimension(start.path[-1], called, tree, words)
        if isinstance(tree, exp.Column):
            self._role_dimensions[called] = (tree.name, self._dimensions[called][-1][1])

    def is_personal(self, table: Table, tree: exp.Expr) -> bool:
        """Whether it is a PII column, whose values point at single people."""
        column = table.column(tree.name) if isinstance(tree, exp.Column) else None
        return bool(column and (column.pii or self.column(table, column.name).get("pii")))

    def dimension_with(self, tree: exp.Expr) -> str | None:
        sql, dotted = self.sql(tree), _dotted(tree) if isinstance(tree, exp.Column) else None
        dimensions = self._named_dimensions().items()
        return next(
            (n for n, e in dimensions if e["sql"] == sql or dotted in e.get("also", ())), None
        )

    def field_for(self, tree: exp.Expr, wish: str) -> str:
        """Returns the dimension or the `table.column` that has this SQL, adding one if need be."""
        if name := self.dimension_with(tree):
            return name
        if isinstance(tree, exp.Column) and not tree.db:
            return f"{tree.table}.{tree.name}"
        while wish in self._named_dimensions() or wish in self._dimensions:
            wish += "_value"
        self._add_dimension("", wish, tree, {})
        return wish

    def describe(self, table: Table, column: str, words: Entry, name: str = "") -> None:
        entry = self.column(table, column)
        others = [name] if name and name.lower() != column.lower() else []
        synonyms = [*entry.get("synonyms", ()), *words.get("synonyms", ()), *others]
        entry.update({**filled(words), **entry, "synonyms": synonyms})

    def document(self, source: str) -> CatalogFile:
        dimensions = self._named_dimensions()
        tables = {
            name: filled(
                {**t, "columns": filled({n: filled(c) for n, c in t.get("columns", {}).items()})}
            )
            for name, t in self.tables.items()
        }
        metrics = {name: filled(metric, keep={"carry"}) for name, metric in self.metrics.items()}
        # What one model of a project lacks, another may have.
        skipped = {n: e for n, e in self._skipped_names.items() if n.lower() not in dimensions}
        parts = {"tables": tables, "metrics": metrics, "dimensions": dimensions}
        words = {"glossary": self.glossary, "queries": self.queries, "skipped": skipped}
        joins = list(map(filled, self.joins))
        return validate(CatalogFile, filled({**parts, "joins": joins, **words}), source)

    def _add_dimension(self, owner: str, name: str, tree: exp.Expr, words: Entry) -> None:
        alike, sql = self._dimensions.setdefault(name.lower(), []), self.sql(tree)
        if all(entry["sql"] != sql for _, entry in alike):
            alike.append((owner, {"sql": sql, **words}))

    def _named_dimensions(self) -> dict[str, Entry]:
        return {
            name if len(alike) == 1 else f"{table}_{name}": filled(entry)
            for name, alike in self._dimensions.items()
            for table, entry in alike
        }

    def _checked_unique(self, table: Table, columns: Sequence[str]) -> list[str]:
        names = [spelling(table, name) for name in columns]
        key = (table.name, frozenset(names))
        if key not in self._unique:
            self._unique[key] = bool(names) and not self._repeats(table, names)
        if not self._unique[key]:
            raise Untranslatable(f"{table.name} has several rows for one {' and '.join(names)}")
        return names


def spelling(table: Table, name: str) -> str:
    if column := table.column(name) or table.column(name.strip('"`')):
        return column.name
    raise Untranslatable(f"{table.name} has no column {name}")


def reference(table: Table, name: str) -> exp.Column:
    return exp.column(spelling(table, name), table.name, quoted=True)


def _dotted(column: exp.Column) -> str:
    return ".".join(part.name for part in column.parts)


def aggregate(kind: str, value: exp.Expr) -> exp.Expr:
    if kind in ("sum", "count") and value == exp.Literal.number(1):
        return exp.Count(this=exp.Star())
    if kind == "count_distinct":
        return exp.Count(this=exp.Distinct(expressions=[value]))
    if kind == "sum_boolean":
        return exp.Sum(this=exp.case().when(value, "1").else_("0"))
    if kind not in _AGGREGATES:
        raise Untranslatable(f"Steward does not know the aggregation '{kind}'")
    return _AGGREGATES[kind](this=value)


def translated(tree: exp.Expr, source: str, target: str) -> str:
    if source != target and target == "duckdb":
        # Its `//` divides whole numbers as Postgres's `/` does, and other numbers exactly.
        for node in reversed([node for node in tree.find_all(exp.Div) if node.args.get("typed")]):
            whole = exp.IntDiv(this=node.left, expression=node.right)
            tree = whole if node is tree else tree
            node.replace(whole)
    try:
        return tree.sql(target, unsupported_level=sqlglot.ErrorLevel.RAISE, comments=False)
    except sqlglot.errors.SqlglotError as error:
        raise Untranslatable(f"its SQL has no equal in {target}") from error


def filled(entry: Entry, keep: Collection[str] = ()) -> Entry:
    """Without empty values, which would blank out what lies beneath, but for the keys to `keep`."""
    return {
        key: value
        for key, value in entry.items()
        if value or type(value) in (int, float) or key in keep
    }


def listed(names: Collection[str], limit: int = 5) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(list(names)[:limit]) + more
