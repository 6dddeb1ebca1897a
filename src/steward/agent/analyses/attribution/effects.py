"""Ways to split a change into effects that add up to it exactly."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure, Segment


class MixAndRate(NamedTuple):
    mix: float  # weight moved between segments
    rate: float  # the segments' own values moved

    @property
    def total(self) -> float:
        return self.mix + self.rate


def is_close(one: float, other: float, scale: float) -> bool:
    return abs(one - other) <= 1e-6 * abs(scale) + 1e-12


def product_effects(previous: Sequence[float], current: Sequence[float]) -> list[float]:
    """The logarithmic mean Divisia index, or Shapley values where a logarithm cannot be taken."""
    if min(*previous, *current) <= 0:
        return _shapley(previous, current)
    before, now = math.prod(previous), math.prod(current)
    mean = now if math.isclose(now, before) else (now - before) / math.log(now / before)
    return [mean * math.log(new / old) for old, new in zip(previous, current, strict=True)]


def _shapley(previous: Sequence[float], current: Sequence[float]) -> list[float]:
    count = len(previous)

    def effect(factor: int) -> float:
        others = [other for other in range(count) if other != factor]
        return (current[factor] - previous[factor]) * sum(
            math.prod(current[i] if i in moved else previous[i] for i in others)
            / (count * math.comb(count - 1, size))
            for size in range(count)
            for moved in combinations(others, size)
        )

    return [effect(factor) for factor in range(count)]


def mix_and_rate(total: Segment, current: Figure, previous: Figure) -> MixAndRate:
    """One segment's part in a ratio's change. A segment that came or went is all mix."""
    if not (total.current.weight and total.previous.weight):
        return MixAndRate(0, 0)
    now, before = current.weight / total.current.weight, previous.weight / total.previous.weight
    values = [figure.value for figure in (current, previous) if figure.value is not None] or [0]
    overall = ((total.current.value or 0) + (total.previous.value or 0)) / 2
    mix = (now - before) * (sum(values) / len(values) - overall)
    return MixAndRate(mix, (now + before) / 2 * (values[0] - values[-1]))


def mix_and_rate_along(found: Breakdown, dimension: str) -> MixAndRate | None:
    """None unless every value is listed and the effects add up, which shared things prevent."""
    total = found.total
    parts = [mix_and_rate(total, s.current, s.previous) for s in found.along(dimension)]
    summed = MixAndRate(sum(part.mix for part in parts), sum(part.rate for part in parts))
    scale = abs(total.current.value or 0) + abs(total.previous.value or 0)
    is_exact = total.change is not None and is_close(summed.total, total.change, scale)
    return summed if parts and is_exact else None
