"""Metrics that aggregate, for each row of their table, an aggregate of the rows below it."""

from collections.abc import Callable

from sqlglot import exp

from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable
from steward.knowledge_ingest.semantic.expressions import Expressions
from steward.knowledge_ingest.semantic.graph import Graph
from steward.knowledge_ingest.semantic.model import Dataset

AddPart = Callable[[Entry], exp.Column]  # adds a hidden metric, and returns its name
_WHY = "it aggregates at another table's grain"
_SAME_AS_INNER = {(exp.Sum, exp.Sum), (exp.Sum, exp.Count), (exp.Min, exp.Min), (exp.Max, exp.Max)}


class Nested:
    def __init__(
        self, into: Imported, graph: Graph, expressions: Expressions, add_part: AddPart
    ) -> None:
        self._into, self._graph, self._expressions = into, graph, expressions
        self._add_part = add_part

    def entry(self, call: exp.Expr, home: Dataset, time: exp.Expr | None) -> Entry:
        """Returns the keys for a written-out aggregate. `time` dates the rows of `home`."""
        rows = {"table": self._graph.tables[home].name, "sql": "COUNT(*)"}
        if condition := _counted_if(call, self._graph.tables[home].key):
            tests = condition.transform(lambda node: self._for_each_row(node, home))
            return rows | {"filter": self._into.sql(tests)}
        inner = call.this.unnest()
        if not isinstance(inner, exp.AggFunc) or inner.find(exp.Distinct):
            raise Untranslatable(_WHY)
        if time is None:
            raise Untranslatable(f"{_WHY}, and the rows of {home.name} have no single date")
        entry, key = self._below(inner, home)
        entry |= {"filter": self._into.sql(_is_known(key)), "time": self._into.sql(time)}
        if (type(call), type(inner)) in _SAME_AS_INNER:
            return entry
        if not (isinstance(call, exp.Avg) and isinstance(inner, exp.Sum | exp.Count)):
            raise Untranslatable(_WHY)
        # A row with nothing below it has a count, which is 0, but no sum.
        if isinstance(inner, exp.Sum):
            summed = exp.case().when(_is_known(inner.this), key)
            rows = entry | {"sql": self._into.sql(distinct_count(summed))}
        parts = (self._add_part(each | {"time": entry["time"]}) for each in (entry, rows))
        return {"formula": self._into.sql(exp.Div(this=next(parts), expression=next(parts)))}

    def _for_each_row(self, node: exp.Expr, home: Dataset) -> exp.Expr:
        """Returns `metric(…)` in place of an aggregate."""
        if not isinstance(node, exp.AggFunc):
            return node
        entry, key = self._below(node, home)
        part = self._add_part(entry | ({"fill": 0} if isinstance(node, exp.Count) else {}))
        return exp.Anonymous(this="metric", expressions=[exp.Literal.string(part.name), key])

    def _below(self, inner: exp.Expr, home: Dataset) -> tuple[Entry, exp.Column]:
        """Returns the inner aggregate as a metric, and the key of `home` that its rows lead to."""
        read = self._expressions.datasets_in(inner)
        ways = self._graph.ways(read.pop(), home) if len(read) == 1 else []
        is_deeper = len(list(inner.find_all(exp.AggFunc))) > 1
        if is_deeper or len(ways) != 1 or not ways[0] or any(link.role for link in ways[0]):
            raise Untranslatable(_WHY)
        [way] = ways
        keys = way[-1].entry.get("one", ())
        if len(keys) != 1 or any(link.entry.get("valid") for link in way):
            raise Untranslatable(f"{_WHY}, by a join that is not on one key")
        entry = {"table": self._graph.tables[way[0].many].name, "sql": self._into.sql(inner)}
        return entry, self._graph.column((), home, keys[0].rpartition(".")[2])


def distinct_count(value: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[value]))


def _is_known(value: exp.Expr) -> exp.Expr:
    operand = value.copy() if isinstance(value, exp.Column) else exp.paren(value)
    return exp.not_(operand.is_(exp.null()))


def _counted_if(call: exp.Expr, key: tuple[str, ...]) -> exp.Expr | None:
    """Returns the condition, if the call counts the rows that meet one."""
    if isinstance(call, exp.CountIf):
        condition: exp.Expr = call.this
        return condition
    value = call.this.expressions[0] if isinstance(call.this, exp.Distinct) else call.this
    value = value.unnest()
    branches = value.args["ifs"] if isinstance(value, exp.Case) and not value.this else [value]
    if len(branches) != 1 or not isinstance(branch := branches[0], exp.If):
        return None
    then, other = branch.args["true"], value.args.get("default") or value.args.get("false")
    is_one = then == exp.convert(1) and not isinstance(call.this, exp.Distinct)
    if isinstance(call, exp.Count):
        is_row = is_one or (isinstance(then, exp.Column) and (then.name,) == key)
        counts = is_row and other in (None, exp.null())
    else:
        counts = isinstance(call, exp.Sum) and is_one and other in (None, exp.convert(0))
    return branch.this if counts else None
