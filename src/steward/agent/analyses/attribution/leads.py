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


def excess_of(is_amount: bool, total: Segment, part: Segment) -> float | None:
    now, before = total.current.value, total.previous.value
    rest_now = rest_of(is_amount, total.current, part.current)
    rest_before = rest_of(is_amount, total.previous, part.previous)
    if now is None or before is None or rest_now is None or rest_before is None:
        return None
    if before > 0 and rest_before > 1e-9 * before and rest_now >= 0:
        return now - before * rest_now / rest_before
    return (now - before) - (rest_now - rest_before)


def leads_in(found: Breakdown) -> list[Lead]:
    """Strongest first: those that pushed the total the way it went, by a material part."""
    change = found.total.change
    if not change or found.shape.kind == "other":
        return []
    leads = [lead for lead in _scored(found) if lead.excess / change >= LEAST_SHARE]
    return sorted(leads, key=lambda lead: (lead.segment.rows < LEAST_ROWS, -lead.score))


def _scored(found: Breakdown) -> Iterator[Lead]:
    """The score is the excess over the noise that a segment of that size has."""
    total, is_amount = found.total, found.shape.is_amount

    def size(segment: Segment) -> float:
        figures = (segment.current, segment.previous)
        return sum(abs(f.value or 0) if is_amount else f.weight for f in figures)

    for segment in found.segments:
        excess = excess_of(is_amount, total, segment)
        if excess is None or not size(segment) or segment.rows >= total.rows:
            continue
        by_rows = segment.rows / total.rows
        share = size(segment) / size(total) if size(segment) < size(total) else by_rows
        # A few large rows are noisier than many small ones of the same sum.
        lumpiness = max(1, share / by_rows) if is_amount else 1
        yield Lead(segment, excess, abs(excess) / math.sqrt(lumpiness * share / (1 - share)))
