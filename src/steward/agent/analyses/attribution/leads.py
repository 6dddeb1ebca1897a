"""Tells a segment that changed more than the rest from one that is merely big."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure, Segment

LEAST_SHARE = 0.2  # of the change, that a lead must account for
LEAST_ROWS = 20  # with fewer, a segment cannot be told from chance


class Lead(NamedTuple):
    segment: Segment
    excess: float  # what the total would not have changed by, had this moved like the rest
    score: float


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
    return total.rows / max(total.rows - part.rows, 1) if is_amount else 1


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
        if is_amount and found.mixes_signs:
            return segment.rows
        figures = (segment.current, segment.previous)
        return sum(abs(f.value or 0) if is_amount else f.weight for f in figures)

    for segment in found.segments:
        excess = excess_of(found, total, segment)
        if excess is None or not size(segment) or segment.rows >= total.rows:
            continue
        by_rows = segment.rows / total.rows
        share = size(segment) / size(total) if size(segment) < size(total) else by_rows
        # A few large rows are noisier than many small ones of the same sum.
        lumpiness = max(1, share / by_rows) if is_amount else 1
        yield Lead(segment, excess, abs(excess) / math.sqrt(lumpiness * share / (1 - share)))
