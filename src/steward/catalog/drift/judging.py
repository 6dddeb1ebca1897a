"""Decides from a reading, and from the last one that held, whether a premise holds."""

import re
from difflib import SequenceMatcher
from math import sqrt

from steward.catalog.drift.model import Premise, Reading, Verdict
from steward.catalog.drift.readings import MOST_VALUES, Readings
from steward.catalog.model import ColumnRef
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import spelling_key

TOLERATED_RISE = 0.1  # in the share of rows against a premise, where some always were
TOLERATED_MISFITS = 0.05  # of a column whose form of dates is tested for the first time
TOLERATED_UNMATCHED = 0.2  # the rise in the share of a join's values that have no match
LEAST_DISGUISED = 0.6  # of a column's cells, for it to be one of numbers or dates
LEAST_ALIKE = 0.85  # for two values to be spellings of one
LEAST_JUMP = 1.7  # in powers of ten: fiftyfold, so that growth or noise cannot hide a hundredfold
LEAST_AMOUNTS = 10
HARDLY_EVER = 0.02  # the share of a column that was empty, or of a join's values that had no match
TOLERATED_EMPTY = 0.05  # of the new rows, in a column that was never empty
TOLERATED_MORE_EMPTY = 0.2  # and in one that hardly ever was
LEAST_ROWS = 3  # fewer are a slip, and no sign of how a load was made
LEAST_UNMATCHED = 10  # fewer may be new things that the other table has yet to list


def judge(
    catalog: Snapshot, readings: Readings, premise: Premise, was: Reading | None, *, is_open: bool
) -> Verdict:
    """`was` is None for a premise that is tested for the first time.

    A fault that `is_open` is not mended by sound rows that are added to the bad ones.
    """
    shown: tuple[str, ...] = ()
    match premise.kind:
        case "type" | "undated" | "unfit":  # the catalog itself shows these
            now, is_broken = Reading(), True
        case "one":
            now = readings.repeats(premise)
            is_broken = now.bad > 0
        case "key" if premise.is_guessed_key:
            was, now = was or Reading(total=int(premise.texts[0])), readings.repeats(premise)
            now = now.model_copy(update={"copies": now.bad and readings.copies(premise)})
            is_broken = _looks_loaded_twice(premise, now, was, is_open)
        case "filled":
            now = readings.empties(premise)
            is_broken = was is not None and _has_emptied(now, was, is_open)
        case "key":
            now = readings.repeats(premise)
            is_broken = _has_risen(now, was or Reading())
        case "copies":
            now = readings.repeats(premise)
            is_broken = now.bad > int(premise.texts[0]) / 2
        case "snapshot" | "versions":
            now = (readings.repeats if premise.kind == "snapshot" else readings.overlaps)(premise)
            is_broken = _has_risen(now, was or now)
        case "stored_as":
            now = readings.misfits(premise)
            is_broken = _has_risen(now, was) if was else now.share > TOLERATED_MISFITS
        case "text":
            now = readings.disguised(premise)
            is_broken = now.share >= LEAST_DISGUISED and not (was and was.share >= LEAST_DISGUISED)
        case "matches":
            now = readings.unmatched(premise)
            is_broken = _stopped_matching(premise, now, was, is_open)
        case "scale":
            now = readings.sizes(premise)
            is_broken = was is not None and _has_jumped(readings, premise, now, was)
        case "value":
            was = was or _indexed(catalog, premise)
            now, is_broken, shown = _value(catalog, readings, premise, was)
    if is_broken:
        return Verdict(premise=premise, state="broken", now=now, was=was, shown=shown)
    # An empty table says nothing of what its next rows should be like.
    kept = now if now.total else was
    is_respelt = bool(was and _spellings(premise, now) - _spellings(premise, was))
    return Verdict(premise=premise, state="holds", was=kept, is_respelt=is_respelt)


def _spellings(premise: Premise, reading: Reading) -> set[str]:
    return {v for v in reading.values if spelling_key(v) == spelling_key(premise.texts[0])}


def _has_risen(now: Reading, was: Reading) -> bool:
    return now.share > was.share + TOLERATED_RISE if was.bad else now.bad > 0


def _looks_loaded_twice(premise: Premise, now: Reading, was: Reading, is_open: bool) -> bool:
    """Whether whole rows have come again, or so many keys that a load must have overlapped."""
    repeats, added = now.bad - was.bad, now.total - was.total
    if now.copies - was.copies >= (1 if len(premise.columns) == 1 else LEAST_ROWS):
        return True
    return repeats >= LEAST_ROWS and (is_open or repeats > (was.share + TOLERATED_RISE) * added)


