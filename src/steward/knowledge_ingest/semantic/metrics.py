"""Imports a model's metrics."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from sqlglot import exp

from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, aggregate
from steward.knowledge_ingest.semantic.dates import Dates, truncation
from steward.knowledge_ingest.semantic.expressions import (
    CALLS,
    MAX_NESTING,
    Expressions,
    parse,
    terms_of,
)
from steward.knowledge_ingest.semantic.graph import Graph
from steward.knowledge_ingest.semantic.model import Dataset, Metric, Model
from steward.knowledge_ingest.semantic.nested import Nested
from steward.knowledge_ingest.semantic.tables import Tables
from steward.knowledge_ingest.semantic.timing import level_date
from steward.knowledge_ingest.semantic.windows import Windows


class Metrics:
    def __init__(
        self,
        into: Imported,
        model: Model,
        graph: Graph,
        expressions: Expressions,
        dates: Dates,
        tables: Tables,
    ) -> None:
        self._into, self._model, self._graph = into, model, graph
        self._expressions, self._dates, self._tables = expressions, dates, tables
        self._nested = Nested(into, graph, expressions, self._add_part)
        self._windows = Windows(
            into, graph, expressions, dates, tables, self._add_part, self._entry
        )
        self._all = [*model.metrics, *self._measures()]
        self._names = Counter(metric.name.lower() for metric in self._all)
        self._under_way: list[Metric] = []
        self._failed: dict[Metric, Untranslatable] = {}

    def add_all(self) -> None:
        into = self._into
        for metric in (each for each in self._all if not each.is_passed_over):
            name, about = self.name(metric), self._expressions.about(metric, metric.table)
            with (
                into.attempt(f"the metric {name}")
                if metric.hidden
                else into.attempt_named("metric", name, metric.words["synonyms"], about)
            ):
                self._add(metric)
        self._keep_own_dates()

    def name(self, metric: Metric) -> str:
        is_shared = metric.table and self._names[metric.name.lower()] > 1
        return f"{metric.table}_{metric.name}" if is_shared else metric.name

    def times(self, name: str) -> Iterator[exp.Expr | None]:
        """Yields what dates each aggregate of an imported metric."""
        entry, dialect = self._into.metrics[name], self._into.catalog.dialect
        if "table" in entry:
            own = self._into.tables.get(entry["table"], {}).get("time")
            default = exp.column(own, entry["table"], quoted=True) if own else None
            yield exp.maybe_parse(entry["time"], dialect=dialect) if "time" in entry else default
            return
        formula = exp.maybe_parse(entry.get("formula", "NULL"), dialect=dialect)
        parts = [node.name for node in formula.find_all(exp.Column)] or [entry["of"]]
        for part in parts:
            yield from self.times(part)

    def _measures(self) -> Iterator[Metric]:
        """Yields the fields that have a default aggregation, as metrics."""
        for dataset in self._graph.tables:
            for field in (each for each in dataset.fields if each.aggregation):
                with self._into.attempt(f"the measure {field.name}"):
                    value = exp.column(field.name, dataset.name, quoted=True)
                    yield Metric(
                        name=field.name,
                        words=field.words,
                        sql=aggregate(field.aggregation, value).sql(field.dialect),
                        dialect=field.dialect,
                        table=dataset.name,
                        hidden=field.is_passed_over,
                    )

    def _add(self, metric: Metric) -> str:
        """Adds the metric and those that it names, unless they are there. Returns its name."""
        name, metrics = self.name(metric), self._into.metrics
        if metric in self._failed:
            raise self._failed[metric]
        if metric in self._under_way or len(self._under_way) > MAX_NESTING:
            raise Untranslatable("it is defined by itself")
        if not (name in metrics or metric.is_passed_over):
            self._under_way.append(metric)
            try:
                metrics[name] = metric.words | {"hidden": metric.hidden} | self._entry(metric)
            except Untranslatable as why:
                self._failed[metric] = why
                for part in [each for each in metrics if each.startswith(f"{name}__part_")]:
                    del metrics[part]
                raise
            finally:
                self._under_way.pop()
        return name

    def _add_part(self, entry: Entry) -> exp.Column:
        """Adds a hidden part of the metric that is under way, and returns its name."""
        names = (f"{self.name(self._under_way[-1])}__part_{number}" for number in count(1))
        name = next(each for each in names if each not in self._into.metrics)
        self._into.metrics[name] = entry | {"hidden": True, "description": "", "synonyms": []}
        return exp.column(name, quoted=True)

    def _entry(self, metric: Metric, tree: exp.Expr | None = None) -> Entry:
        """Returns the keys that compute the metric, or that part of its SQL."""
        tree = (tree or parse(metric)).unnest()
        terms = list(terms_of(tree))
        calls = [term for term in terms if not isinstance(term, exp.Column | exp.Window)]
        if not terms:
            raise Untranslatable("it aggregates nothing")
        if isinstance(tree, exp.Window):
            return self._windows.entry(metric, tree)
        homes = {self._home(metric, call, calls) for call in calls}
        if calls == terms and len(homes) == 1:
            [home] = homes
            rows = self._expressions.of_rows(tree, home, metric.using)
            if tree in calls or not any(map(_is_nested, terms_of(rows))):
                return self._aggregate(metric, home, rows)
        if metric.last_by:
            raise Untranslatable("it has non-additive dimensions, and is no plain aggregate")

        def as_name(node: exp.Expr) -> exp.Expr:
            if isinstance(node, exp.Column):
                return exp.column(self._used(metric, node), quoted=True)
            if isinstance(node, exp.Window):
                return self._add_part(self._windows.entry(metric, node))
            if not isinstance(node, CALLS):
                return node
            home = self._home(metric, node, calls)
            rows = self._expressions.of_rows(node, home, metric.using)
            return self._add_part(self._aggregate(metric, home, rows))

        return {"formula": self._into.sql(tree.transform(as_name))}

    def _used(self, metric: Metric, node: exp.Column) -> str:
        """Adds the metric that another names, and returns its name in the catalog."""
        used = self._expressions.metric_named(node, metric.table)
        if used is None:
            raise Untranslatable(f"{node.sql()} is not a metric, and is not aggregated")
        try:
            return self._add(used)
        except Untranslatable as why:
            if used in self._under_way:
                raise
            raise Untranslatable(f"it needs {used.name}, which is skipped") from why

    def _home(self, metric: Metric, call: exp.Expr, calls: list[exp.Expr]) -> Dataset:
        """Returns the table whose rows the call aggregates: that which leads to all it reads."""
        graph = self._graph
        if metric.table:
            homes = [graph.dataset(metric.table)]
        else:
            # COUNT(*) goes with the rest of its metric.
            reading = [call] if call.find(exp.Column) else calls
            columns = (node for each in reading for node in each.find_all(exp.Column))
            read = {self._expressions.owner(node) for node in columns}
            if not call.find(exp.Column) and len(read := read or set(self._model.datasets)) > 1:
                raise Untranslatable(f"it does not say whose rows {call.sql()} reads")
            homes = [each for each in read if all(graph.ways(each, end) for end in read)]
        if not homes:
            raise Untranslatable("it aggregates tables that no many-to-one relationships connect")
        if graph.plays_role(homes[0]):
            raise Untranslatable(f"it aggregates {homes[0].name}, which is only a role of a table")
        return homes[0]

    def _aggregate(self, metric: Metric, home: Dataset, rows: exp.Expr) -> Entry:
        into, table = self._into, self._graph.tables[home]
        using = [name.lower() for name in metric.using]
        if missing := set(using) - {link.name.lower() for link in self._graph.links}:
            raise Untranslatable(f"it needs the relationship {min(missing)}, which is skipped")
        time = self._tables.time(home, using)
        if _is_nested(rows):
            if metric.last_by or metric.using:
                raise Untranslatable("it aggregates at another table's grain")
            scouted = table.time and self._graph.column((), home, table.time)
            return self._nested.entry(rows, home, time or scouted or None)
        read = self._expressions.datasets_in(rows)
        if not all(self._graph.ways(home, each) for each in read):
            raise Untranslatable("it aggregates at another table's grain")
        entry = {"table": table.name, "sql": into.sql(rows.transform(_exact_percentile))}
        if metric.last_by:
            return entry | self._level(metric, home)
        own = into.tables.get(table.name, {}).get("time")
        is_tables_own = own and time == self._graph.column((), home, own)
        return entry if is_tables_own or time is None else entry | {"time": into.sql(time)}

    def _level(self, metric: Metric, home: Dataset) -> Entry:
        """Snowflake takes the rows that sort last, so a descending order gives the first date."""
        if len({key.descending for key in metric.last_by}) > 1:
            raise Untranslatable("its non-additive dimensions are sorted in different directions")
        names = (exp.column(key.field, key.table or None) for key in metric.last_by)
        keys = [self._expressions.of_rows(name, home, metric.using) for name in names]
        time = level_date(self._dates, keys)
        take = "first" if metric.last_by[0].descending else "last"
        return self._tables.dating(home, time, truncation(time)) | {"over_time": take}

    def _keep_own_dates(self) -> None:
        """A metric with no `time` takes that of its table's others, which may be another date."""
        entries = self._into.metrics.values()
        dated = {entry["table"] for entry in entries if "time" in entry and not entry["hidden"]}
        for entry in entries:
            own = self._into.tables.get(entry.get("table", ""), {}).get("time")
            if own and entry["table"] in dated and "time" not in entry:
                entry["time"] = self._into.sql(exp.column(own, entry["table"], quoted=True))


def _is_nested(call: exp.Expr) -> bool:
    return isinstance(call, exp.AggFunc) and len(list(call.find_all(exp.AggFunc))) > 1


def _exact_percentile(node: exp.Expr) -> exp.Expr:
    """No two engines approximate alike, so a percentile is computed exactly."""
    if not isinstance(node, exp.ApproxQuantile):
        return node
    order = exp.Order(expressions=[exp.Ordered(this=node.this, nulls_first=False)])
    return exp.WithinGroup(this=exp.PercentileCont(this=node.args["quantile"]), expression=order)
