"""dbt's saved queries as the catalog's."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from sqlglot import exp

from steward.knowledge_ingest.dbt.calls import (
    GRAINS,
    Call,
    checked_unit,
    read_call,
    templates_of,
    with_slots,
)
from steward.knowledge_ingest.dbt.manifest import Manifest, Node
from steward.knowledge_ingest.dbt.metrics import Metrics
from steward.knowledge_ingest.dbt.semantic import grain_of, words_of
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, filled

DAY = timedelta(1)
_TESTS = {"eq": "in", "gt": "gt", "gte": "gte", "lt": "lt", "lte": "lte"}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
Scalar = bool | int | float | str


def add_saved_queries(into: Imported, manifest: Manifest, metrics: Metrics) -> None:
    for node in manifest.every("saved_queries"):
        name, words, given = node["name"], words_of(node), node["query_params"]
        about = metrics.about(given.get("metrics") or [])
        with into.attempt_named("saved query", name, words["synonyms"], about):
            into.queries[name] = filled(words) | _SavedQuery(into, metrics, name, given).entry()


class _SavedQuery:
    def __init__(self, into: Imported, metrics: Metrics, name: str, given: Node) -> None:
        self._into, self._metrics, self._name, self._given = into, metrics, name, given
        self._rows = [rows for each in given.get("metrics") or () for rows in metrics.rows_of(each)]
        if not self._rows:
            raise Untranslatable("it has no metric")

    def entry(self) -> Entry:
        groups = [read_call(text) for text in self._given.get("group_by") or ()]
        grains = [self._grain(call) for call in groups if self._is_time(call)]
        if grains[1:]:
            raise Untranslatable("it groups by more than one grain of time")
        by = {str(call): self._field(call) for call in groups if not self._is_time(call)}
        limits, others = self._where()
        shown = {
            name: self._metrics.add_filtered(name, others, f"{name}_in_{self._name}")
            if others
            else name
            for name in self._given["metrics"]
        }
        parts = {"metrics": [*shown.values()], "by": [*by.values()], "grain": "".join(grains)}
        return filled(parts | limits) | self._order(by | shown)

    def _is_time(self, call: Call) -> bool:
        return all(rows.is_dated_by(call) for rows in self._rows)

    def _grain(self, call: Call) -> str:
        if call.date_part:
            raise Untranslatable("it goes by a part of the date")
        times = (rows.model.part("dimensions", rows.time or "") or {} for rows in self._rows)
        finest = max(
            (g for g in map(grain_of, times) if g in GRAINS), key=GRAINS.index, default="day"
        )
        return checked_unit(call.grain or finest, GRAINS)

    def _field(self, call: Call) -> str:
        """Returns the dimension or the `table.column` that the call stands for in every metric."""
        trees = [self._metrics.filters.value(rows, call) for rows in self._rows]
        if call.kind == "Entity" and len(set(trees)) > 1:
            trees = [self._metrics.filters.shared_key(self._rows, call)]
        if call.kind == "Metric" or not self._are_one_field(trees):
            raise Untranslatable(f"Steward cannot split all of its metrics by {call}")
        return self._into.field_for(trees[0], str(call).replace("__", "_"))

    def _where(self) -> tuple[Entry, tuple[str, ...]]:
        """Returns the period and the plain tests, and the filters that are neither."""
        starts, ends, where, others = [], [], [], []
        for template in templates_of(self._given, "where"):
            sql, texts = with_slots(template)
            tree = self._into.parse(sql).unnest()
            for part in tree.flatten() if isinstance(tree, exp.And) else [tree]:
                slots = {column.name for column in part.find_all(exp.Column)} & texts.keys()
                calls = [read_call(texts[slot]) for slot in slots]
                test = _plain_test(part) if len(calls) == 1 else None
                if test and self._is_time(calls[0]) and not calls[0].date_part:
                    start, end = _days(*test, self._grain(calls[0]))
                    starts.append(start)
                    ends.append(end)
                elif test and (field := self._tested_field(calls[0])):
                    where += _conditions(field, *test)
                else:
                    others.append(_as_template(part.sql(self._into.dialect), texts))
        start, end = max(filter(None, starts), default=None), min(filter(None, ends), default=None)
        return {"start": start, "end": end, "where": where}, tuple(others)

    def _tested_field(self, call: Call) -> str | None:
        """Returns nothing for a metric or a time, which each metric then tests for itself."""
        trees = {self._metrics.filters.value(rows, call) for rows in self._rows}
        is_plain = call.kind != "Metric" and not any(t.find(exp.TimestampTrunc) for t in trees)
        return self._field(call) if is_plain and self._are_one_field(trees) else None

    def _are_one_field(self, trees: Iterable[exp.Expr]) -> bool:
        return len({self._into.dimension_with(tree) or tree for tree in trees}) == 1

    def _order(self, shown: dict[str, str]) -> Entry:
        keys = [read_call(text) for text in self._given.get("order_by") or ()]
        limit = self._given.get("limit")
        if keys and str(keys[0]) in shown:
            order = {"sort": shown[str(keys[0])], "descending": keys[0].descending}
            return order | filled({"limit": limit})
        if limit is not None:
            raise Untranslatable("it keeps a few rows, and not by the order of a metric or a group")
        return {}


def _plain_test(tree: exp.Expr) -> tuple[str, list[Scalar], bool] | None:
    """Returns the test, the values and the negation of `column op constants`."""
    tree, negated = tree.unnest(), False
    if isinstance(tree, exp.Not):
        tree, negated = tree.this.unnest(), True
    if isinstance(tree, exp.Column):
        return "in", [not negated], False
    if not isinstance(tree.this, exp.Column):
        return None
    match tree:
        case exp.Is() if isinstance(tree.expression, exp.Null):
            return "missing", [], negated != bool(tree.args.get("negate"))
        case exp.NEQ():
            test, nodes, negated = "in", [tree.expression], not negated
        case exp.In():
            test, nodes = "in", tree.expressions
        case exp.Between():
            test, nodes = "between", [tree.args["low"], tree.args["high"]]
        case _:
            test, nodes = _TESTS.get(tree.key, ""), [tree.expression]
    values = [_constant(node) for node in nodes] if test else []
    known = [value for value in values if value is not None]
    return (test, known, negated) if values and known == values else None


def _constant(node: exp.Expr) -> Scalar | None:
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        node = node.this
    if node.is_number:
        return int(node.to_py()) if node.is_int else float(node.to_py())
    if isinstance(node, exp.Boolean):
        return bool(node.this)
    return node.name if node.is_string else None


def _conditions(field: str, test: str, values: list[Scalar], negated: bool) -> list[Entry]:
    """SQL's negation drops the rows that have no value, and Steward's keeps them."""
    condition = filled({"field": field, "test": test, "values": values, "negated": negated})
    has_value = {"field": field, "test": "missing", "negated": True}
    return [condition, has_value] if negated and test != "missing" else [condition]


def _days(
    test: str, values: Sequence[Scalar], negated: bool, grain: str
) -> tuple[date | None, date | None]:
    """Returns the first and last day whose period of that grain starts at a time that passes."""
    try:
        days = [date.fromisoformat(str(value).removesuffix(" 00:00:00")) for value in values]
    except ValueError:
        days = []
    if negated or len(days) != (2 if test == "between" else 1):
        raise Untranslatable("its filter on time is not one range of days")
    low = None if test in ("lt", "lte") else days[0] + DAY * (test == "gt")
    high = None if test in ("gt", "gte") else days[-1] - DAY * (test == "lt")
    return low and _next_start(low - DAY, grain), high and _next_start(high, grain) - DAY


def _next_start(day: date, grain: str) -> date:
    """Returns the first day of the period after the one that holds the day."""
    if grain not in _MONTHS:
        return day + DAY * (7 - day.weekday() if grain == "week" else 1)
    months = _MONTHS[grain]
    return day + relativedelta(day=1, months=months - (day.month - 1) % months)


def _as_template(sql: str, texts: dict[str, str]) -> str:
    for slot, text in texts.items():
        sql = sql.replace(slot, "{{" + text + "}}")
    return sql
