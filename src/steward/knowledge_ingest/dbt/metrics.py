"""dbt's metrics and measures as Steward's metrics."""

from collections import Counter
from collections.abc import Sequence

from sqlglot import exp

from steward.catalog.model import Table
from steward.catalog.words import identifier_key
from steward.knowledge_ingest.dbt.manifest import Manifest, Node, meta_of
from steward.knowledge_ingest.dbt.semantic import Model, Semantics, default_time, grain_of, words_of
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, aggregate, reference

MAX_NESTING = 20
_LACKING = {
    "cumulative": "Steward's metrics do not accumulate over time",
    "conversion": "it is a funnel; see `entities` and `events` in the catalog",
}


class Metrics:
    def __init__(self, into: Imported, manifest: Manifest, semantics: Semantics) -> None:
        self._into, self._semantics = into, semantics
        self._nodes = {node["name"]: node for node in manifest.every("metrics")}
        self._measures = {
            measure["name"]: (model, measure)
            for model in semantics.models.values()
            for measure in model.node.get("measures") or ()
        }

    def add_all(self) -> None:
        for name, node in self._nodes.items():
            with self._into.attempt(f"the metric {name}"):
                helpers: dict[str, Entry] = {}
                entry = self._translate(name, node, [], helpers, 0)
                own = meta_of(node).get("steward") or {}
                self._into.metrics |= {**helpers, name: {**words_of(node), **entry, **own}}
        inputs = ((node.get("type_params") or {}).get("measure") for node in self._nodes.values())
        used = {measure["name"] for measure in inputs if measure}
        for name, (model, measure) in self._measures.items():
            if name not in used and name not in self._nodes:
                with self._into.attempt(f"the measure {name}"):
                    self._into.metrics[name] = words_of(measure) | self._simple(model, measure, [])
        # A label that is just a name again, its own or another's, only makes Steward ask.
        names = set(map(identifier_key, self._into.metrics))
        for metric in self._into.metrics.values():
            metric["synonyms"] = [
                s for s in metric.get("synonyms", ()) if identifier_key(s) not in names
            ]

    def _translate(
        self, name: str, node: Node, filters: list[str], helpers: dict[str, Entry], depth: int
    ) -> Entry:
        kind, given = node.get("type"), node.get("type_params")
        if not given:
            raise Untranslatable("it is in the format that dbt dropped in version 1.6")
        if kind not in ("simple", "ratio", "derived") or depth > MAX_NESTING:
            raise Untranslatable(_LACKING.get(str(kind), "Steward has no such type of metric"))
        filters = [*filters, *_templates(node)]
        if kind == "simple":
            return self._of_measure(node, given, filters)

        def part(used: Node) -> exp.Expr:
            if used.get("offset_window") or used.get("offset_to_grain"):
                raise Untranslatable("it compares periods; ask for that comparison instead")
            if used["name"] not in self._nodes:
                raise Untranslatable(f"the manifest has no metric {used['name']}")
            added = [*filters, *_templates(used)]
            own = f"{name}_{used.get('alias') or used['name']}" if added else used["name"]
            while added and (own in helpers or own in self._nodes):
                own += "_part"
            entry = self._translate(own, self._nodes[used["name"]], added, helpers, depth + 1)
            helpers.update({own: {"description": f"A part of {name}.", **entry}} if added else {})
            return exp.column(own, quoted=True)

        if kind == "ratio":
            ratio = exp.Div(this=part(given["numerator"]), expression=part(given["denominator"]))
            is_percent = "%" in (node.get("label") or "")
            return {"formula": self._into.sql(ratio), "format": "percent" if is_percent else None}
        parts = {
            (used.get("alias") or used["name"]).lower(): part(used) for used in given["metrics"]
        }
        tree = self._into.parse(given["expr"])
        if unknown := {column.name.lower() for column in tree.find_all(exp.Column)} - parts.keys():
            raise Untranslatable(f"it names {min(unknown)}, which is none of its metrics")
        formula = tree.transform(
            lambda node: parts[node.name.lower()].copy() if isinstance(node, exp.Column) else node
        )
        return {"formula": formula.sql(self._into.catalog.dialect)}

    def _of_measure(self, node: Node, given: Node, filters: list[str]) -> Entry:
        used = given.get("measure") or given
        if own := given.get("metric_aggregation_params"):  # since dbt 1.12, with no measure
            model = self._semantics.models.get(own["semantic_model"])
            measure = {**own, "name": node["name"], "expr": given.get("expr") or own.get("expr")}
        else:
            model, measure = self._measures.get(used["name"], (None, {}))
        if model is None:
            raise Untranslatable("its model has no table here")
        return self._simple(
            model, measure, [*filters, *_templates(used)], used.get("fill_nulls_with")
        )

    def _simple(
        self, model: Model, measure: Node, filters: Sequence[str], empty: float | None = None
    ) -> Entry:
        options = measure.get("agg_params") or {}
        if measure.get("non_additive_dimension"):
            raise Untranslatable("it takes only the first or last rows of a period")
        if options.get("use_approximate_percentile"):
            raise Untranslatable("each engine approximates a percentile differently")
        kind = measure["agg"].lower()
        value = self._semantics.expression(model, measure)
        if kind == "percentile" or options.get("use_discrete_percentile"):
            function = (
                exp.PercentileDisc if options.get("use_discrete_percentile") else exp.PercentileCont
            )
            call: exp.Expr = exp.WithinGroup(
                this=function(this=exp.convert(options.get("percentile") or 0.5)),
                expression=exp.Order(expressions=[exp.Ordered(this=value, nulls_first=False)]),
            )
        else:
            call = aggregate(kind, value)
        call = call if empty is None else exp.Coalesce(this=call, expressions=[exp.convert(empty)])
        entry = {"table": model.table.name, "sql": self._into.sql(call)}
        time = measure.get("agg_time_dimension") or default_time(model)
        if dimension := model.part("dimensions", time or ""):
            entry["time"] = self._into.sql(self._semantics.expression(model, dimension))
            if (grain := grain_of(dimension)) in ("week", "month", "quarter", "year"):
                entry["grain"] = grain
        if conditions := [self._semantics.condition(model, each, time) for each in filters]:
            entry["filter"] = self._into.sql(exp.and_(*conditions))
        return entry


