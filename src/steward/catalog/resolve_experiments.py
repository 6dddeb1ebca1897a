"""Checks the catalog files' experiments against its tables and metrics."""

from steward.catalog.entries import ExperimentEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import ColumnRef, Experiment, Metric
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import known, spellings
from steward.catalog.routes import routes_from
from steward.core.errors import ConfigError


def resolve_experiments(merged: Merged, names: Names, metrics: list[Metric]) -> list[Experiment]:
    valid = [metric.name for metric in metrics]
    return [_experiment(placed, names, valid) for placed in merged.experiments.values()]


def _experiment(placed: Placed[ExperimentEntry], names: Names, metrics: list[str]) -> Experiment:
    entry, place = placed.entry, placed.place
    variant = names.dotted(entry.variant, f"{place}.variant")
    unit = names.dotted(entry.unit, f"{place}.unit") if entry.unit else None
    reads: list[ColumnRef] = [variant, *([unit] if unit else [])]
    condition = None
    if entry.filter:
        tree, columns = names.fragment(entry.filter, f"{place}.filter", names.tables[variant.table])
        condition, reads = tree.sql(names.dialect), [*reads, *columns]
    reachable = routes_from(variant.table, lambda name: names.tables[name].joins)
    for column in reads:
        if column.table not in reachable:
            raise ConfigError(
                f"{place}: no many-to-one join leads from {variant.table} to {column.table}. "
                "Add one under `joins`."
            )
    if entry.split and (len(entry.split) < 2 or entry.control not in (None, *entry.split)):
        raise ConfigError(f"{place}.split: give the share of every variant, the control too.")
    if entry.start and entry.end and entry.end < entry.start:
        raise ConfigError(f"{place}.end: it is before the start.")
    return Experiment(
        **entry.model_dump(include={"synonyms", "control", "split", "start", "end"}),
        name=placed.name,
        variant=variant,
        unit=unit,
        filter=condition,
        metrics=tuple(
            known(name, spellings(metrics), "metric", f"{place}.metrics") for name in entry.metrics
        ),
        reads=tuple(dict.fromkeys(reads)),
    )
