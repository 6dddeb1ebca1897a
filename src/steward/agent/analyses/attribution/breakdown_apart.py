"""Fetches a breakdown with one query for the total and one for each dimension.

It serves the metrics that one scan cannot give, such as levels and windows, and groups that
overlap. Each figure is then the one that the same question would get by itself. There are no row
counts and no days.
"""

from collections.abc import Mapping
from datetime import date

from sqlglot import exp

from steward.agent.analyses.attribution.breakdown import (
    MAX_VALUES,
    TOTAL,
    Breakdown,
    Days,
    Figure,
    Segment,
    Shape,
    Windows,
    labels_of,
    shape_of,
)
from steward.agent.compile.joins.links import overlaps
from steward.agent.compile.plan import Plan
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Field, Intent, Measure, Ranking


def break_down_apart(queries: Queries, intent: Intent, named: Mapping[str, Field]) -> Breakdown:
    shape, weight = _shape_and_weight(queries.definitions, intent.measures[0])
    if shape.kind == "sum" and overlaps(queries.definitions, intent.measures[0], [*named.values()]):
        shape = Shape("distinct")
    measures = (intent.measures[0], weight) if weight else intent.measures[:1]
    asked = intent.model_copy(update={"measures": measures, "groups": ()})
    plan, result, evidence = run_intent(queries, asked)
    labels = labels_of(queries.wording, named)
    found = Breakdown(shape, Windows.of(intent), dict(named), labels, result, evidence)
    found.is_counted = False
    for total in _segments(plan, evidence, TOTAL, None, none_is_zero=False):
        found.total = total
    if found.total.change is None:  # against a value that is not known, no segment came or went
        return found
    for name, field in named.items():
        _add_dimension(queries, found, asked.model_copy(update={"groups": (field,)}), name)
    return found


def values_by_day(
    queries: Queries, intent: Intent, days: Days
) -> tuple[dict[date, float], Evidence]:
    """Returns the measure on each of the days that has a figure."""
    update = {"period": days.period, "compare": None, "groups": (), "grain": "day"}
    _, _, evidence = run_intent(queries, intent.model_copy(update=update))
    rows = () if evidence.truncated else evidence.rows
    known = {date.fromisoformat(day[:10]): value for day, value in rows if value is not None}
    return known, evidence


def _shape_and_weight(definitions: Definitions, measure: Measure) -> tuple[Shape, Measure | None]:
    """A ratio is split into mix and rate only if its denominator is a metric of its own."""
    shape = shape_of(definitions, definitions.metric(measure))
    if shape.weight is None:
        return shape, None
    bottom = definitions.tree(shape.weight.formula)
    if isinstance(bottom, exp.Column):
        return shape, measure.model_copy(update={"metric": bottom.name})
    return Shape("other"), None


def _add_dimension(queries: Queries, found: Breakdown, intent: Intent, name: str) -> None:
    """Adds a dimension's values or, if it has many, those that rose most and that fell most."""
    is_suppressed = queries.suppresses(intent)
    none_is_zero = found.shape.is_amount and not is_suppressed
    limit = min(MAX_VALUES, queries.scope.settings.guard.max_rows)
    segments: list[Segment] = []
    for descending in (True, False):
        ranking = Ranking(on="change", descending=descending, limit=limit)
        plan, _, evidence = run_intent(queries, intent.model_copy(update={"ranking": ranking}))
        found.more_evidence.append(evidence)
        more = _segments(plan, evidence, name, intent.groups[0], none_is_zero=none_is_zero)
        segments += [segment for segment in more if segment not in segments]
        if len(evidence.rows) < limit:
            break
    else:
        found.cut_short.add(name)
    # A figure that is missing under suppression may be that of a small group.
    found.segments += [each for each in segments if each.change is not None or not is_suppressed]


def _segments(
    plan: Plan, evidence: Evidence, name: str, field: Field | None, *, none_is_zero: bool
) -> list[Segment]:
    def figure(cells: list[float | None]) -> Figure:
        value, *weights = cells
        return Figure((value or 0) if none_is_zero else value, sum(filter(None, weights)))

    segments = []
    for row in evidence.rows:
        now, before = (figure([row[i] for i in plan.positions(r)]) for r in ("value", "previous"))
        change = row[plan.positions("change")[0]]
        value = row[plan.positions("group")[0]] if field else None
        segments.append(Segment(name, field, value, 0, now, before, change))
    return segments
