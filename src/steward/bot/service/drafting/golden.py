"""Everyday questions about the metrics, to keep as golden questions."""

from collections.abc import Collection, Iterator
from itertools import count

from sqlglot import exp

from steward.bot.service.drafting.things import Ground
from steward.bot.service.drafting.vocabulary import has, is_one_of
from steward.catalog.model import Metric
from steward.catalog.words import spoken

MAX_GOLDEN_QUESTIONS = 12


def golden_candidates(
    ground: Ground, known: Collection[str]
) -> Iterator[tuple[str, str, list[str]]]:
    """Yields a table, a metric and questions, best first, for the main metrics that have none."""
    view = ground.view
    homes = {metric.name: view.tables_of(metric.name)[0] for metric in view.metrics()}
    metrics = [metric for metric in view.metrics() if homes[metric.name] in ground.things]
    metrics.sort(key=lambda m: (not is_one_of("revenue", m.synonyms), *_merit(m)))
    # One for each table first, and so on.
    turns = {name: count() for name in ground.things}
    metrics.sort(key=lambda metric: next(turns[homes[metric.name]]))
    for place, metric in enumerate(metrics[:MAX_GOLDEN_QUESTIONS]):
        name, home = spoken(metric.name), ground.things[homes[metric.name]]
        is_asked = any(f"{question} by ".startswith(f"{name} by ") for question in known)
        if is_asked or f"golden:{metric.name}" in home.whole.settled:
            continue
        splits = list(filter(None, [_split_of(ground, metric)]))
        if metric.time and not metric.timing.level:
            year = _last_year(ground, metric.time)
            splits.insert(0 if place % 2 else 1, f"quarter since {year - 1}")
        yield home.name, metric.name, [*(f"{name} by {split}" for split in splits), name]


def _last_year(ground: Ground, time: str) -> int:
    column = ground.queries.definitions.tree(time).find(exp.Column)
    if column and (dated := ground.things.get(column.table)):
        return dated.last_day(column.name).year
    return ground.queries.scope.today().year


def _merit(metric: Metric) -> tuple[bool, bool, int, str]:
    """Sorts totals before averages, money before counts, and then by how many words they have."""
    is_average = has(metric.name, ["average"])
    return is_average, metric.format != "currency", -len(metric.synonyms), metric.name


def _split_of(ground: Ground, metric: Metric) -> str:
    """Returns the name of a dimension of its own table that its definition does not read."""
    for dimension in ground.view.dimensions():
        column = dimension.column
        if (
            column
            and column.table == metric.table
            and column not in metric.reads
            and not has(dimension.name, ["status", "reason"])
        ):
            return spoken(dimension.name)
    return ""
