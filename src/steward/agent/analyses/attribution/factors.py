"""Splits a change over what the metric is made of."""

import math
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Breakdown
from steward.agent.analyses.attribution.effects import is_close, mix_and_rate_along, product_effects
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
