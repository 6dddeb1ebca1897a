"""Finds the segment behind a change.

A lead is a segment that changed more than the rest, rather than one that is merely big. The
strongest is followed into combinations of dimensions, and tested against day-to-day noise.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure, Segment
from steward.agent.analyses.attribution.breakdown_apart import break_down_apart
from steward.agent.analyses.attribution.breakdown_query import break_down
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_standing
from steward.agent.tasks.intent import Filter, Intent

FALSE_ALARMS = 0.03  # shared among all the segments that were looked at
LEADS_TESTED = 2
MAX_DEPTH = 3
CONCENTRATED = 0.7  # of its parent's excess, that a narrower segment must hold to replace it
NARROWER_CHANCE = 0.05
LEAST_SHARE = 0.2  # of the change, that a lead must account for
LEAST_ROWS = 20  # with fewer, a segment cannot be told from chance
LEAST_FREEDOM = 3


class Lead(NamedTuple):
    segment: Segment
    excess: float  # what the total would not have changed by, had this moved like the rest
    score: float


@dataclass(frozen=True)
class Cause:
    path: tuple[Segment, ...]  # each lies inside the one before; the last has the figures
    excess: float
    rest: tuple[float | None, float | None]  # the metric without it: current, previous
    is_confirmed: bool  # it is beyond day-to-day variation
    is_tested: bool
    inside: tuple[Breakdown, ...]  # one for each step of the path that was looked into

    @property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(condition for segment in self.path for condition in segment.filters)


def find_cause(queries: Queries, intent: Intent, whole: Breakdown) -> Cause | None:
    """The first lead that is confirmed, else the strongest."""
    if not whole.is_counted:
        return next((_untested(queries, intent, whole, lead) for lead in leads_in(whole)), None)
    causes = []
    for lead in leads_in(whole)[:LEADS_TESTED]:
        causes.append(_followed(queries, intent, whole, lead))
        if causes[-1].is_confirmed:
            return causes[-1]
    return causes[0] if causes else None


def _untested(queries: Queries, intent: Intent, whole: Breakdown, lead: Lead) -> Cause:
    """Returns a lead that no days were read for, and so nothing tells from chance.

    A level's is narrowed as far as it is concentrated. That of events would be led on by noise.
    """
    is_narrowed = is_standing(queries.definitions, intent.measures[0])
    path, excess = [lead.segment], lead.excess
    inside: list[Breakdown] = []
    while is_narrowed and len(path) < min(MAX_DEPTH, len(whole.fields)):
        inside.append(_inside(queries, intent, inside[-1] if inside else whole, path))
        narrower = _narrower(whole, inside[-1], excess)
        if narrower is None:
            break
        path.append(narrower.segment)
        excess = excess_of(whole, whole.total, narrower.segment) or excess
    rest = _rest(whole, path[-1])
    return Cause(tuple(path), excess, rest, False, False, tuple(inside))


def _rest(whole: Breakdown, part: Segment) -> tuple[float | None, float | None]:
    total, is_amount = whole.total, whole.shape.is_amount
    return (
        rest_of(is_amount, total.current, part.current),
        rest_of(is_amount, total.previous, part.previous),
    )


def _followed(queries: Queries, intent: Intent, whole: Breakdown, lead: Lead) -> Cause:
    path, excess = [lead.segment], lead.excess
    allowed = FALSE_ALARMS * _allowance(whole, lead.segment)
    inside = [_inside(queries, intent, whole, path)]
    chance = chance_of(whole, inside[0])
    is_confirmed = chance is not None and chance < allowed
    while len(path) < MAX_DEPTH and (narrower := _narrower(whole, inside[-1], excess)):
        deeper = _inside(queries, intent, inside[-1], [*path, narrower.segment])
        within = chance_of(inside[-1], deeper)
        if within is None or within > NARROWER_CHANCE:
            break
        allowed *= _allowance(inside[-1], narrower.segment)
        overall = chance_of(whole, deeper)
        is_confirmed |= overall is not None and overall < allowed
        path.append(narrower.segment)
        inside.append(deeper)
        excess = excess_of(whole, whole.total, narrower.segment) or excess
    rest = _rest(whole, path[-1])
    return Cause(tuple(path), excess, rest, is_confirmed, chance is not None, tuple(inside))


def _allowance(found: Breakdown, segment: Segment) -> float:
    """Its part of the false alarms (weighted Bonferroni): half by count and half by size."""
    by_count, by_size = 1 / len(found.along(segment.dimension)), segment.rows / found.total.rows
    return (by_count + by_size) / 2 / len(found.fields)


def _narrower(whole: Breakdown, parent: Breakdown, excess: float) -> Lead | None:
    """A part of the parent without which the remainder moved much like everything else."""
    for lead in leads_in(parent)[:1]:
        remainder = _remainder(parent, lead.segment)
        outside = _remainder(whole, lead.segment)
        left = excess_of(whole, outside, remainder)
        if left is not None and left / excess <= 1 - CONCENTRATED:
            return lead
    return None


def _remainder(found: Breakdown, part: Segment) -> Segment:
    total, is_amount = found.total, found.shape.is_amount
    current, previous = (
        Figure(rest_of(is_amount, of_total, of_part), of_total.weight - of_part.weight)
        for of_total, of_part in ((total.current, part.current), (total.previous, part.previous))
    )
    return replace(total, rows=total.rows - part.rows, current=current, previous=previous)


def _inside(queries: Queries, intent: Intent, parent: Breakdown, path: list[Segment]) -> Breakdown:
    filters = tuple(condition for segment in path for condition in segment.filters)
    queries.protect_values(filters)
    fields = {name: by for name, by in parent.fields.items() if name != path[-1].dimension}
    narrowed = intent.model_copy(update={"filters": (*intent.filters, *filters)})
    fetch = break_down if parent.is_counted else break_down_apart
    return fetch(queries, narrowed, fields if len(path) < MAX_DEPTH else {})


def rest_of(is_amount: bool, total: Figure, part: Figure) -> float | None:
    """The metric without the part."""
    if is_amount:
        return (total.value or 0) - (part.value or 0)
    weight = total.weight - part.weight
    if total.value is None or weight <= 1e-9 * total.weight:
        return None
    return (total.value * total.weight - (part.value or 0) * part.weight) / weight


def excess_of(found: Breakdown, total: Segment, part: Segment) -> float | None:
    """`found` is the breakdown of the whole, which says how the metric behaves."""
    is_amount = found.shape.is_amount
    now, before = total.current.value, total.previous.value
    rest_now = rest_of(is_amount, total.current, part.current)
    rest_before = rest_of(is_amount, total.previous, part.previous)
    if now is None or before is None or rest_now is None or rest_before is None:
        return None
    if found.mixes_signs:
        return (now - before) - scale_by_rows(is_amount, total, part) * (rest_now - rest_before)
    if before and rest_before / before > 1e-9 and rest_now / before >= 0:
        return now - before * rest_now / rest_before
    return (now - before) - (rest_now - rest_before)


def scale_by_rows(is_amount: bool, total: Segment, part: Segment) -> float:
    """The total's change for each unit of the rest's, if every row moved alike."""
    return total.rows / max(total.rows - part.rows, 1) if is_amount and total.rows else 1


def leads_in(found: Breakdown) -> list[Lead]:
    """Strongest first: those that pushed the total the way it went, by a material part."""
    if not found.total.change or found.shape.kind == "other":
        return []
    # What comes of a longer or shorter period is no segment's doing.
    change = found.total.change + (1 - found.day_scale) * (found.total.previous.value or 0)
    if not change:
        return []
    leads = [lead for lead in _scored(found) if lead.excess / change >= LEAST_SHARE]
    return sorted(leads, key=lambda lead: (lead.segment.rows < LEAST_ROWS, -lead.score))


def _scored(found: Breakdown) -> Iterator[Lead]:
    """The score is the excess over the noise that a segment of that size has."""
    total, is_amount = found.total, found.shape.is_amount

    def size(segment: Segment) -> float:
        if is_amount and found.mixes_signs and found.is_counted:
            return segment.rows
        figures = (segment.current, segment.previous)
        return sum(abs(f.value or 0) if is_amount else f.weight for f in figures)

    for segment in found.segments:
        excess = excess_of(found, total, segment)
        if excess is None or not size(segment):
            continue
        if found.is_counted:
            by_rows = segment.rows / total.rows
        else:  # a segment's size stands in for its rows
            by_rows = size(segment) / sum(map(size, found.along(segment.dimension)))
        if by_rows >= 1:
            continue
        share = size(segment) / size(total) if size(segment) < size(total) else by_rows
        # A few large rows are noisier than many small ones of the same sum.
        lumpiness = max(1, share / by_rows) if is_amount else 1
        yield Lead(segment, excess, abs(excess) / math.sqrt(lumpiness * share / (1 - share)))


def chance_of(whole: Breakdown, part: Breakdown) -> float | None:
    """The two-sided p-value of a t-test on the days. None where they cannot tell."""
    from scipy.special import stdtr

    is_amount, windows = whole.shape.is_amount, whole.windows
    pairs = {}
    for day, figure in whole.days.items():
        rest = rest_of(is_amount, figure, part.days.get(day, Figure(None)))
        if figure.value is not None and rest is not None:
            pairs[day] = (figure.value, rest)
    # A segment such as a month's name has each day's rows or none, and only restates the dates.
    is_calendar = all(whole.rows_by_day.get(day) == rows for day, rows in part.rows_by_day.items())
    if is_calendar or part.total.rows < LEAST_ROWS or whole.hides_days or part.hides_days:
        return None
    totals, rests = (sum(pair[side] for pair in pairs.values()) for side in (0, 1))
    # With this scale, a change that all segments share leaves the gaps where they were.
    scale = totals / rests if totals * rests > 0 else 1
    if whole.mixes_signs:
        scale = scale_by_rows(is_amount, whole.total, part.total)
    current, previous, history = (
        [
            pairs[day][0] - scale * pairs[day][1]
            for day in (days.every if days else ())
            if day in pairs
        ]
        for days in (windows.current, windows.previous, windows.history)
    )
    groups = [gaps for gaps in (current, previous, history) if gaps]
    freedom = sum(len(gaps) - 1 for gaps in groups)
    if not (current and previous) or freedom < LEAST_FREEDOM:
        return None
    variance = sum(map(_squares, groups)) / freedom
    shift = abs(fmean(current) - fmean(previous))
    if shift <= 1e-9 * abs(totals) / len(pairs):
        return 1
    error = math.sqrt(variance * (1 / len(current) + 1 / len(previous)))
    return float(2 * stdtr(freedom, -shift / error)) if error else 0


def _squares(gaps: list[float]) -> float:
    mean = fmean(gaps)
    return sum((gap - mean) ** 2 for gap in gaps)
