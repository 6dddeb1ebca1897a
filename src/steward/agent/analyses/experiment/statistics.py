"""The tests, from each variant's totals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy.special import chdtrc, ndtri, stdtr, stdtrit

ALPHA, POWER = 0.05, 0.8
LEAST_UNITS = 30
LEAST_EVENTS = 10  # in the two variants together; below it the normal approximation fails


class Mean(NamedTuple):
    value: float
    variance: float  # of the mean itself
    units: int


@dataclass(frozen=True)
class Effect:
    outcome: int  # its position in the design
    variant: str
    control: Mean
    treated: Mean
    margin: float  # half of the interval
    p_value: float | None  # None where there is too little to test
    adjusted: float | None = None

    @property
    def difference(self) -> float:
        return self.treated.value - self.control.value

    @property
    def is_significant(self) -> bool:
        return self.adjusted is not None and self.adjusted < ALPHA

    @property
    def detectable(self) -> float:
        """The least true difference that a test of this size would usually find."""
        return float(ndtri(1 - ALPHA / 2) + ndtri(POWER)) * self._error

    @property
    def units_needed(self) -> float | None:
        """In each variant, to detect a true difference as large as the one seen."""
        units = 2 / (1 / self.control.units + 1 / self.treated.units)
        return units * (self.detectable / self.difference) ** 2 if self.difference else None

    @property
    def lift(self) -> tuple[float, float, float] | None:
        """The relative difference and its interval, if the control is clearly above zero."""
        before, after = self.control, self.treated
        if self.p_value is None or before.value <= 4 * math.sqrt(before.variance):
            return None
        ratio = after.value / before.value
        error = math.sqrt(after.variance + ratio**2 * before.variance) / before.value
        margin = error * self.margin / self._error
        return ratio - 1, ratio - 1 - margin, ratio - 1 + margin

    @property
    def _error(self) -> float:
        return math.sqrt(self.control.variance + self.treated.variance)


def effect_of(outcome: int, variant: str, control: Mean, treated: Mean, is_rate: bool) -> Effect:
    """Welch's t-test."""
    both, variance = (control, treated), control.variance + treated.variance
    is_rare = is_rate and sum(map(_events, both)) < LEAST_EVENTS
    if is_rare or not variance or min(control.units, treated.units) < LEAST_UNITS:
        return Effect(outcome, variant, control, treated, 0, None)
    freedom = variance**2 / sum(mean.variance**2 / (mean.units - 1) for mean in both)
    error = math.sqrt(variance)
    p_value = 2 * stdtr(freedom, -abs(treated.value - control.value) / error)
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    return Effect(outcome, variant, control, treated, float(margin), float(p_value))


def _events(mean: Mean) -> float:
    """About how many independent events, of the rarer kind, a rate rests on."""
    return min(abs(mean.value), abs(1 - mean.value)) ** 2 / mean.variance if mean.variance else 0


def adjusted(effects: Sequence[Effect]) -> list[Effect]:
    """Holm's correction, so that trying many outcomes does not make one look significant."""
    ranked = sorted(effect.p_value for effect in effects if effect.p_value is not None)
    holm: dict[float | None, float] = {}
    for place, p_value in enumerate(ranked):
        holm[p_value] = min(1, max([(len(ranked) - place) * p_value, *holm.values()]))
    return [replace(effect, adjusted=holm.get(effect.p_value)) for effect in effects]


def split_chance(units: Sequence[int], shares: Sequence[float]) -> float:
    """The p-value of a chi-squared test that the units were split as planned."""
    expected = [sum(units) * share / sum(shares) for share in shares]
    statistic = sum((n - e) ** 2 / e for n, e in zip(units, expected, strict=True))
    return float(chdtrc(len(units) - 1, statistic))
