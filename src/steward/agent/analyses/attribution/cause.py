"""Follows the strongest lead into combinations of dimensions, and tests it against noise."""

from dataclasses import dataclass, replace

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure, Segment, break_down
from steward.agent.analyses.attribution.leads import Lead, excess_of, leads_in, rest_of
from steward.agent.analyses.attribution.noise import chance_of
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Filter, Intent

FALSE_ALARMS = 0.03  # shared among all the segments that were looked at
LEADS_TESTED = 2
MAX_DEPTH = 3
CONCENTRATED = 0.7  # of its parent's excess, that a narrower segment must hold to replace it
NARROWER_CHANCE = 0.05


@dataclass(frozen=True)
class Cause:
    path: tuple[Segment, ...]  # each lies inside the one before; the last has the figures
    excess: float
    rest: tuple[float | None, float | None]  # the metric without it: current, previous
    is_confirmed: bool  # it is beyond day-to-day variation
    is_tested: bool
    inside: tuple[Breakdown, ...]  # one for each step of the path

    @property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(condition for segment in self.path for condition in segment.filters)


def find_cause(queries: Queries, intent: Intent, whole: Breakdown) -> Cause | None:
    """The first lead that is confirmed, else the strongest."""
    causes = []
    for lead in leads_in(whole)[:LEADS_TESTED]:
        causes.append(_followed(queries, intent, whole, lead))
        if causes[-1].is_confirmed:
            return causes[-1]
    return causes[0] if causes else None


def _followed(queries: Queries, intent: Intent, whole: Breakdown, lead: Lead) -> Cause:
    is_amount = whole.shape.is_amount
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
    rest = (
        rest_of(is_amount, whole.total.current, path[-1].current),
        rest_of(is_amount, whole.total.previous, path[-1].previous),
    )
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
    return break_down(queries, narrowed, fields if len(path) < MAX_DEPTH else {})
