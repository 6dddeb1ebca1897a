"""Checks the catalog files' entities and events against its tables and metrics."""

from steward.catalog.entries import EntityEntry, EventEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import Entity, Event, Metric
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import known, spellings
from steward.catalog.routes import routes_from
from steward.core.errors import ConfigError


def resolve_events(merged: Merged, names: Names) -> list[Event]:
    return [_event(placed, names) for placed in merged.events.values()]


def resolve_entities(
    merged: Merged, names: Names, metrics: list[Metric], events: list[Event]
) -> list[Entity]:
    return [_entity(placed, names, metrics, events) for placed in merged.entities.values()]


def _event(placed: Placed[EventEntry], names: Names) -> Event:
    entry, place = placed.entry, placed.place
    time, reads = names.fragment(entry.time, f"{place}.time")
    if not reads:
        raise ConfigError(f"{place}.time: name the column that says when, as table.column.")
    home, condition = names.tables[reads[0].table], None
    if entry.filter:
        tree, columns = names.fragment(entry.filter, f"{place}.filter", home)
        condition, reads = tree.sql(names.dialect), (*reads, *columns)
    for column in reads:
        if column.table not in _reachable(home.name, names):
            raise ConfigError(
                f"{place}: no many-to-one join leads from {home.name} to {column.table}. "
                "Add one under `joins`."
            )
    return Event(
        name=placed.name,
        synonyms=entry.synonyms,
        table=home.name,
        time=time.sql(names.dialect),
        filter=condition,
        reads=tuple(dict.fromkeys(reads)),
    )


def _entity(
    placed: Placed[EntityEntry], names: Names, metrics: list[Metric], events: list[Event]
) -> Entity:
    entry, place = placed.entry, placed.place
    keys = tuple(names.dotted(name, f"{place}.key") for name in entry.key)
    metric_tables = {metric.name: metric.table for metric in metrics if metric.table}
    event_tables = {event.name: event.table for event in events}
    metric = entry.metric and known(
        entry.metric, spellings(metric_tables), "metric", f"{place}.metric"
    )
    funnel = tuple(
        known(name, spellings(event_tables), "event", f"{place}.funnel") for name in entry.funnel
    )
    if len(funnel) == 1:
        raise ConfigError(f"{place}.funnel: list two or more events, in order.")
    tables = [event_tables[name] for name in funnel] + ([metric_tables[metric]] if metric else [])
    for table in tables:
        if _reachable(table, names).isdisjoint(key.table for key in keys):
            raise ConfigError(
                f"{place}.key: no many-to-one join leads to it from {table}. "
                f"Add one under `joins`, or list the column of {table} that holds the same ids."
            )
    return Entity(
        name=placed.name,
        synonyms=entry.synonyms,
        keys=keys,
        metric=metric,
        funnel=funnel,
        window=entry.window,
    )


def _reachable(table: str, names: Names) -> set[str]:
    return set(routes_from(table, lambda name: names.tables[name].joins))