def add_column_metrics(into: Imported, manifest: Manifest, tables: dict[str, Table]) -> None:
    """Those under a column's `meta.metrics`, as Lightdash has them."""
    found = [
        (table, column, name, metric)
        for key, table in tables.items()
        for column, node in (manifest.relations[key].get("columns") or {}).items()
        if isinstance(metrics := meta_of(node).get("metrics"), dict)
        for name, metric in metrics.items()
        if isinstance(metric, dict)
    ]
    counts = Counter([*into.metrics, *(name for _, _, name, _ in found)])
    for table, column, name, metric in found:
        with into.attempt(f"the metric {name} of {table.name}"):
            if metric.keys() & {"sql", "filters"}:
                raise Untranslatable("its own SQL and filters are in another tool's language")
            call = aggregate(str(metric.get("type")), reference(table, column))
            is_its_own = counts[name] == 1 or (table.key == (column,) and name not in into.metrics)
            entry = {**words_of(metric), "table": table.name, "sql": into.sql(call)}
            if table.key == (column,) and isinstance(call, exp.Count):
                entry["synonyms"] += [table.path[-1], f"number of {table.path[-1]}"]
            into.metrics[name if is_its_own else f"{table.path[-1]}_{name}"] = entry


def _templates(node: Node) -> list[str]:
    written = node.get("filter") or {}
    filters = written.get("where_filters", [written] if written else [])
    return [each["where_sql_template"] for each in filters]
