"""Checks the catalog files' saved queries against its metrics, dimensions and tables."""

from steward.catalog.entries import QueryEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import Dimension, Metric, SavedQuery
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import Spellings, known, spellings
from steward.core.errors import ConfigError

_VALUE_COUNTS = {"missing": 0, "between": 2, "gt": 1, "gte": 1, "lt": 1, "lte": 1}


def resolve_queries(
    merged: Merged, names: Names, metrics: list[Metric], dimensions: list[Dimension]
) -> list[SavedQuery]:
    valid = spellings(metric.name for metric in metrics)
    splits = spellings(dimension.name for dimension in dimensions)
    queries = []
    for placed in merged.queries.values():
        with merged.unless_stale(placed):
            queries.append(_query(placed, names, valid, splits))
    return queries


def _query(
    placed: Placed[QueryEntry], names: Names, metrics: Spellings, splits: Spellings
) -> SavedQuery:
    entry, place = placed.entry, placed.place

    def field(name: str, key: str) -> str:
        if "." in name:
            return str(names.dotted(name, f"{place}.{key}"))
        return known(name, splits, "dimension", f"{place}.{key}")

    if not (entry.metrics or entry.by):
        raise ConfigError(f"{place}: give `metrics`, `by` or both.")
    if entry.start and entry.end and entry.end < entry.start:
        raise ConfigError(f"{place}.end: it is before the start.")
    if entry.limit and not entry.sort:
        raise ConfigError(f"{place}.limit: it needs `sort`, to say which rows are kept.")
    for condition in entry.where:
        if len(condition.values) != _VALUE_COUNTS.get(condition.test, len(condition.values) or 1):
            raise ConfigError(f"{place}.where: the wrong number of values for `{condition.test}`.")
    measures = tuple(known(name, metrics, "metric", f"{place}.metrics") for name in entry.metrics)
    groups = tuple(field(name, "by") for name in entry.by)
    shown = spellings((*groups, *measures))
    update = {
        "metrics": measures,
        "by": groups,
        "where": tuple(
            each.model_copy(update={"field": field(each.field, "where")}) for each in entry.where
        ),
        "sort": entry.sort and known(entry.sort, shown, "metric or group", f"{place}.sort"),
    }
    return SavedQuery(name=placed.name, query=entry.model_copy(update=update))
