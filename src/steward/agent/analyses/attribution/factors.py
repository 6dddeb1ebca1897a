"""Splits a change over what the metric is made of, into effects that add up to it exactly."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Breakdown, Figure, Segment
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Intent, Measure

MAX_FACTORS = 8


class Factor(NamedTuple):
    name: str
    label: str
    effect: float
    current: float | None = None
    previous: float | None = None
    format: str = "number"


class Factors(NamedTuple):
    found: tuple[Factor, ...] = ()
    evidence: tuple[Evidence, ...] = ()


class MixAndRate(NamedTuple):
    mix: float  # weight moved between segments
    rate: float  # the segments' own values moved

    @property
    def total(self) -> float:
        return self.mix + self.rate


def factors_of(queries: Queries, intent: Intent, whole: Breakdown, dimension: str = "") -> Factors:
    """The catalog's; else a ratio's mix and rate, along `dimension` if they add up there."""
    names = queries.definitions.metric(intent.measures[0]).factors
    if names and len(names) <= MAX_FACTORS and all(map(queries.view.metric, names)):
        measures = [intent.measures[0].model_copy(update={"metric": name}) for name in names]
        if _can_compute(queries.scope, intent, measures):
            return _product(queries, intent, whole, measures)
    if whole.shape.kind != "ratio":
        return Factors()
    splits = {name: split for name in whole.fields if (split := mix_and_rate_along(whole, name))}
    if not splits:
        return Factors()
    if dimension not in splits:
        # Many small segments show some mix by chance alone.
        dimension = max(splits, key=lambda name: abs(splits[name].mix) / len(whole.along(name)))
    name = whole.labels[dimension]
    effects = splits[dimension]._asdict().items()
    return Factors(
        tuple(
            Factor(key, queries.wording.say(f"attribution_{key}", name=name), n)
            for key, n in effects
        )
    )


def _can_compute(scope: Scope, intent: Intent, measures: list[Measure]) -> bool:
    definitions = scope.definitions
    fields = [condition.field for condition in (*intent.filters, *intent.measures[0].filters)]
    fields += [intent.dated_by] if intent.dated_by else []
    tables = [table for measure in measures for table in definitions.tables(measure)]
    return all(definitions.reaches(table, field) for table in tables for field in fields)


def _product(
    queries: Queries, intent: Intent, whole: Breakdown, measures: list[Measure]
) -> Factors:
    asked = intent.model_copy(update={"measures": tuple(measures), "groups": ()})
    plan, _, evidence = run_intent(queries, asked)
    if not evidence.rows:
        return Factors()
    current, previous = (
        [evidence.rows[0][i] for i in plan.positions(role)] for role in ("value", "previous")
    )
    totals = [figure.value or 0 for figure in (whole.total.current, whole.total.previous)]
    scale = sum(map(abs, totals))
    if None in current or None in previous:
        return Factors()
    products = (math.prod(current), math.prod(previous))
    if not all(is_close(*pair, scale) for pair in zip(products, totals, strict=True)):
        queries.wording.note(
            "attribution_factors_differ", name=queries.wording.measure(intent.measures[0])
        )
        return Factors(evidence=(evidence,))
    outputs = [plan.outputs[i] for i in plan.positions("value")]
    effects = product_effects(previous, current)
    found = (
        Factor(
            measure.metric, outputs[i].label, effects[i], current[i], previous[i], outputs[i].format
        )
        for i, measure in enumerate(measures)
    )
    return Factors(tuple(found), (evidence,))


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