def _has_emptied(now: Reading, was: Reading, is_open: bool) -> bool:
    """Weighs the new empty cells against the new rows, so that a large table cannot hide them."""
    emptied, added = now.bad - was.bad, max(now.total - was.total, 0)
    if was.share > HARDLY_EVER or emptied <= 2 * was.share * added:
        return False
    if is_open:
        return True
    if not was.bad:
        return emptied == added or (emptied >= LEAST_ROWS and emptied > TOLERATED_EMPTY * added)
    is_noise = added < emptied <= was.bad  # among the old rows
    return emptied >= LEAST_ROWS and emptied > TOLERATED_MORE_EMPTY * added and not is_noise


def _stopped_matching(premise: Premise, now: Reading, was: Reading | None, is_open: bool) -> bool:
    if was is None:  # a join may be sparse, but the scout keeps none that matches under half
        return now.share > 0.5 if premise.is_past else now.share == 1
    if 1 - now.share < (1 - was.share) / 2:
        return now.total > 0
    lost, added = now.bad - was.bad, now.total - was.total
    are_the_new = is_open or added / 2 < lost <= 2 * added
    if was.share <= HARDLY_EVER and lost >= LEAST_UNMATCHED and are_the_new:
        return True
    return now.share > was.share + TOLERATED_UNMATCHED and lost >= LEAST_ROWS


def _has_jumped(readings: Readings, premise: Premise, now: Reading, was: Reading) -> bool:
    """Whether all the amounts, or all that were added, are some hundred times what they were."""
    if min(now.total, was.total) < LEAST_AMOUNTS:
        return False
    (mean, deviation, *_), (old_mean, old_deviation, least, most) = now.sizes, was.sizes
    noise = sqrt(deviation**2 / now.total + old_deviation**2 / was.total)
    if abs(mean - old_mean) >= max(LEAST_JUMP, 5 * noise):
        return True
    added = now.total - was.total
    if added < LEAST_AMOUNTS or abs(mean - old_mean) * now.total / added < LEAST_JUMP:
        return False
    # A small change to all the old rows moves the mean as much, but not past their extremes.
    return readings.beyond(premise, least, most) >= added / 2


def _indexed(catalog: Snapshot, premise: Premise) -> Reading | None:
    """Returns a reading of the values of the last ingest: the index is updated after the tests."""
    values = catalog.values.some(ColumnRef(premise.table, premise.columns[0]), MOST_VALUES + 1)
    if not 0 < len(values) <= MOST_VALUES:
        return None
    is_there = spelling_key(premise.texts[0]) in map(spelling_key, values)
    return Reading(total=1, bad=not is_there, values=tuple(values))


def _value(
    catalog: Snapshot, readings: Readings, premise: Premise, was: Reading | None
) -> tuple[Reading, bool, tuple[str, ...]]:
    """Returns the reading, whether it is broken, and the values that may stand in its place."""
    table, [name] = catalog.table(premise.table), premise.columns
    column = table.column(name) if table else None
    was_there = bool(was and not was.bad)
    values = readings.values(premise) if column and not column.pii else None
    if values is None:
        is_there = readings.has_value(premise)
        return Reading(total=1, bad=not is_there), was_there and not is_there, ()
    # Questions match a value in every letter case only where its column is indexed.
    is_indexed = column and column.role == "dimension"
    key = spelling_key if is_indexed else str.lower
    is_there = key(premise.texts[0]) in map(key, values)
    named, old = set(map(key, premise.texts)), set(map(key, was.values if was else ()))
    others = [value for value in values if key(value) not in named]
    new = [value for value in others if was and key(value) not in old]
    suspects = new if is_there or (was and was.is_meant) else others
    alike = [value for value in suspects if _is_alike(value, premise.texts[0])]
    is_meant = bool(was and was.is_meant)
    now = Reading(total=1, bad=not is_there, values=tuple(values), is_meant=is_meant)
    return now, bool(alike) or (was_there and not is_there), tuple(alike or new)


def _is_alike(first: str, second: str) -> bool:
    """Whether they are like `canceled` and `cancelled`, and not like `active` and `inactive`."""
    one, other = (re.sub(r"[\W_]", "", spelling_key(text)) for text in (first, second))
    if one == other:
        return len(one) > 3  # `A+` and `A-` are two grades
    is_same_start = one[:3] == other[:3] and re.findall(r"\d", one) == re.findall(r"\d", other)
    # `Class A` and `Class B` differ in a whole word.
    words = set(re.findall(r"[^\W_]+", first.lower())) ^ set(re.findall(r"[^\W_]+", second.lower()))
    is_respelt = is_same_start and all(len(word) > 3 for word in words)
    return is_respelt and SequenceMatcher(None, one, other).ratio() >= LEAST_ALIKE
