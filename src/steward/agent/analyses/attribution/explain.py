"""What other analyses call to learn which segment explains a change."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from steward.agent.analyses.attribution.breakdown import Breakdown, Segment, break_down
from steward.agent.analyses.attribution.cause import Cause, find_cause
from steward.agent.analyses.attribution.dimensions import dimensions_for
from steward.agent.analyses.attribution.effects import is_close, mix_and_rate
from steward.agent.queries.queries import Queries
from steward.agent.queries.sanity.freshness import incomplete_days
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Intent
from steward.agent.wording.wording import Wording


@dataclass(frozen=True)
class Explanation:
    intent: Intent
    whole: Breakdown
    thin: tuple[date, ...]  # the days of either period whose data looks incomplete
    complete: Breakdown | None  # the same comparison without them, if any days are left
    cause: Cause | None  # looked for in complete days only; it may be unconfirmed

    @property
    def searched(self) -> Breakdown:
        return self.complete or self.whole

    @property
    def fair(self) -> "Explanation":
        """As if only the complete days had been asked about."""
        if self.complete is None:
            return self
        intent = self.complete.windows.applied(self.intent)
        return Explanation(intent, self.complete, (), None, self.cause)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        steps = (self.whole, self.complete, *(self.cause.inside if self.cause else ()))
        return tuple(step.evidence for step in steps if step)

    @cached_property
    def largest(self) -> list[Segment]:
        return sorted(self.whole.segments, key=lambda s: -abs(effect_of(self.whole, s)))


def effect_of(found: Breakdown, segment: Segment) -> float:
    """Its part in the total's change; where there is no such thing, a figure to rank it by."""
    if found.shape.kind == "ratio":
        return mix_and_rate(found.total, segment.current, segment.previous).total
    share = 1 if found.shape.is_amount else segment.rows / found.total.rows
    return (segment.change or 0) * share


def explain_change(queries: Queries, intent: Intent, *, by_segment: bool = True) -> Explanation:
    """For a prepared intent with one measure, a closed `period` and an earlier `compare`.

    Its groups, if any, are the dimensions to search. `Wording.cause` puts the result into words.
    """
    wording = queries.wording
    fields = dimensions_for(wording, intent) if by_segment else {}
    whole = break_down(queries, intent, fields)
    _check_sums(wording, whole)
    windows = whole.windows
    rows = whole.rows_by_day
    odd = set() if whole.hides_days else incomplete_days(wording, intent, rows, windows.every)
    thin = tuple(sorted(day for day in odd if day >= windows.previous.start))
    if not thin:
        return Explanation(intent, whole, (), None, find_cause(queries, intent, whole))
    clean = windows.without(thin)
    if clean is None:
        return Explanation(intent, whole, thin, None, None)
    complete = break_down(queries, clean.applied(intent), fields)
    cause = find_cause(queries, clean.applied(intent), complete)
    return Explanation(intent, whole, thin, complete, cause)


def _check_sums(wording: Wording, found: Breakdown) -> None:
    if found.shape.kind != "sum":
        return
    for dimension, label in found.labels.items():
        rest = [found.others[dimension]] if dimension in found.others else []
        segments = [*found.along(dimension), *rest]
        scale = sum(abs(s.current.value or 0) + abs(s.previous.value or 0) for s in segments)
        if not is_close(sum(s.change or 0 for s in segments), found.total.change or 0, scale):
            wording.note("attribution_sum_differs", name=label)
