"""What a corrected task has that the task before it had not."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Field, Filter, Measure
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task, parts_of, with_parts


class Limit(NamedTuple):
    """A measure counts only the rows that pass a filter."""

    measure: Measure  # plain
    filter: Filter


class Swap(NamedTuple):
    old: Measure | Field
    new: Measure | Field


def plain(measure: Measure) -> Measure:
    return measure.model_copy(update={"filters": (), "waived": ()})


def measures_of(task: Task | None) -> tuple[Measure, ...]:
    """Returns the measures that the task is about, without their filters."""
    query = task.main_query() if task else None
    found = query.measures if query and query.measures else parts_of(task, Measure)
    return tuple(dict.fromkeys(map(plain, found)))


def is_same(one: Task, other: Task) -> bool:
    return one.model_copy(update={"choices": other.choices}) == other


def added_limits(definitions: Definitions, old: Task, new: Task) -> list[Limit]:
    """Returns the filters that were added to the measures which both tasks have.

    One that takes the place of another on its field changes the question, not the measure.
    """
    before, after = set(_limits(old)), list(dict.fromkeys(_limits(new)))
    dropped = [limit.filter.field for limit in before.difference(after)]
    kept = set(measures_of(old))
    return [
        limit
        for limit in after
        if limit not in before and limit.measure in kept
        if not any(definitions.same(limit.filter.field, field) for field in dropped)
    ]


def swap_between(old: Task, new: Task) -> Swap | None:
    """Returns the measure or field that was exchanged, if that is all that changed."""
    kinds: tuple[type[Measure | Field], ...] = (Measure, Field)
    for kind in kinds:
        before, after = set(parts_of(old, kind)), set(parts_of(new, kind))
        if len(before - after) == len(after - before) == 1:
            swap = Swap((before - after).pop(), (after - before).pop())
            if is_same(swapped(old, swap), new):
                return swap
    return None


def swapped(task: Task, swap: Swap) -> Task:
    return with_parts(task, type(swap.old), lambda part: swap.new if part == swap.old else part)


def with_filters(task: Task, measures: Collection[Measure], filters: tuple[Filter, ...]) -> Task:
    """Returns the task with the filters on these measures, or on its rows if none is given."""

    def limit_rows(query: Query) -> Query:
        is_whole = all(plain(each) in measures for each in query.measures)
        if query != task.main_query() or not is_whole or (measures and not query.measures):
            return query
        return query.model_copy(update={"filters": _joined(query.filters, filters)})

    def limit_measure(measure: Measure) -> Measure:
        if plain(measure) not in measures:
            return measure
        return measure.model_copy(update={"filters": _joined(measure.filters, filters)})

    whole = with_parts(task, Query, limit_rows)
    return whole if whole != task else with_parts(task, Measure, limit_measure)


def without_limits(task: Task, limits: Collection[Limit]) -> Task:
    """Returns the task without the filters that these limits make needless."""

    def of_measure(measure: Measure) -> Measure:
        kept = tuple(f for f in measure.filters if Limit(plain(measure), f) not in limits)
        return measure.model_copy(update={"filters": kept})

    def of_query(query: Query) -> Query:
        kept = tuple(
            each
            for each in query.filters
            if not query.measures
            or any(Limit(plain(m), each) not in limits for m in query.measures)
        )
        return query.model_copy(update={"filters": kept})

    return with_parts(with_parts(task, Measure, of_measure), Query, of_query)


def _limits(task: Task) -> Iterator[Limit]:
    for measure in parts_of(task, Measure):
        yield from (Limit(plain(measure), each) for each in measure.filters)
    for query in parts_of(task, Query):
        # With no groups, a share is that of the first filter, which then limits nothing.
        filters = query.filters[1:] if query.share and not query.groups else query.filters
        yield from (Limit(plain(measure), each) for measure in query.measures for each in filters)


def _joined(filters: tuple[Filter, ...], more: tuple[Filter, ...]) -> tuple[Filter, ...]:
    return tuple(dict.fromkeys((*filters, *more)))
