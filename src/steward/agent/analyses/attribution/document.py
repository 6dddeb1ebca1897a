"""An explanation as the `analysis` of an answer's JSON."""

from collections.abc import Sequence
from typing import Any

from steward.agent.analyses.attribution.breakdown import Breakdown, Segment
from steward.agent.analyses.attribution.cause import Cause
from steward.agent.analyses.attribution.effects import mix_and_rate
from steward.agent.analyses.attribution.explain import Explanation
from steward.agent.analyses.attribution.factors import Factor
from steward.agent.analyses.attribution.leads import excess_of

SEGMENTS_LISTED = 30
Json = dict[str, Any]


def document_of(found: Explanation, factors: Sequence[Factor]) -> Json:
    cause = found.cause
    return {
        "kind": "attribution",
        **_totals(found.whole),
        "factors": [{"name": factor.name, "effect": factor.effect} for factor in factors],
        "segments": [_segment(found.whole, s) for s in found.largest[:SEGMENTS_LISTED]],
        "incomplete_days": [day.isoformat() for day in found.thin],
        "complete": _totals(found.complete) if found.complete else None,
        "cause": _cause(cause) if cause and cause.is_confirmed else None,
        "lead": _cause(cause) if cause else None,
    }


def _totals(found: Breakdown) -> Json:
    figures = (found.total.current, found.total.previous)
    periods = {
        name: {"start": days.start.isoformat(), "end": days.end.isoformat(), "value": figure.value}
        for (name, days), figure in zip(found.windows._asdict().items(), figures, strict=True)
    }
    return {**periods, "change": found.total.change}


def _figures(segment: Segment) -> Json:
    current, previous = segment.current.value, segment.previous.value
    return {"current": current, "previous": previous, "change": segment.change}


def _segment(found: Breakdown, segment: Segment) -> Json:
    listed = {"dimension": segment.dimension, "value": segment.value, **_figures(segment)}
    if found.shape.kind != "other":
        listed["excess"] = excess_of(found, found.total, segment)
    if found.shape.kind == "ratio":
        listed |= mix_and_rate(found.total, segment.current, segment.previous)._asdict()
    return listed


def _cause(cause: Cause) -> Json:
    where = {segment.dimension: segment.value for segment in cause.path}
    return {"where": where, **_figures(cause.path[-1]), "excess": cause.excess}
