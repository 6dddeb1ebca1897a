"""The cohort triangle as a heat map; by segment, a curve for each of the largest."""

from steward.agent.analyses.cohort.cells import Cell
from steward.agent.analyses.cohort.question import Cohorts
from steward.agent.analyses.entity_events.wording import (
    COLORS,
    count,
    cut_title,
    segment_name,
    split_name,
)
from steward.agent.present.chart import WIDTH, Spec, framed, value_axis
from steward.agent.present.sentence import capitalised
from steward.agent.queries.queries import Queries
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

COHORTS = 24
SEGMENTS = 6
COLUMNS = 14  # more would leave no room for the figures
SMALL = 30  # a smaller cohort does not stretch the colours


def chart_of(queries: Queries, cohorts: Cohorts, cells: list[Cell]) -> Spec | None:
    if not cells:
        return None
    title = capitalised(queries.wording.say("cohort_chart", who=cohorts.subject.label(queries)))
    return (_curves if cohorts.is_split else _heat_map)(queries, cohorts, cells, title)


def _heat_map(queries: Queries, cohorts: Cohorts, cells: list[Cell], title: str) -> Spec:
    wording = queries.wording
    groups = list(dict.fromkeys(cell.group for cell in cells))
    ages = sorted({cell.age for cell in cells})
    if len(ages) > COLUMNS:
        ages = [age for age in ages if age <= 7 or age % 7 == 0 or age in (30, cohorts.focus)]
    # The latest cohorts may all be too young for the period that was asked about.
    last = max(
        (groups.index(c.group) for c in cells if c.age == cohorts.focus), default=len(groups)
    )
    kept = groups[: last + COHORTS // 2][-COHORTS:]
    shown = [cell for cell in cells if cell.group in kept and cell.age in ages]
    steady = [cell.rate for cell in shown if cell.is_finished and cell.size >= SMALL]
    top = max(steady or [cell.rate for cell in shown]) or 1

    def point(cell: Cell) -> Spec:
        name = format_cell(cell.group, cohorts.unit, wording.language)
        return {
            "cohort": wording.say("aside", main=name, aside=count(wording, cell.size)),
            "age": cell.age,
            "retention": cell.rate,
            "finished": cell.is_finished,
            "dark": cell.is_finished and cell.rate > 0.55 * top,
            "label": f"{cell.rate:.{1 if top < 0.1 else 0}%}" + "*" * (not cell.is_finished),
        }

    scale = {"scheme": "blues", "domain": [0, top], "clamp": True}
    shade = {"field": "retention", "type": "quantitative", "scale": scale, "legend": None}
    fill = {"condition": {"test": "datum.finished", **shade}, "value": "#eeeeee"}
    ink = {"condition": {"test": "datum.dark", "value": "white"}, "value": "#222222"}
    across = {"labelAngle": 0, "orient": "top", "title": _age_title(wording, cohorts)}
    down = wording.say("cohort_chart_rows", unit=wording.say(cohorts.unit))
    spec = framed(
        cut_title(wording, title, len(kept), len(groups)),
        {
            "width": min(WIDTH + 60, max(240, 60 * len({cell.age for cell in shown}))),
            "height": 22 * len(kept),
            "data": {"values": list(map(point, shown))},
            "encoding": {
                "x": {"field": "age", "type": "ordinal", "axis": across},
                "y": {"field": "cohort", "type": "ordinal", "sort": None, "title": down},
            },
            "layer": [
                {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"color": fill}},
                {
                    "mark": {"type": "text", "fontSize": 11},
                    "encoding": {"text": {"field": "label"}, "color": ink},
                },
            ],
        },
    )
    if not all(cell.is_finished for cell in shown):
        spec["title"]["subtitle"] = wording.say("cohort_chart_unfinished")
    return spec


def _curves(queries: Queries, cohorts: Cohorts, cells: list[Cell], title: str) -> Spec:
    wording = queries.wording
    sizes = {cell.group: cell.size for cell in reversed(cells)}
    is_timed = not cohorts.intent.groups
    kept = list(sizes) if is_timed else sorted(sizes, key=lambda group: -sizes[group])
    names = {group: segment_name(wording, cohorts.intent, group) for group in kept[:SEGMENTS]}
    points = [
        {"segment": names[cell.group], "age": cell.age, "retention": cell.rate}
        for cell in cells
        if cell.group in names
    ]
    title = wording.say("split_by", name=title, groups=split_name(wording, cohorts.intent))
    scale = {"domain": list(names.values()), "range": COLORS}
    axis = {"labelAngle": 0, "labelOverlap": True, "title": _age_title(wording, cohorts)}
    return framed(
        cut_title(wording, title, len(names), len(sizes)),
        {
            "width": WIDTH,
            "height": 280,
            "data": {"values": points},
            "mark": {"type": "line", "point": True},
            "encoding": {
                "x": {"field": "age", "type": "ordinal", "axis": axis},
                "y": value_axis("retention", wording.say("cohort_chart_share"), "percent"),
                "color": {"field": "segment", "type": "nominal", "scale": scale},
            },
        },
    )


def _age_title(wording: Wording, cohorts: Cohorts) -> str:
    return wording.say("cohort_chart_ages", unit=wording.say(cohorts.unit))
