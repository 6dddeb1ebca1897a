"""Chooses the tiles for a subject."""

from collections.abc import Sequence

from steward.agent.analyses.attribution.dimensions import dimensions_for
from steward.agent.analyses.tiers.task import Tiers
from steward.agent.saved.dashboard.spec import Tile
from steward.agent.saved.spec import is_dated
from steward.agent.scope.known import known_measures
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Ranking
from steward.agent.tasks.periods import Period, Unit
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task
from steward.agent.wording.wording import Wording

KEY_METRICS = 4
TRENDS = 2
BREAKDOWNS = 4
BARS = 10
_PLAIN = {"kind", "choices", "measures", "groups", "filters", "period", "grain", "dated_by", "zone"}


def key_metrics(wording: Wording, fields: Sequence[Field] = ()) -> tuple[Measure, ...]:
    """Returns the catalog's first metrics that these fields can split."""
    definitions = wording.definitions
    able = [
        measure
        for measure in known_measures(wording.view)
        if all(definitions.reaches(t, f) for t in definitions.tables(measure) for f in fields)
        and not any(p.grain and not p.timing.level for p in definitions.aggregates(measure))
    ]
    if not able:
        raise AskBack(wording.say("dashboard_no_metrics"))
    return tuple(able[:KEY_METRICS])


def with_measures(wording: Wording, query: Query, filters: Sequence[Filter]) -> Query:
    """Gives a query with no measures the key metrics that it and these filters can apply to."""
    if query.measures:
        return query
    fields = [*query.groups, *(condition.field for condition in (*filters, *query.filters))]
    return query.model_copy(update={"measures": key_metrics(wording, fields)})


def is_plain(query: Query) -> bool:
    """Whether it has no more than measures, groups, filters and dates."""
    return query.to_json().keys() <= _PLAIN


def is_kpi(query: Query) -> bool:
    extras = (query.groups, query.grain, query.share, query.across, query.against_target)
    return len(query.measures) == 1 and not any(extras)


def grain_for(period: Period | None) -> Unit:
    if not (period and period.start and period.end):
        return "month"
    days = (period.end - period.start).days
    return "day" if days <= 100 else "week" if days <= 200 else "month"


def tiles_for(task: Task) -> list[Tile]:
    """Returns the task as one tile, or several totals as a KPI each."""
    if not (isinstance(task, Query) and task.measures and is_plain(task)):
        return [Tile(task=task)]
    is_split = task.groups or task.grain or task.period
    return [Tile(task=each) for each in ([task] if is_split else _kpis(task))]


def layout_for(wording: Wording, about: Task, filters: tuple[Filter, ...]) -> list[Tile]:
    """Returns the tiles of a whole dashboard, which has these filters."""
    if isinstance(about, Tiers):
        return _tiers_layout(wording, about, filters)
    if isinstance(about, Query) and is_plain(about):
        return _query_layout(wording, with_measures(wording, about, filters), filters)
    return [Tile(task=about)]


def _query_layout(wording: Wording, query: Query, filters: tuple[Filter, ...]) -> list[Tile]:
    """KPIs, their trends, and the breakdowns that the filters leave worth showing."""
    first, measures = query.measures[0], query.measures
    if len(measures) == 1 and not first.filters:
        names = filter(wording.view.metric, wording.definitions.metric(first).factors)
        measures += tuple(Measure(metric=name) for name in names)
    kpis = _kpis(_with(query, measures=measures))
    trends = [
        Tile(task=_with(kpi, grain=query.grain), is_trend=not query.grain)
        for kpi in kpis
        if is_dated(wording, kpi)
    ]
    if query.groups:
        splits = [_with(query, groups=(field,), grain=None) for field in query.groups]
    else:
        ranked = _with(query, measures=(first,), grain=None, ranking=Ranking(limit=BARS))
        fields = _dimensions(wording, first, (*filters, *query.filters))
        splits = [_with(ranked, groups=(field,)) for field in fields]
    return [*(Tile(task=kpi) for kpi in kpis), *trends[:TRENDS], *(Tile(task=s) for s in splits)]


def _tiers_layout(wording: Wording, tiers: Tiers, filters: tuple[Filter, ...]) -> list[Tile]:
    """The key metrics, the tiers, each tier's metrics and trend, and any splits."""
    asked = tiers.query
    measured = with_measures(wording, _with(asked, groups=(), grain=None), filters)
    views = [
        _with(measured, measures=()),
        measured,
        _with(measured, measures=measured.measures[:1], grain=asked.grain or "month"),
    ]
    splits = [_with(measured, groups=(field,)) for field in asked.groups]
    tasks = [*_kpis(measured), *(tiers.model_copy(update={"query": v}) for v in views), *splits]
    return [Tile(task=task) for task in tasks]


def _kpis(query: Query) -> list[Query]:
    return [_with(query, measures=(each,), groups=(), grain=None) for each in query.measures]


def _dimensions(wording: Wording, measure: Measure, filters: tuple[Filter, ...]) -> list[Field]:
    notices = list(wording.notices)
    found = dimensions_for(wording, Intent(measures=(measure,), filters=filters))
    wording.notices[:] = notices  # they speak of a search for causes
    return list(found.values())[:BREAKDOWNS]


def _with(query: Query, **changes: object) -> Query:
    return query.model_copy(update=changes)
