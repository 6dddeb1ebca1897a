"""The metrics under a column's `meta.metrics`, as Lightdash has them."""

from collections import Counter

from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.dbt.manifest import Manifest, meta_of
from steward.knowledge_ingest.dbt.semantic import words_of
from steward.knowledge_ingest.imported import Imported, Untranslatable, aggregate, reference


def add_column_metrics(into: Imported, manifest: Manifest, tables: dict[str, Table]) -> None:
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
        about = [table.name, f"{table.name}.{column}"]
        with into.attempt_named("metric", name, words_of(metric)["synonyms"], about):
            if metric.keys() & {"sql", "filters"}:
                raise Untranslatable("its own SQL and filters are in another tool's language")
            call = aggregate(str(metric.get("type")), reference(table, column))
            is_its_own = counts[name] == 1 or (table.key == (column,) and name not in into.metrics)
            entry = {**words_of(metric), "table": table.name, "sql": into.sql(call)}
            if table.key == (column,) and isinstance(call, exp.Count):
                entry["synonyms"] += [table.path[-1], f"number of {table.path[-1]}"]
            into.metrics[name if is_its_own else f"{table.path[-1]}_{name}"] = entry
