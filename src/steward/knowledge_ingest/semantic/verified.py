"""Snowflake's verified queries as saved queries, where they only ask for the model's metrics."""

import sqlglot
from sqlglot import exp

from steward.catalog.words import identifier_key
from steward.knowledge_ingest.conditions import conditions_for, days_passing, plain_test
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, filled
from steward.knowledge_ingest.semantic.dates import Dates, truncation, underlying
from steward.knowledge_ingest.semantic.expressions import Expressions
from steward.knowledge_ingest.semantic.graph import Graph
from steward.knowledge_ingest.semantic.metrics import Metrics
from steward.knowledge_ingest.semantic.model import VerifiedQuery, named

_CLAUSES = {"expressions", "from_", "where", "group", "order", "limit"}
_VIEW_CLAUSES = {"this", "metrics", "dimensions", "where"}
_NOT_PLAIN = "it is more than metrics by dimensions, with plain filters"


class SavedQuery:
    """Reads `SELECT * FROM SEMANTIC_VIEW(…)`, or one grouped SELECT from one table or the view."""

    def __init__(
        self,
        into: Imported,
        graph: Graph,
        expressions: Expressions,
        dates: Dates,
        metrics: Metrics,
        query: VerifiedQuery,
    ) -> None:
        self._into, self._graph, self._expressions = into, graph, expressions
        self._dates, self._metrics, self._query = dates, metrics, query
        self._select = _parsed(query)
        self._source = self._select.args["from_"].this
        # Snowflake's analyst writes a logical table as __name.
        self._home = named(graph.tables, self._source.name.removeprefix("__"))
        self._time: exp.Expr | None = None  # that which dates all of its metrics

    def entry(self) -> Entry:
        measures, groups, conditions = self._clauses()
        metrics = {node: self._metric(node.unalias()) for node in measures}
        if not metrics:
            raise Untranslatable("it has no metric")
        taken = map(identifier_key, self._into.metrics)
        if {*map(identifier_key, (self._query.name, *self._query.words["synonyms"]))} & {*taken}:
            raise Untranslatable("a metric has its name")
        self._time = self._shared_time([*metrics.values()])
        values = {node: self._value(node.unalias()) for node in groups}
        grains = [self._grain(value) for value in values.values() if self._is_time(value)]
        if grains[1:]:
            raise Untranslatable("it groups by more than one grain of time")
        by = {
            node: self._into.field_for(value, node.alias_or_name.lower() or "group")
            for node, value in values.items()
            if not self._is_time(value)
        }
        parts = {"metrics": [*metrics.values()], "by": [*by.values()], "grain": "".join(grains)}
        entry = filled(self._query.words | parts | self._limits(conditions))
        return entry | self._order(by | metrics)

    def _clauses(self) -> tuple[list[exp.Expr], list[exp.Expr], list[exp.Expr]]:
        """Returns what is aggregated, what it is grouped by, and the conditions."""
        select, view = self._select, self._source.this
        if isinstance(view, exp.SemanticView):
            if _given(view) - _VIEW_CLAUSES or _given(select) & {"where", "group"}:
                raise Untranslatable(_NOT_PLAIN)
            if not select.is_star:
                raise Untranslatable(_NOT_PLAIN)
            measures, groups = (view.args.get(key) or [] for key in ("metrics", "dimensions"))
            return measures, groups, _conjuncts(view.args.get("where"))
        measures = [node for node in select.expressions if node.find(exp.AggFunc)]
        groups = [node for node in select.expressions if node not in measures]
        group = select.args.get("group") or exp.Group()
        keys = {self._selected(node) for node in group.expressions}
        if _given(group) - {"expressions", "all"} or not keys <= set(groups):
            raise Untranslatable(_NOT_PLAIN)
        where = select.args.get("where")
        return measures, groups, _conjuncts(where and where.this)

    def _metric(self, node: exp.Expr) -> str:
        """Returns the metric that is named, or that has this very SQL."""
        into, node = self._into, node.this if isinstance(node, exp.Agg) else node
        if isinstance(node, exp.Column):
            metric = self._expressions.metric_named(node, "")
            if metric and self._metrics.name(metric) in into.metrics:
                return self._metrics.name(metric)
        elif self._home:
            wanted = {
                "table": self._graph.tables[self._home].name,
                "sql": into.sql(self._value(node)),
            }
            for name, entry in into.metrics.items():
                is_plain = not (entry["hidden"] or entry.keys() & {"over_time", "filter"})
                if is_plain and wanted.items() <= entry.items():
                    return name
        raise Untranslatable(f"{node.sql(self._query.dialect)} is none of the imported metrics")

    def _value(self, node: exp.Expr) -> exp.Expr:
        """Returns an expression over stored columns."""
        node, columns = node.copy(), list(node.find_all(exp.Column))
        if not (self._home or columns):
            raise Untranslatable(_NOT_PLAIN)
        for column in node.find_all(exp.Column) if self._home else ():
            column.set("table", exp.to_identifier(self._home.name if self._home else ""))
        home = self._home or self._expressions.owner(columns[0])
        if self._graph.plays_role(home):
            ways = self._graph.ways_to_role(home)
            if len(ways) != 1:
                raise Untranslatable(f"several relationships lead to {home.name}")
            for column in node.find_all(exp.Column):
                column.set("table", exp.to_identifier(column.table or home.name))
            home = ways[0][0].many
        return self._expressions.of_rows(node, home).unnest()

    def _shared_time(self, names: list[str]) -> exp.Expr | None:
        times = {time for name in names for time in self._metrics.times(name)}
        return underlying(time) if len(times) == 1 and (time := times.pop()) else None

    def _is_time(self, value: exp.Expr) -> bool:
        if not self._dates.is_date(value):
            return False
        if underlying(value) != self._time:
            raise Untranslatable("it goes by another date than that of its metrics")
        return True

    def _grain(self, value: exp.Expr) -> str:
        if not (truncation(value) or self._dates.kind(value) == "date"):
            raise Untranslatable("it goes by the time of day")
        return truncation(value) or "day"

    def _limits(self, conditions: list[exp.Expr]) -> Entry:
        starts, ends, where = [], [], []
        for condition in conditions:
            test, subject = plain_test(condition), condition.find(exp.Column)
            if not (test and subject):
                raise Untranslatable(_NOT_PLAIN)
            value = self._value(subject)
            if self._is_time(value):
                # Only these two cut a timestamp at the turn of a day.
                grain = "day" if test[0] in ("gte", "lt") and not truncation(value) else ""
                start, end = days_passing(*test, grain or self._grain(value))
                starts.append(start)
                ends.append(end)
            else:
                where += conditions_for(self._into.field_for(value, subject.name.lower()), *test)
        start, end = max(filter(None, starts), default=None), min(filter(None, ends), default=None)
        return {"start": start, "end": end, "where": where}

    def _order(self, shown: dict[exp.Expr, str]) -> Entry:
        order, limit = self._select.args.get("order"), self._select.args.get("limit")
        first = order.expressions[0] if order else None
        key = first and self._selected(first.this, list(shown))
        if first and key in shown and (not limit or limit.expression.is_int):
            kept = {"limit": int(limit.expression.name)} if limit else {}
            return {"sort": shown[key], "descending": bool(first.args.get("desc"))} | kept
        if limit:
            raise Untranslatable("it keeps a few rows, and not by the order of a metric or a group")
        return {}

    def _selected(self, key: exp.Expr, shown: list[exp.Expr] | None = None) -> exp.Expr | None:
        """Returns what a key of GROUP BY or ORDER BY stands for: by its place, name or SQL."""
        listed = self._select.expressions
        if key.is_int:
            return listed[int(key.name) - 1] if 0 < int(key.name) <= len(listed) else None
        name = key.name.lower() if isinstance(key, exp.Column) else None
        alike = (
            n for n in shown or listed if n.alias_or_name.lower() == name or n.unalias() == key
        )
        return next(alike, None)


def _parsed(query: VerifiedQuery) -> exp.Select:
    try:
        [tree] = filter(None, sqlglot.parse(query.sql, dialect=query.dialect))
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        raise Untranslatable("its SQL is not one query that Steward can read") from None
    is_single = isinstance(tree, exp.Select) and len(list(tree.find_all(exp.Select))) == 1
    if not (isinstance(tree, exp.Select) and is_single and "from_" in _given(tree)):
        raise Untranslatable(_NOT_PLAIN)
    if _given(tree) - _CLAUSES or tree.find(exp.Window):
        raise Untranslatable(_NOT_PLAIN)
    return tree


def _given(node: exp.Expr) -> set[str]:
    return {key for key, value in node.args.items() if value}


def _conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.unnest()
    return list(condition.flatten()) if isinstance(condition, exp.And) else [condition]
