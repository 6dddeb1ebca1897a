"""What an intent's measures and fields mean: catalog entries, or ones made from a column."""

from functools import cache, lru_cache
from itertools import zip_longest

import sqlglot
from sqlglot import exp

from steward.agent.scope.asked_timing import with_asked_timing
from steward.agent.scope.calendar_fields import VALUES
from steward.agent.scope.heads import column_head, table_head
from steward.agent.scope.levels import with_asked_dates, with_asked_lifetime, with_assumed_level
from steward.agent.scope.metric_units import MetricUnits
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.model import Column, ColumnRef, Dimension, Kind, Metric, Table
from steward.catalog.routes import start_of_way, via_of
from steward.catalog.view import CatalogView

_FUNCTIONS = {"sum": exp.Sum, "avg": exp.Avg, "min": exp.Min, "max": exp.Max, "median": exp.Median}


class UnknownName(Exception):
    """It is not in the catalog, or not for this person."""


@lru_cache(maxsize=2000)
def _parsed(sql: str, dialect: str) -> exp.Expr:
    tree = sqlglot.parse_one(sql, dialect=dialect)
    for node in tree.walk():  # the places of its tokens are most of the work of each copy
        node._meta = None
    return tree


def own_columns(tree: exp.Expr) -> list[exp.Column]:
    """A fragment's columns, but not those of its subqueries."""
    return [node for node in tree.find_all(exp.Column) if not node.find_ancestor(exp.Query)]


