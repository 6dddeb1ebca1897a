"""Finds which date goes with which status, which one dates a row, and calendars."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import islice

from sqlglot import exp

from steward.catalog.entries import Finding
from steward.catalog.findings import listed
from steward.knowledge_ingest.scout.marked_rows import may_name_someone
from steward.knowledge_ingest.scout.names import same_stem, words
from steward.knowledge_ingest.scout.plain_names import spelt_out
from steward.knowledge_ingest.scout.profile import ColumnProfile
from steward.knowledge_ingest.scout.roles import (
    event_dates,
    is_measure,
    main_time,
    stamps_writing,
    time_merit,
)
from steward.knowledge_ingest.scout.sight import (
    MAX_STATUSES,
    REAL_DAY_KEYS,
    Sight,
    count_if,
    has_date,
    stand_ins,
)
from steward.knowledge_ingest.scout.vocabulary import known

MAX_STATUS_COLUMNS = 2
MAX_DATES_COMPARED = 12
MOSTLY, HARDLY = 0.95, 0.05  # of a status's rows
RIVAL_SHARE = 0.8  # of the rows, that another date must have to be taken for theirs
SHORTEST_CALENDAR = 28  # days
STAND_IN_ROWS = 5  # a calendar has fewer


def status_dates(sight: Sight) -> Iterator[Finding]:
    """Yields each date that is filled just when the row has reached some status."""
    dates = [
        column
        for column in sight.dates
        if column.counts.filled < sight.table.rows or any(stand_ins(column))
        if not known("plans", "loads", "pipelines", "edits", "deleted").intersection(
            sight.words(column)
        )
    ][:MAX_DATES_COMPARED]
    for status in islice(sight.categories("statuses"), MAX_STATUS_COLUMNS):
        if dates:
            found = list(_dated_statuses(sight, status, dates))
            dates = [c for c in dates if all(c.name != each.columns[0] for each in found)]
            yield from found


def main_date(sight: Sight) -> Iterator[Finding]:
    """Yields the date that rows go by, where another that most rows have could be meant."""
    table, chosen = sight.table, main_time(sight.table)
    if chosen is None or (column := table.columns[chosen]).pii:
        return
    not_rivals = known("ends", "finishes", "plans")
    if known("creation", "bookings").intersection(sight.words(column)):
        not_rivals -= known("appointed")  # what was booked happens on the day that it was set for
    rivals = [
        other
        for other in event_dates(table)
        if other is not column and not other.pii and _is_usual(sight, other)
        if not_rivals.isdisjoint(sight.words(other))
    ]
    if not rivals:
        return
    names = [rival.name for rival in rivals]
    is_sure = all(_outranks(sight, column, rival) for rival in rivals)
    why = "its name fits the table best" if is_sure else "nothing tells which is meant"
    yield Finding(
        kind="dated_by",
        columns=(chosen, *names),
        evidence=f"Most rows have {listed(names)} as well as {chosen}, and {why}.",
        supported=is_sure,
        share=1,
    )


def _is_usual(sight: Sight, column: ColumnProfile) -> bool:
    """Whether most rows have a real date in it."""
    if not any(stand_ins(column)):
        return column.counts.filled >= RIVAL_SHARE * sight.table.rows
    sample = sight.look.first[column.name]
    days = (str(value).replace("-", "")[:8] for value in sample)
    real = sum(d.isdecimal() and REAL_DAY_KEYS[0] <= int(d) < REAL_DAY_KEYS[1] for d in days)
    return real >= RIVAL_SHARE * len(sample)


def _outranks(sight: Sight, column: ColumnProfile, rival: ColumnProfile) -> bool:
    """Whether the names leave no doubt. Being the earlier is no reason: a booking is, too."""
    if known("bookings").intersection(sight.words(column)):
        return stamps_writing(sight.table, rival.name)
    _, is_own, is_event, is_creation = time_merit(sight.table, column)
    if is_own:
        return not time_merit(sight.table, rival)[1]
    is_step = bool(known("follow_ups").intersection(sight.words(rival)))
    if is_event:
        return is_step or stamps_writing(sight.table, rival.name)
    return is_step and (is_creation or bool(known("starts").intersection(sight.words(column))))


def calendar(sight: Sight) -> Finding | None:
    """Returns a finding if the table has one row for each day, and only describes those days."""
    table = sight.table
    described = [c for c in sight.columns if known("calendar").intersection(sight.words(c))]
    is_named = table.plain_entity[-1] in known("calendars")
    has_figures = any(is_measure(c) and c not in described for c in sight.columns)
    is_likely = is_named or (len(described) > 3 and not has_figures)
    if not is_likely or 2 * len(described) < len(sight.columns):
        return None
    for column in (column for column in sight.dates if not (column.repeats or table.partial)):
        days = column.counts.days
        if len(days) < 2 or table.rows < SHORTEST_CALENDAR:
            continue
        length = (date.fromisoformat(days[1]) - date.fromisoformat(days[0])).days + 1
        # A row for "unknown" has no date, or one far from the others.
        is_daily = length == column.counts.filled > table.rows - STAND_IN_ROWS
        if is_daily or (is_named and any(stand_ins(column))):
            evidence = f"It has one row for each of {table.rows:,} days, and only describes them."
            return Finding(
                kind="calendar", columns=(column.name,), evidence=evidence, supported=True, share=1
            )
    return None


def _dated_statuses(
    sight: Sight, status: ColumnProfile, dates: list[ColumnProfile]
) -> Iterator[Finding]:
    cells = [exp.Count(this=exp.Star()), *(count_if(has_date(column)) for column in dates)]
    found = sight.probe.figures(sight.table.table, cells, by=status.name, rows=MAX_STATUSES + 1)
    groups = sorted(row for row in found if row[0] is not None)
    rows = {value: count for value, count, *_ in groups}
    filled = {c.name: {row[0]: row[2 + place] for row in groups} for place, c in enumerate(dates)}

    def reached(name: str) -> list[str]:
        return [value for value in rows if filled[name][value] >= MOSTLY * rows[value]]

    def is_exact(name: str) -> bool:
        others = [value for value in rows if value not in reached(name)]
        return bool(others) and all(filled[name][v] <= HARDLY * rows[v] for v in others)

    statuses: dict[str, list[str]] = defaultdict(list)
    for value in (value for value in rows if not may_name_someone(value)):
        holders = [column for column in dates if value in reached(column.name)]
        named = [c.name for c in holders if _is_named_for(sight, c, value)]
        sizes = {n: len(reached(n)) for n in named or filter(is_exact, (c.name for c in holders))}
        # Later statuses keep an earlier one's date, so the date that the fewest have is their own.
        chosen = [name for name, size in sizes.items() if size == min(sizes.values())]
        if len(chosen) == 1:
            statuses[chosen[0]].append(value)
    for column in (column for column in dates if column.name in statuses):
        name = column.name
        named = [value for value in statuses[name] if _is_named_for(sight, column, value)]
        values = named or statuses[name]
        if not named and values != reached(name):
            continue
        own, count = (sum(each[value] for value in values) for each in (filled[name], rows))
        yield Finding(
            kind="dated_by",
            columns=(name, status.name),
            values=tuple(values),
            evidence=f"{name} is filled in {own:,} of the {count:,} rows whose {status.name} is "
            f"{listed([repr(v) for v in values], 'or')}, and in "
            f"{sum(filled[name].values()) - own:,} others.",
            supported=bool(named)
            or _ends_rows(sight, column)
            or _is_initial(sight, column, values),
            share=sight.share(count),
        )


def _is_named_for(sight: Sight, column: ColumnProfile, status: str) -> bool:
    """Whether the date's name has the status's verb, as `delivery_date` has for "delivered"."""
    named = set(sight.words(column)) - known("date") - set(sight.table.plain_entity)
    pairs = ((word, said) for word in named for said in spelt_out(words(status)))
    return any(same_stem(*pair) for pair in pairs)


def _is_initial(sight: Sight, column: ColumnProfile, statuses: list[str]) -> bool:
    """Whether the one status is a letter that starts the date's name: D for `delivery_date`."""
    return [status.lower() for status in statuses] == [sight.words(column)[0][0]]


def _ends_rows(sight: Sight, column: ColumnProfile) -> bool:
    return bool(known("ends", "finishes", "void").intersection(sight.words(column)))
