"""Finds the columns whose values stand on each date, as stock does, and so do not add up.

The table must list the same things on one date after another. A column of it is then a level if
its name says so, or if each value carries on from the one before.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import prod
from typing import Literal

from steward.catalog import levels
from steward.catalog.entries import Finding
from steward.catalog.findings import listed
from steward.catalog.model import Column, Table
from steward.knowledge_ingest.scout.names import Words, singular
from steward.knowledge_ingest.scout.probe import Probe, Steps
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import is_measure, main_time, role_of
from steward.knowledge_ingest.scout.sight import Sight
from steward.knowledge_ingest.scout.vocabulary import known

MAX_THINGS_TRIED = 3
MAX_COLUMNS_FOLLOWED = 12
LEAST_STEPS = 30  # from one date to the next, to tell by the values alone
OverTime = Literal["last", "sum"]


def over_time_of(sight: Sight) -> tuple[dict[str, OverTime], list[Finding]]:
    """Returns `last` for each level and `sum` for one that only has its name, and the findings."""
    probe, profile, key = sight.probe, sight.table, sight.key
    table = _as_scouted(profile, key)
    found = levels.likeliest_date(table)
    date = profile.columns[found.name] if found else None
    measures = [c for c in table.columns if c.role == "measure" and not levels.names_a_flow(c.name)]
    if not (date and measures) or date.counts.distinct < 2 or profile.partial:
        return {}, []
    named = [column.name for column in table.columns if levels.is_level(table, column)]
    if _lists_things_once(profile, key):
        return dict.fromkeys(named, "sum"), []
    things = _things(probe, profile, key, date)
    if things is None or levels.holds_events_or_plans(table):
        return {}, []
    # In a table of sales or of pay, an amount may well be the same each month.
    by_values = [] if levels.names_a_flow(table.path[-1]) else measures[:MAX_COLUMNS_FOLLOWED]
    by_values = [c for c in by_values if c.name not in named and not levels.names_a_rate(c.name)]
    later, following, steps = probe.steps(table, date.name, things, [c.name for c in by_values])
    if 2 * following < later:
        return {}, []
    named += [c.name for c in measures if levels.names_a_level("_".join(profile.plain[c.name]))]
    named += _levels_in_full(profile, table, measures)
    lasting = [name for name, each in steps.items() if _carries_on(each)]
    over_time: dict[str, OverTime] = dict.fromkeys([*named, *lasting], "last")
    # Beside a level, an amount that no name calls a flow may well be one too.
    others = [
        column.name
        for column in measures
        if column.name not in over_time and not levels.names_a_rate(column.name)
        if not levels.names_a_flow("_".join(profile.plain[column.name]))
    ]
    if not (over_time or known("takings").intersection(profile.plain[date.name])):
        others = [name for name in others if _may_stand(profile.plain[name])]
    for name in others if over_time else ():
        if known("standing").intersection(profile.plain[name]):
            over_time[name] = "last"
    again = f"the same {listed(things)} as a row" if things else "one row"
    finding = Finding(
        kind="snapshot",
        columns=(date.name, *over_time),
        evidence=f"It has {date.counts.distinct:,} values of {date.name}, and {following:,} of the "
        f"{later:,} rows after the first have {again} on the date before.",
        supported=True,
        share=1,
    )
    # A past tense, as in `litres_pumped`, tells of what happened.
    unsure = [n for n in others if n not in over_time and not profile.plain[n][-1].endswith("ed")]
    doubt = {"columns": (date.name, *unsure), "supported": False, "part": "others"}
    sure = [finding] if over_time else []
    return over_time, [*sure, finding.model_copy(update=doubt)] if unsure else sure


def _may_stand(name: Words) -> bool:
    """Whether it may be what is there on a date: what remains, or a count of people."""
    named = {singular((word,))[0] for word in name}
    is_count = name[-1] == "count" or singular(name) != name
    return bool(named & known("standing", "held") or (is_count and named & known("parties")))


def _levels_in_full(profile: TableProfile, table: Table, measures: Sequence[Column]) -> list[str]:
    """Returns the columns that are levels by their own and their table's names, spelt out."""
    names = {name: "_".join(plain) for name, plain in profile.plain.items()}
    columns = {c.name: c.model_copy(update={"name": names[c.name]}) for c in table.columns}
    update = {
        "path": (*table.path[:-1], "_".join(profile.plain_entity)),
        "columns": tuple(columns.values()),
        "key": tuple(names[name] for name in table.key),
        "time": names.get(table.time or ""),
    }
    spelt = table.model_copy(update=update)
    return [column.name for column in measures if levels.is_level(spelt, columns[column.name])]


def _as_scouted(profile: TableProfile, key: Sequence[str]) -> Table:
    columns = tuple(
        column.model_copy(update={"role": role_of(own, identifies=tuple(key) == (own.name,))})
        for column, own in zip(profile.table.columns, profile.columns.values(), strict=True)
    )
    update = {"columns": columns, "key": tuple(key), "time": main_time(profile)}
    return profile.table.model_copy(update=update)


def _lists_things_once(profile: TableProfile, key: Sequence[str]) -> bool:
    """Whether another table's id is in no two rows, so that each date has other things."""
    others = (c for c in profile.columns.values() if c.name not in key and not profile.owns(c))
    ids = (c for c in others if (c.is_id or c.is_code) and not levels.numbers_rows(c.name))
    return any(map(profile.is_unique, ids))


def _things(
    probe: Probe, profile: TableProfile, key: Sequence[str], date: ColumnProfile
) -> list[str] | None:
    """Returns the columns that have one row for each date. Empty if the date alone has."""
    if date.name in key:
        return [name for name in key if name != date.name]
    if profile.is_unique(date):
        return (
            [] if date.kind == "date" and len(key) < 2 and _has_only_figures(profile, key) else None
        )
    for things in islice(_likely_things(profile, date), MAX_THINGS_TRIED):
        if probe.combinations(profile.table, [*things, date.name]) == profile.rows:
            return things
    return None


def _has_only_figures(profile: TableProfile, key: Sequence[str]) -> bool:
    return all(c.is_dated or is_measure(c) or c.name in key for c in profile.columns.values())


def _likely_things(profile: TableProfile, date: ColumnProfile) -> Iterator[list[str]]:
    """Yields the columns that could have a row on a good part of the dates, by their counts."""
    candidates = [
        column
        for column in profile.columns.values()
        if column.counts.filled == profile.rows and column.repeats
        if not (column.is_dated or is_measure(column) or column.kind == "other")
    ]
    for size in (1, 2):
        for columns in combinations(candidates[:6], size):
            room = date.counts.distinct * prod(column.counts.distinct for column in columns)
            if profile.rows <= room <= 5 * profile.rows:
                yield [column.name for column in columns]


def _carries_on(steps: Steps) -> bool:
    """Whether it mostly stays as it was, or wanders from where it was and does not come back.

    A smooth flow also moves little from day to day, but is no further off after two or seven.
    """
    if steps.taken < LEAST_STEPS or not steps.one or steps.one > 0.2 * steps.variance:
        return False
    if 2 * steps.unchanged >= steps.taken:
        return True
    goes_both_ways = 0.15 < steps.falls / steps.taken < 0.85
    return goes_both_ways and 1.6 < steps.two / steps.one < 3 and steps.seven > 3.5 * steps.one