class Definitions:
    def __init__(self, view: CatalogView) -> None:
        self.view = view
        self._units = MetricUnits(view, self.tree)
        # Each stage asks for the same few again, and every look-up checks the asker's access.
        self.metric = cache(self._metric)
        self.dimension = cache(self._dimension)
        self._aggregates = cache(self._find_aggregates)
        self.is_additive = cache(self._is_additive)

    def tree(self, fragment: str | None) -> exp.Expr:
        return _parsed(fragment or "NULL", self.view.dialect).copy()

    def table(self, name: str) -> Table:
        if table := self.view.table(name):
            return table
        raise UnknownName

    def column_at(self, reference: ColumnRef) -> Column:
        if column := self.view.column(*reference):
            return column
        raise UnknownName

    def column(self, field: Field) -> Column | None:
        """None for a dimension that is an expression."""
        reference = self.dimension(field).column
        return self.column_at(reference) if reference else None

    def _dimension(self, field: Field) -> Dimension:
        if not field.table:
            if dimension := self.view.dimension(field.name):
                return dimension
            if field.name in VALUES:  # its SQL only tells it from the others: see `is_calendar`
                return Dimension(name=field.name, sql=f"'{field.name}'", reads=())
            raise UnknownName
        column = self.column_at(ColumnRef(field.table, field.name))
        reference = ColumnRef(self.table(field.table).name, column.name)
        sql = exp.column(column.name, reference.table, quoted=True).sql(self.view.dialect)
        return Dimension(name=column.name, sql=sql, reads=(reference,), column=reference)

    def head(self, field: Field) -> str:
        """Returns the field's name in a result."""
        column = self.column(field) if field.table else None
        return (
            column_head(self.table(field.table), column) if column else self.dimension(field).name
        )

    def is_calendar(self, field: Field) -> bool:
        """Whether it is a part of the date that the query goes by, such as its weekday."""
        return not field.table and field.name in VALUES and not self.view.dimension(field.name)

    def kind_at(self, node: exp.Column) -> Kind | None:
        """The kind of a fragment's column, if the asker sees it."""
        column = self.view.column(node.table, node.name)
        return column.kind if column else None

    def is_personal(self, field: Field) -> bool:
        """A PII column that no one has made a dimension: its values point at single people."""
        column = self.column(field)
        return bool(field.table and column and column.pii)

    def same(self, one: Field, other: Field) -> bool:
        return one.via == other.via and self.dimension(one).sql == self.dimension(other).sql

    def home(self, field: Field) -> str:
        """The table from which all of the field's columns can be reached."""
        tables = [read.table for read in self.dimension(field).reads]
        homes = (t for t in tables if all(self.view.routes(t, other) for other in tables))
        return next(homes, tables[0] if tables else "")

    def _metric(self, measure: Measure) -> Metric:
        metric = with_assumed_level(self._written(measure), self.view, is_bare=not measure.metric)
        metric = self._units.in_whole_units(metric)
        if kept := measure.kept:
            reads = tuple(dict.fromkeys((*metric.reads, *kept.reads)))
            metric = metric.model_copy(update={"filter": kept.sql, "reads": reads})
        if not measure.unit:
            return metric
        if converted := self._units.in_unit(metric, measure.unit):
            return converted
        raise UnknownName

    def _written(self, measure: Measure) -> Metric:
        if measure.metric:
            if metric := self.view.metric(measure.metric):
                return metric
            raise UnknownName
        if measure.of is None:
            table = self.table(measure.rows_of)
            count = Metric(name=f"{table_head(table)}_count", table=table.name, sql="COUNT(*)")
            return with_asked_lifetime(count, measure, self.view)
        if self.is_calendar(measure.of):
            raise UnknownName
        dimension = self.dimension(measure.of)
        argument, via = self.tree(dimension.sql), measure.of.via
        for node in own_columns(argument) if via else ():
            node.set("db", exp.to_identifier(via_of(via, node.db), quoted=True))
        call: exp.Expr = exp.Count(this=exp.Distinct(expressions=[argument]))
        if measure.function in _FUNCTIONS:
            call = _FUNCTIONS[measure.function](this=argument)
        return Metric(
            name=f"{measure.function}_{self.head(measure.of)}",
            table=start_of_way(via) or self.home(measure.of),
            sql=call.sql(self.view.dialect),
            unit=measure.stored_in,
            reads=dimension.reads,
        )

    def aggregates(self, measure: Measure) -> list[Metric]:
        """The metric itself, or all that its formula rests on."""
        return list(self._aggregates(measure))

    def _find_aggregates(self, measure: Measure) -> list[Metric]:
        metric = self.metric(measure)
        parts = (found for name in metric.parts for found in self.aggregates(Measure(metric=name)))
        found = list({part.name: part for part in parts}.values()) or [metric]
        return [with_asked_timing(with_asked_dates(part, measure), measure) for part in found]

    def tables(self, measure: Measure) -> list[str]:
        return list(dict.fromkeys(metric.table or "" for metric in self.aggregates(measure)))

    def reaches(self, table: str, field: Field) -> bool:
        return self._leads_to(table, self.seen_from(table, field))

    def meets(self, table: str, field: Field) -> bool:
        """Whether some table that they see has both one row of `table` and one of the field's."""
        view, home = self.view, self.home(field)
        return any(
            any(map(view.sees_route, view.routes(start, table))) and self.reaches(start, field)
            for start in (home, *view.leading_to(home))
        )

    def seen_from(self, table: str, field: Field) -> Field:
        """The field, or the column that stands in for it where the table cannot reach it."""
        dimension = self.dimension(field)
        if not dimension.also or all(self.view.routes(table, r.table) for r in dimension.reads):
            return field
        others = (
            Field(table=column.table, name=column.column, via=via)
            for column, via in zip_longest(dimension.also, dimension.also_via, fillvalue="")
            if isinstance(column, ColumnRef) and self.view.column(*column)
        )
        return next((other for other in others if self._leads_to(table, other)), field)

    def _leads_to(self, table: str, field: Field) -> bool:
        view, via = self.view, field.via
        return all(
            any(
                map(view.sees_route, view.ways(table, end, via) if via else view.routes(table, end))
            )
            for end in {read.table for read in self.dimension(field).reads}
        )

    def target(self, measure: Measure) -> Measure | None:
        name = self.metric(measure).target
        return Measure(metric=name) if name and self.view.metric(name) else None

    def function(self, metric: Metric) -> str:
        """sum, count, distinct, avg, min, max or median if the metric is one such call, else ''."""
        call = _parsed(metric.sql or "NULL", self.view.dialect)
        while isinstance(call, exp.Paren | exp.Filter | exp.Coalesce | exp.Cast | exp.Round) or (
            isinstance(call, exp.Mul | exp.Div) and metric.is_rescaled
        ):
            call = call.this
        if isinstance(call.this, exp.Distinct):
            return "distinct" if isinstance(call, exp.Count) else ""
        if isinstance(call, exp.Count | exp.CountIf):
            return "count"
        return next((name for name, kind in _FUNCTIONS.items() if isinstance(call, kind)), "")

    def is_amount(self, metric: Metric) -> bool:
        """More rows make more of it, unlike an average or a ratio."""
        return self.function(self._aggregated(metric)) == "distinct" or self.is_additive(metric)

    def _is_additive(self, metric: Metric) -> bool:
        """Its groups add up to its total. Whether its periods do is `adds_up_over_time`."""
        sql = metric.formula or self._aggregated(metric).sql
        return self._linear(self.tree(sql), bool(metric.formula))

    def _aggregated(self, metric: Metric) -> Metric:
        """Returns the metric whose SQL gives the figure: for a conversion, the later one."""
        conversion = metric.timing.conversion
        return self.metric(Measure(metric=conversion.metric)) if conversion else metric

    def adds_up_over_time(self, measure: Measure) -> bool:
        """Whether its days add up to its months, as a flow's do and a level's do not."""
        spans_periods = any(p.timing.spans_periods or p.among for p in self.aggregates(measure))
        return self.is_additive(self.metric(measure)) and not spans_periods

    def _linear(self, node: exp.Expr, is_formula: bool) -> bool:
        node = node.unnest()
        if isinstance(node, exp.Add | exp.Sub):
            return self._linear(node.left, is_formula) and self._linear(node.right, is_formula)
        if isinstance(node, exp.Mul | exp.Div) and node.right.is_number:
            return self._linear(node.left, is_formula)
        if isinstance(node, exp.Mul) and node.left.is_number:
            return self._linear(node.right, is_formula)
        if is_formula:
            is_part = isinstance(node, exp.Column)
            return is_part and self.is_additive(self.metric(Measure(metric=node.name)))
        call = Metric(name="", sql=node.sql(self.view.dialect))
        return self.function(call) in ("sum", "count")

    def counted(self, metric: Metric) -> Field | None:
        """What a counting metric counts, so that its name can also stand for those things."""
        function = self.function(metric)
        if function == "distinct":
            counted = next(self.tree(metric.sql).find_all(exp.Distinct)).expressions
            if len(counted) == 1 and isinstance(counted[0], exp.Column):
                return Field(table=counted[0].table, name=counted[0].name, via=counted[0].db)
        return self.entity(metric.table) if function == "count" and metric.table else None

    def entity(self, name: str) -> Field | None:
        """The field that tells a table's rows apart for people."""
        table = self.table(name)
        if table.label:
            return Field(table=table.name, name=table.label, entity=True)
        return Field(table=table.name, name=table.key[0]) if len(table.key) == 1 else None
