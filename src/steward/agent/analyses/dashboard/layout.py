"""Chooses the tiles for a subject."""

from collections.abc import Sequence

from steward.agent.analyses.attribution.dimensions import dimensions_for
from steward.agent.analyses.dashboard.spec import Tile
from steward.agent.analyses.saved.replay import is_dated
from steward.agent.asking import AskBack
from steward.agent.intent import Field, Filter, Intent, Measure, Ranking
from steward.agent.overview import known_measures
from steward.agent.work import Work

KEY_METRICS = 4
TRENDS = 2
BREAKDOWNS = 4
BARS = 10


def key_metrics(work: Work, fields: Sequence[Field] = ()) -> tuple[Measure, ...]:
    """The catalog's first metrics that these fields can split."""
    definitions = work.definitions
    able = [
        measure
        for measure in known_measures(work.view)
        if all(definitions.reaches(t, f) for t in definitions.tables(measure) for f in fields)
        and not any(part.grain for part in definitions.aggregates(measure))
    ]
    if not able:
        raise AskBack(work.say("dashboard_no_metrics"))
    return tuple(able[:KEY_METRICS])


def figures(intent: Intent) -> list[Tile]:
    """A KPI for each measure."""
    return [_tile(intent, measures=(m,), groups=(), grain=None) for m in intent.measures]


def full_layout(work: Work, intent: Intent, filters: tuple[Filter, ...]) -> list[Tile]:
    """KPIs, their trends, and breakdowns that the dashboard's `filters` leave worth showing."""
    first = intent.measures[0]
    if len(intent.measures) == 1 and not first.filters:
        names = filter(work.view.metric, work.definitions.metric(first).factors)
        factors = (Measure(metric=name) for name in names)
        kpis = figures(intent.model_copy(update={"measures": (first, *factors)}))
    else:
        kpis = figures(intent)
    trends = [
        _tile(kpi.intent, grain=intent.grain).model_copy(update={"is_trend": not intent.grain})
        for kpi in kpis
        if kpi.intent and is_dated(work, kpi.intent)
    ]
    if intent.groups:
        splits = [_tile(intent, groups=(field,), grain=None) for field in intent.groups]
    else:
        splits = [
            _tile(intent, measures=(first,), groups=(f,), grain=None, ranking=Ranking(limit=BARS))
            for f in _dimensions(work, Intent(measures=(first,), filters=filters))
        ]
    return [*kpis, *trends[:TRENDS], *splits]


def _dimensions(work: Work, intent: Intent) -> list[Field]:
    notices = list(work.notices)
    fields = list(dimensions_for(work, intent).values())[:BREAKDOWNS]
    work.notices[:] = notices  # they speak of a search for causes
    return fields


def _tile(intent: Intent, **changes: object) -> Tile:
    return Tile(intent=intent.model_copy(update=changes))
