"""Which of the definitions behind an answer differ in a later version of the catalog."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from steward.catalog.model import (
    ColumnRef,
    Definition,
    Dimension,
    Entity,
    Event,
    Experiment,
    Metric,
    Table,
)
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import has_han, name_key, spoken, value_key

Sources = Mapping[str, Collection[str]]  # each table, with its columns
Named = Metric | Dimension | Event | Entity | Experiment | Definition

# The fields that decide a figure. Descriptions, synonyms, owners and formats do not.
_MEANING: dict[type, set[str]] = {
    Metric: {
        "table",
        "sql",
        "filter",
        "time",
        "formula",
        "timing",
        "among",
        "unit",
        "fill",
        "rate_date",
    },
    Dimension: {"sql"},
    Event: {"table", "time", "filter"},
    Entity: {"keys", "metric", "funnel", "window"},
    Experiment: {"variant", "unit", "control", "split", "filter", "start", "end"},
    Definition: {"definition"},
}
_CALENDAR = {"timezone", "week_start", "fiscal_year_start", "fiscal_year_named_for"}
_DATED = ("date", "timestamp", "instant")


def redefined(
    then: Snapshot, now: Snapshot, sources: Sources, text: str, *, by_model: bool = False
) -> list[str]:
    """Returns the names of the answer's metrics, dimensions and tables whose meaning changed.

    An answer used an entry if its `text` names it, and its sources have all that the entry reads.
    A model's SQL can follow a metric without naming it, so `by_model` asks only for the sources.
    """
    meanings = {(type(entry), entry.name): _meaning(entry) for entry in _entries(now)}
    entries = list(_entries(then))
    changed = [e for e in entries if meanings.get((type(e), e.name)) != _meaning(e)]
    used: list[Named] = []
    if changed:
        possible = [entry for entry in entries if _is_within(entry, sources, then)]
        named = list(_named_in(text, possible))
        named += [entry for entry in possible if by_model and isinstance(entry, Metric)]
        used = [part for entry in named for part in _with_parts(entry, then)]
    names = [spoken(entry.name) for entry in changed if entry in used]
    for table in filter(None, map(then.table, sources)):
        if _is_table_redefined(table, now.table(table.name), sources):
            names.append(table.name)
    return list(dict.fromkeys(names))


def is_calendar_redefined(then: Snapshot, now: Snapshot, sources: Sources) -> bool:
    """Whether the time zone, the week or the fiscal year changed under an answer with dates."""
    before, after = (each.conventions.model_dump(include=_CALENDAR) for each in (then, now))
    return before != after and any(
        column.kind in _DATED and column.name in sources.get(table.name, ())
        for table in filter(None, map(then.table, sources))
        for column in table.columns
    )


def _entries(catalog: Snapshot) -> Iterator[Named]:
    yield from catalog.metrics()
    yield from catalog.dimensions()
    yield from catalog.events
    yield from catalog.entities
    yield from catalog.experiments
    yield from catalog.glossary


def _meaning(entry: Named) -> dict[str, object]:
    return entry.model_dump(include=_MEANING[type(entry)])


def _with_parts(entry: Named, catalog: Snapshot) -> Iterator[Named]:
    """Yields the entry, and the metrics that its formula rests on."""
    yield entry
    for part in filter(None, map(catalog.metric, entry.parts if isinstance(entry, Metric) else ())):
        yield from _with_parts(part, catalog)


def _is_within(entry: Named, sources: Sources, catalog: Snapshot) -> bool:
    """Whether the sources have what the entry reads."""

    def is_read(column: ColumnRef) -> bool:
        return column.column in sources.get(column.table, ())

    if isinstance(entry, Metric):
        parts = [part for part in _with_parts(entry, catalog) if isinstance(part, Metric)]
        has_tables = all(part.table in sources for part in parts if part.table)
        return has_tables and all(is_read(read) for part in parts for read in part.reads)
    if isinstance(entry, Entity):
        return any(map(is_read, entry.keys))
    if isinstance(entry, Definition):
        return all(table in sources for table in entry.tables) and all(map(is_read, entry.columns))
    return all(map(is_read, entry.reads))


def _named_in(text: str, entries: list[Named]) -> Iterator[Named]:
    """Yields the entries that the text names. "Net revenue" does not also name "revenue"."""
    by_spelling: dict[str, list[Named]] = defaultdict(list)
    for entry in entries:
        for spelling in (entry.name, *filter(has_han, entry.synonyms)):
            by_spelling[_words(spoken(spelling))].append(entry)
    words = _words(text)
    for spelling in sorted(by_spelling, key=len, reverse=True):
        if spelling.strip() and spelling in words:
            words = words.replace(spelling, " | ").replace(spelling, " | ")  # twice, for neighbours
            yield from by_spelling[spelling]


def _words(text: str) -> str:
    return f" {name_key(value_key(text.replace('_', ' ')).split())} "


def _is_table_redefined(then: Table, now: Table | None, sources: Sources) -> bool:
    """Compares its mandatory filter, and the date column and joins that the answer read."""
    if now is None:
        return True
    read = set(sources.get(then.name, ()))
    joins = {join.condition for join in now.joins}
    used = (j for j in then.joins if j.one in sources and read.issuperset(j.many_columns))
    return (
        then.mandatory_filter != now.mandatory_filter
        or then.filter_carries != now.filter_carries
        or (then.time in read and then.time != now.time)
        or any(join.condition not in joins for join in used)
    )
