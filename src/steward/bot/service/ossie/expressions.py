"""A metric or a dimension as one plain SQL expression, where that gives Steward's figure."""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from steward.agent.scope.currencies import Currencies
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks import query  # noqa: F401  # it completes the type `Measure`
from steward.agent.tasks.intent import Measure
from steward.catalog.carried import carrying_routes
from steward.catalog.metric_calls import metric_calls
from steward.catalog.model import Dimension, Metric, Table
from steward.catalog.view import CatalogView
from steward.knowledge_ingest.imported import Entry, Untranslatable
from steward.knowledge_ingest.semantic.ossie import ANSI, DIALECTS, OF_WAREHOUSE
from steward.policy.access import Access

ROW_FIELD = "one_per_row"  # the constant by which a table with no key has its rows counted
_NEAREST_TO_ANSI = "postgres"
_RESERVED = sqlglot.Dialect.get_or_raise("duckdb").generator().RESERVED_KEYWORDS | {"user"}
_TIMINGS = {
    "level": "it is a level, which is not added up over dates",
    "window": "it is a window over time",
    "average_per": "it is an average over periods",
    "offsets": "it is the figure of an earlier period",
    "first_per": "it counts only each entity's first row",
    "conversion": "it is a conversion",
}
_FILTERABLE = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Count, exp.Median, exp.Stddev, exp.Variance)


