"""Chooses the tiles for a subject."""

from collections.abc import Sequence

from steward.agent.analyses.attribution.dimensions import dimensions_for
from steward.agent.saved.dashboard.spec import Tile
from steward.agent.saved.replay import is_dated
from steward.agent.scope.known import known_measures
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Ranking
from steward.agent.wording.wording import Wording

KEY_METRICS = 4
TRENDS = 2
BREAKDOWNS = 4
BARS = 10


def key_metrics(wording: Wording, fields: Sequence[Field] = ()) -> tuple[Measure, ...]:
    """The catalog's first metrics that these fields can split."""
    definitions = wording.definitions
    able = [
        measure
        for measure in known_measures(wording.view)
        if all(definitions.reaches(t, f) for t in definitions.tables(measure) for f in fields)
        and not any(part.grain for part in definitions.aggregates(measure))
    ]
    if not able:
        raise AskBack(wording.say("dashboard_no_metrics"))
    return tuple(able[:KEY_METRICS])


def figures(intent: Intent) -> list[Tile]:
    """A KPI for each measure."""
    return [_tile(intent, measures=(m,), groups=(), grain=None) for m in intent.measures]


def full_layout(wording: Wording, intent: Intent, filters: tuple[Filter, ...]) -> list[Tile]:
    """KPIs, their trends, and breakdowns that the dashboard's `filters` leave worth showing."""
    first = intent.measures[0]
    if len(intent.measures) == 1 and not first.filters:
        names = filter(wording.view.metric, wording.definitions.metric(first).factors)
        factors = (Measure(metric=name) for name in names)
        kpis = figures(intent.model_copy(update={"measures": (first, *factors)}))
    else:
        kpis = figures(intent)
    trends = [
        _tile(kpi.intent, grain=intent.grain).model_copy(update={"is_trend": not intent.grain})
        for kpi in kpis
        if kpi.intent and is_dated(wording, kpi.intent)
    ]
    if intent.groups:
        splits = [_tile(intent, groups=(field,), grain=None) for field in intent.groups]
    else:
        splits = [
            _tile(intent, measures=(first,), groups=(f,), grain=None, ranking=Ranking(limit=BARS))
            for f in _dimensions(wording, Intent(measures=(first,), filters=filters))
        ]
    return [*kpis, *trends[:TRENDS], *splits]


def _dimensions(wording: Wording, intent: Intent) -> list[Field]:
    notices = list(wording.notices)
    fields = list(dimensions_for(wording, intent).values())[:BREAKDOWNS]
    wording.notices[:] = notices  # they speak of a search for causes
    return fields


def _tile(intent: Intent, **changes: object) -> Tile:
    return Tile(intent=intent.model_copy(update=changes))
