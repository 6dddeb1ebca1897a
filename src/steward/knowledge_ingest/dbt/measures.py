"""One of dbt's measures, or a simple metric that has no measure, as a Steward aggregate."""

from dataclasses import dataclass

from sqlglot import exp

from steward.knowledge_ingest.dbt.calls import GRAINS
from steward.knowledge_ingest.dbt.filters import Rows
from steward.knowledge_ingest.dbt.manifest import Node
from steward.knowledge_ingest.dbt.semantic import Model, Semantics, grain_of
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, aggregate


@dataclass(frozen=True)
class Measure:
    model: Model
    node: Node

    @property
    def rows(self) -> Rows:
        return Rows(self.model, self.node.get("agg_time_dimension") or self.model.default_time)

    @property
    def is_level(self) -> bool:
        return bool(self.node.get("non_additive_dimension"))

    @property
    def time(self) -> Node | None:
        return self.model.part("dimensions", self.rows.time or "")


def entry_of(measure: Measure, into: Imported, semantics: Semantics) -> Entry:
    """Returns the keys that compute the measure over all of its rows."""
    model = measure.model
    call = _call(measure.node, semantics.expression(model, measure.node))
    entry = {"table": model.table.name, "sql": into.sql(call)}
    if measure.time:
        entry["time"] = into.sql(semantics.expression(model, measure.time))
        if (grain := grain_of(measure.time)) in GRAINS[1:]:
            entry["grain"] = grain
    if level := measure.node.get("non_additive_dimension"):
        return entry | _level(measure, level, into, semantics)
    return entry


def _call(node: Node, value: exp.Expr) -> exp.Expr:
    """An approximate percentile is computed exactly, since no two engines approximate alike."""
    kind, options = node["agg"].lower(), node.get("agg_params") or {}
    if kind != "percentile":
        return aggregate(kind, value)
    is_discrete = options.get("use_discrete_percentile")
    function = exp.PercentileDisc if is_discrete else exp.PercentileCont
    if (fraction := options.get("percentile")) is None or not 0 <= fraction <= 1:
        raise Untranslatable("its percentile is not between 0 and 1")
    return exp.WithinGroup(
        this=function(this=exp.convert(fraction)),
        expression=exp.Order(expressions=[exp.Ordered(this=value, nulls_first=False)]),
    )


def _level(measure: Measure, level: Node, into: Imported, semantics: Semantics) -> Entry:
    model = measure.model
    if not measure.time or level["name"] != measure.rows.time:
        raise Untranslatable("it takes the first or last rows by another date than its own")
    entry: Entry = {"over_time": "last" if level.get("window_choice") == "max" else "first"}
    entities = [model.part("entities", name) for name in level.get("window_groupings") or ()]
    if not all(entities):
        raise Untranslatable(f"one of its window groupings is no entity of {model.node['name']}")
    if entities:
        per = [into.sql(semantics.expression(model, each)) for each in entities if each]
        entry |= {"per": per, "carry": False}  # dbt looks only at the rows of each period
    return entry
