"""dbt's saved queries as the catalog's."""

from collections.abc import Iterable

from sqlglot import exp

from steward.knowledge_ingest.conditions import conditions_for, days_passing, plain_test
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
                test = plain_test(part) if len(calls) == 1 else None
                if test and self._is_time(calls[0]) and not calls[0].date_part:
                    start, end = days_passing(*test, self._grain(calls[0]))
                    starts.append(start)
                    ends.append(end)
                elif test and (field := self._tested_field(calls[0])):
                    where += conditions_for(field, *test)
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


def _as_template(sql: str, texts: dict[str, str]) -> str:
    for slot, text in texts.items():
        sql = sql.replace(slot, "{{" + text + "}}")
    return sql
