"""Checks the catalog files' metrics and dimensions against its tables."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from steward.catalog.entries import DimensionEntry, MetricEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import ColumnRef, Dimension, Metric, Table
from steward.catalog.names import Names
from steward.catalog.routes import routes_from
from steward.core.errors import ConfigError, did_you_mean

Spellings = dict[str, str]  # by the name in lower case


def resolve_dimensions(merged: Merged, names: Names) -> list[Dimension]:
    dimensions = []
    for placed in merged.dimensions.values():
        with merged.unless_stale(placed):
            dimensions.append(_dimension(placed, names))
    return dimensions


def resolve_metrics(merged: Merged, names: Names, dimensions: list[Dimension]) -> list[Metric]:
    splits = spellings(dimension.name for dimension in dimensions)
    valid = spellings(placed.name for placed in merged.metrics.values())
    while True:  # leaving one out can break the formulas that name it
        metrics = []
        for key in valid:
            with merged.unless_stale(merged.metrics[key]):
                metrics.append(_metric(merged.metrics[key], valid, splits, names))
        if len(metrics) == len(valid):
            break
        valid = spellings(metric.name for metric in metrics)
    try:
        TopologicalSorter({metric.name: metric.parts for metric in metrics}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        place = merged.metrics[cycle[0].lower()].place
        raise ConfigError(f"{place}: its formula needs itself: {' > '.join(cycle)}.") from error
    return metrics


def _dimension(placed: Placed[DimensionEntry], names: Names) -> Dimension:
    tree, reads = names.fragment(placed.entry.sql, f"{placed.place}.sql")
    if not reads or _aggregates(tree):
        raise ConfigError(f"{placed.place}.sql: a dimension reads columns and does not aggregate.")
    return Dimension(
        **placed.entry.model_dump(exclude={"sql", "also"}),
        also=tuple(names.dotted(name, f"{placed.place}.also") for name in placed.entry.also),
        name=placed.name,
        sql=tree.sql(names.dialect),
        reads=reads,
        column=reads[0] if isinstance(tree, exp.Column) else None,
        curated=placed.curated,
    )


def _metric(
    placed: Placed[MetricEntry], metrics: Spellings, dimensions: Spellings, names: Names
) -> Metric:
    entry, place = placed.entry, placed.place
    common = Metric(
        name=placed.name,
        description=entry.description,
        synonyms=entry.synonyms,
        format=entry.format,
        min=entry.min,
        max=entry.max,
        target=entry.target and known(entry.target, metrics, "metric", f"{place}.target"),
        grain=entry.grain,
        owner=entry.owner,
        pitfalls=entry.pitfalls,
        factors=tuple(known(n, metrics, "metric", f"{place}.factors") for n in entry.factors),
        explain_by=tuple(
            known(n, dimensions, "dimension", f"{place}.explain_by") for n in entry.explain_by
        ),
        curated=placed.curated,
    )
    if entry.formula and not (entry.sql or entry.table or entry.filter or entry.time):
        return _with_formula(common, names.parse(entry.formula, place), metrics, place, names)
    if entry.sql and entry.table and not entry.formula:
        return _with_aggregate(
            common, entry, names.table(entry.table, f"{place}.table"), place, names
        )
    raise ConfigError(f"{place}: give either `table` and `sql`, or `formula` alone.")


def _with_formula(
    metric: Metric, tree: exp.Expr, metrics: Spellings, place: str, names: Names
) -> Metric:
    parts = []
    for node in tree.find_all(exp.Column):
        parts.append(known(node.name, metrics, "metric", f"{place}.formula"))
        node.set("this", exp.to_identifier(parts[-1], quoted=True))
    if not parts or _aggregates(tree):
        raise ConfigError(f"{place}.formula: write arithmetic over other metrics, such as a / b.")
    update = {"formula": tree.sql(names.dialect), "parts": tuple(dict.fromkeys(parts))}
    return metric.model_copy(update=update)


def _with_aggregate(
    metric: Metric, entry: MetricEntry, home: Table, place: str, names: Names
) -> Metric:
    update: dict[str, object] = {"table": home.name}
    reads: list[ColumnRef] = []
    reachable = routes_from(home.name, lambda name: names.tables[name].joins)
    for key in ("sql", "filter", "time"):
        if not (written := getattr(entry, key)):
            continue
        tree, columns = names.fragment(written, f"{place}.{key}", home)
        if key == "sql" and not (_aggregates(tree) or tree.find(exp.Anonymous)):
            raise ConfigError(f"{place}.sql: it must aggregate, as in sum({written}).")
        for column in columns:
            if column.table not in reachable:
                raise ConfigError(
                    f"{place}.{key}: no many-to-one join leads from {home.name} to {column.table}. "
                    "Add one under `joins`, or change the metric's `table`."
                )
        update[key] = tree.sql(names.dialect)
        reads += columns if key != "time" else ()
    return metric.model_copy(update={**update, "reads": tuple(dict.fromkeys(reads))})


def _aggregates(tree: exp.Expr) -> bool:
    return any(not node.find_ancestor(exp.Query) for node in tree.find_all(exp.AggFunc))


def spellings(names: Iterable[str]) -> Spellings:
    return {name.lower(): name for name in names}


def known(name: str, valid: Spellings, kind: str, place: str) -> str:
    if name.lower() not in valid:
        raise ConfigError(f"{place}: unknown {kind} '{name}'.{did_you_mean(name, valid.values())}")
    return valid[name.lower()]