class PlainExpressions:
    """Each method raises `Untranslatable`, with the reason, for what no expression can say."""

    def __init__(self, access: Access, datasets: Mapping[str, str]) -> None:
        """`datasets` has each table's name in the export."""
        self._catalog, self._datasets = access.catalog, datasets
        self._definitions = Definitions(CatalogView(access.catalog, access))
        self._currencies = Currencies(access, self._definitions)
        self.counted: set[str] = set()  # the tables that need a `ROW_FIELD`

    def of_metric(self, name: str) -> Entry:
        if len(self._definitions.tables(Measure(metric=name))) > 1:
            raise Untranslatable("its parts aggregate different tables, which a join would repeat")
        tree = exp.paren(self._tree(name), copy=False)
        for node in tree.find_all(exp.Div):
            # Steward never divides whole numbers as such, and takes no value for a zero divisor.
            node.set("typed", False)
            node.set("safe", not (node.right.is_number or isinstance(node.right, exp.Nullif)))
        for column in tree.find_all(exp.Column):
            column.set("table", exp.to_identifier(self._datasets[column.table]))
        return self.written(tree.this)

    def of_dimension(self, dimension: Dimension) -> Entry:
        tree = self._definitions.tree(dimension.sql)
        self._check(tree, self._definitions.table(dimension.reads[0].table))
        for column in tree.find_all(exp.Column):
            column.set("table", None)
        return self.written(tree)

    def written(self, tree: exp.Expr) -> Entry:
        """Returns the expression in standard SQL, and in the warehouse's if Ossie knows that."""
        for column in tree.find_all(exp.Column):
            column.set("this", identifier(column.name))
        dialects = {} if tree.find(exp.Anonymous) else {ANSI: _NEAREST_TO_ANSI}
        if own := OF_WAREHOUSE.get(self._catalog.dialect):
            dialects[own] = DIALECTS[own]
        found = []
        for name, dialect in dialects.items():
            try:
                sql = tree.sql(dialect, unsupported_level=sqlglot.ErrorLevel.RAISE, comments=False)
            except sqlglot.errors.SqlglotError:
                continue
            found.append({"dialect": name, "expression": sql})
        if not found:
            raise Untranslatable("its SQL has no equal in Ossie's dialects")
        return {"dialects": found}

    def _tree(self, name: str) -> exp.Expr:
        definitions = self._definitions
        metric = definitions.metric(Measure(metric=name))
        if metric.is_rescaled:
            raise Untranslatable("its unit is scaled, as cents are")
        tree = self._formula(metric) if metric.formula else self._aggregate(metric)
        tree = _with_empty_parts_as_zero(tree)
        if metric.fill is None:
            return tree
        return exp.Coalesce(this=tree, expressions=[exp.convert(metric.fill)])

    def _formula(self, metric: Metric) -> exp.Expr:
        parts = self._definitions.aggregates(Measure(metric=metric.name))
        if len({part.time for part in parts if part.time}) > 1:
            raise Untranslatable("its parts go by different dates")

        def written_out(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            part = self._tree(node.name)
            return exp.paren(part) if isinstance(part, exp.Binary) else part

        return self._definitions.tree(metric.formula).transform(written_out)

    def _aggregate(self, metric: Metric) -> exp.Expr:
        definitions = self._definitions
        table = self._catalog.table(metric.table or "")  # a view's has no mandatory filter
        assert table
        for key, reason in _TIMINGS.items():
            if getattr(metric.timing, key):
                raise Untranslatable(reason)
        conditions = [
            definitions.tree(sql) for sql in (metric.filter, table.mandatory_filter) if sql
        ]
        if metric.among or any(map(metric_calls, conditions)):
            raise Untranslatable("another metric chooses its rows")
        if table.has_broken_filter or carrying_routes(table.name, self._catalog.table):
            raise Untranslatable("a mandatory filter holds for it that it cannot say")
        if any(
            map(self._currencies.columns_in, (self._currencies.added_in(metric), metric.filter))
        ):
            raise Untranslatable("its amounts are in each row's own currency")
        tree = exp.paren(definitions.tree(metric.sql), copy=False)
        for each in (tree, *conditions):
            self._check(each, table)
        for call in list(tree.find_all(exp.AggFunc)):
            self._limit(call, conditions, table)
        plain: exp.Expr = tree.this.pop()
        return plain

    def _check(self, tree: exp.Expr, table: Table) -> None:
        if tree.find(exp.Query, exp.Window):
            raise Untranslatable("it has a subquery or a window function")
        for node in tree.find_all(exp.Column):
            column = table.column(node.name) if node.table == table.name and not node.db else None
            if column is None:
                raise Untranslatable("it reads another table through a join")
            is_zoned = column.kind == "instant" and self._catalog.conventions.timezone != "UTC"
            if is_zoned and not isinstance(node.parent, exp.Is | exp.Count):
                raise Untranslatable("it reads a time in the catalog's zone")

    def _limit(self, call: exp.Expr, conditions: list[exp.Expr], table: Table) -> None:
        """Puts the conditions inside the call, and makes it name its table."""
        if isinstance(call.parent, exp.Filter):
            conditions = [*conditions, call.parent.expression.this]
            call.parent.replace(call)
        if isinstance(call, exp.CountIf):
            conditions, counted = [*conditions, call.this], exp.Count(this=exp.Star())
            call = call.replace(counted)
        if isinstance(call.parent, exp.WithinGroup):
            values = [key.this for key in call.parent.expression.expressions]
        elif conditions and not isinstance(call, _FILTERABLE):
            raise Untranslatable("its filter cannot be put inside its aggregate")
        else:
            values = call.this.expressions if isinstance(call.this, exp.Distinct) else [call.this]
        for value in list(values):
            is_star = value is None or isinstance(value, exp.Star)
            kept = exp.convert(1) if is_star else value.copy()
            if conditions:
                kept = exp.case().when(exp.and_(*conditions), kept)
            elif not kept.find(exp.Column):
                marker = self._row_marker(table)
                kept = marker if is_star else exp.case().when(marker.is_(exp.null()).not_(), kept)
            if value is None:
                call.set("this", kept)
            else:
                value.replace(kept)

    def _row_marker(self, table: Table) -> exp.Column:
        """Returns a field that every row has, since COUNT(*) does not say whose rows it counts."""
        if table.column(ROW_FIELD):
            raise Untranslatable(f"its table has a column called {ROW_FIELD}")
        if len(table.key) != 1:
            self.counted.add(table.name)
        return exp.column(table.key[0] if len(table.key) == 1 else ROW_FIELD, table.name)


def identifier(name: str) -> exp.Identifier:
    """Returns the name, in quotes unless it is a plain word in one letter case."""
    is_reserved = name.lower() in _RESERVED
    is_plain = name.isidentifier() and name.isascii() and name in (name.lower(), name.upper())
    return exp.Identifier(this=name, quoted=is_reserved or not is_plain)


def _with_empty_parts_as_zero(tree: exp.Expr) -> exp.Expr:
    """In Steward a sum with no values adds nothing to another, where SQL gives no value."""
    holder = exp.paren(tree, copy=False)
    for call in list(holder.find_all(exp.Sum)):
        if call.find_ancestor(exp.Add, exp.Sub) and not isinstance(call.parent, exp.Coalesce):
            call.replace(exp.Coalesce(this=call.copy(), expressions=[exp.convert(0)]))
    plain: exp.Expr = holder.this.pop()
    return plain
