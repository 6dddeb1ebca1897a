"""Window functions over a metric, as metrics that are `of` it."""

from collections.abc import Callable

from sqlglot import exp

from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable
from steward.knowledge_ingest.semantic.dates import Dates, underlying
from steward.knowledge_ingest.semantic.expressions import EXCLUDING, Expressions, terms_of
from steward.knowledge_ingest.semantic.graph import Graph
from steward.knowledge_ingest.semantic.model import Dataset, Metric, named
from steward.knowledge_ingest.semantic.nested import AddPart, distinct_count
from steward.knowledge_ingest.semantic.tables import Tables
from steward.knowledge_ingest.semantic.timing import Frame, frame_of

# A window function, with the aggregates whose figure over all of the window's rows it gives.
_OVER: dict[type[exp.Expr], tuple[type[exp.Expr], ...]] = {
    exp.Sum: (exp.Sum, exp.Count, exp.CountIf),
    exp.Avg: (exp.Sum, exp.Count, exp.CountIf),
    exp.Min: (exp.Min,),
    exp.Max: (exp.Max,),
}


class Windows:
    def __init__(
        self,
        into: Imported,
        graph: Graph,
        expressions: Expressions,
        dates: Dates,
        tables: Tables,
        add_part: AddPart,
        entry_of: Callable[[Metric, exp.Expr], Entry],
    ) -> None:
        """`entry_of` gives the keys that compute a part of a metric's SQL."""
        self._into, self._graph, self._expressions = into, graph, expressions
        self._dates, self._tables = dates, tables
        self._add_part, self._entry_of = add_part, entry_of

    def entry(self, metric: Metric, window: exp.Window) -> Entry:
        """Returns the keys that compute one of the metric's window functions."""
        call = window.this
        if metric.last_by or not (isinstance(call, exp.Lag) or type(call) in _OVER):
            raise Untranslatable(f"Steward has no equal of its window function, {call.key.upper()}")
        home = self._graph.dataset(metric.table) if metric.table else self._date_owner(window)
        clauses = self._with_clauses_written_out(window, home, self._using(metric, call))
        frame = frame_of(self._dates, clauses)
        inner = self._entry_of(metric, call.this)
        base = self._dated(inner, home, frame)
        if "offset" in frame.keys:
            return {"of": self._add_part(base).name} | frame.keys
        sql = self._into.catalog.dialect
        summed = exp.maybe_parse(base.get("sql", "NULL"), dialect=sql).unnest()
        is_plain = isinstance(summed, _OVER[type(call)]) and not summed.find(exp.Distinct)
        if not is_plain or "over_time" in base:
            raise Untranslatable(
                f"its window takes the {call.key.upper()} of figures that do not combine that way"
            )
        total = {"of": self._add_part(base).name} | frame.keys
        if not isinstance(call, exp.Avg):
            return total
        # SQL's average is over the periods that have a figure.
        day: exp.Expr = exp.maybe_parse(self._into.sql(frame.time), dialect=sql)
        if isinstance(summed, exp.Sum):
            day = exp.case().when(exp.paren(summed.this).is_(exp.null()).not_(), day)
        days = self._add_part(base | {"sql": distinct_count(day).sql(sql)})
        parts = self._add_part(total), self._add_part({"of": days.name} | frame.keys)
        return {"formula": exp.Div(this=parts[0], expression=parts[1]).sql(sql)}

    def _using(self, metric: Metric, call: exp.Expr) -> tuple[str, ...]:
        """Returns the relationships of a window's metric, or of those that it is over."""
        names = (term for term in terms_of(call.this) if isinstance(term, exp.Column))
        used = filter(None, (self._expressions.metric_named(n, metric.table) for n in names))
        given = {each.using for each in (metric, *used) if each.using}
        if len(given) > 1:
            raise Untranslatable("it uses other relationships than the metric that it is over")
        return given.pop() if given else ()

    def _date_owner(self, window: exp.Window) -> Dataset:
        """Returns the table of a window's argument, for a metric that belongs to none."""
        for node in window.this.find_all(exp.Column):
            used = self._expressions.metric_named(node, "")
            if used is None:
                return self._expressions.owner(node)
            if dataset := named(self._graph.tables, used.table):
                return dataset
        raise Untranslatable("it does not say whose rows its window reads")

    def _with_clauses_written_out(
        self, window: exp.Window, home: Dataset, using: tuple[str, ...]
    ) -> exp.Window:
        window = window.copy()
        order = window.args["order"].expressions if window.args.get("order") else []
        for node in [*window.args.get("partition_by", ()), *(key.this for key in order)]:
            if node.name != EXCLUDING:
                node.replace(self._expressions.of_rows(node.copy(), home, using).unnest())
        return window

    def _dated(self, entry: Entry, home: Dataset, frame: Frame) -> Entry:
        """Returns a metric's keys, with the date of the frame in each of its aggregates."""
        dialect, metrics = self._into.catalog.dialect, self._into.metrics
        if "formula" not in entry:
            # The rows keep their own day, which an as-of join needs. A level has its date already.
            stored = underlying(frame.time)
            time = stored if self._dates.is_date(stored) else frame.time
            dating = self._tables.dating(home, time, frame.unit)
            own = map(self._into.sql, (time, frame.time))
            is_redated = "over_time" in entry and entry["time"] not in own
            if entry.get("table") != self._graph.tables[home].name or is_redated:
                raise Untranslatable("its window is over a metric with other rows or another date")
            return entry if "over_time" in entry else entry | dating

        def dated(name: str) -> Entry:
            return self._dated(metrics.get(name, {}), home, frame)

        tree = exp.maybe_parse(entry["formula"], dialect=dialect)
        if isinstance(tree, exp.Column):
            return dated(tree.name)
        for node in list(tree.find_all(exp.Column)):
            node.replace(self._add_part(dated(node.name)))
        return {"formula": tree.sql(dialect)}
