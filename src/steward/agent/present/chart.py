"""Chooses a Vega-Lite chart from the shape of a result."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from steward.agent.compile.plan import Output, Plan
from steward.agent.scope.currencies import MIXED
from steward.agent.tasks.answer import Evidence, Language
from steward.agent.wording.cells import format_cell

MAX_BARS = 20
MAX_SERIES = 8
MAX_POINTS = 2_000
WIDTH = 560
Spec = dict[str, Any]

_TIME_FORMATS = {"year": "%Y", "quarter": "%Y Q%q", "month": "%Y-%m"}


def framed(title: str, spec: Spec) -> Spec:
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": {"text": title, "anchor": "start", "limit": WIDTH + 150},
        "config": {
            "axis": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 200},
            "legend": {"orient": "bottom", "title": None, "labelFontSize": 12, "columns": 4},
            "view": {"stroke": None},
        },
        **spec,
    }


def value_axis(field: str, label: str, form: str) -> Spec:
    kind, _, currency = form.removeprefix("+").partition(":")
    return {
        "field": field,
        "type": "quantitative",
        "title": f"{label} ({currency})" if currency else label,
        "axis": {"format": ".1~%" if kind in ("percent", "points") else ",~r", "tickCount": 5},
    }


def time_axis(field: str, grain: str, days: Sequence[str]) -> Spec:
    """Dates are read as UTC and drawn in UTC, so that no viewer's zone moves them."""
    every = sorted(set(days))
    axis: Spec = {"format": _TIME_FORMATS.get(grain, "%Y-%m-%d"), "labelAngle": -40, "grid": False}
    axis["values"] = every[:: len(every) // 13 + 1]
    return {
        "field": field,
        "type": "temporal",
        "title": None,
        "scale": {"type": "utc"},
        "axis": axis,
    }


def chart_of(plan: Plan, evidence: Evidence, title: str, language: Language) -> Spec | None:
    """None where a table says it better: one row, a list, or too many groups at once."""
    splits = plan.positions("time", "group")
    values = plan.positions("running") or plan.positions("value")
    rows = evidence.rows
    if not values or not 1 <= len(splits) <= 2 or len(rows) < 2 or evidence.truncated:
        return None
    main = plan.outputs[values[0]]
    if main.format == MIXED:  # one axis would compare yen with dollars
        return None
    if len(splits) == 1:  # only figures in the same unit share an axis
        alike = plan.positions("running") or plan.positions("value", "previous", "target")
        values = [i for i in alike if plan.outputs[i].format == main.format]
        values = [
            i for i in values if main.format != "number" or plan.outputs[i].measure == main.measure
        ]
    else:
        values = values[:1]
    is_timed = plan.outputs[0].role == "time"
    points = [
        {
            "group": row[0] if is_timed else format_cell(row[0], "plain", language),
            "series": format_cell(row[1], "plain", language)
            if splits[1:]
            else plan.outputs[i].label,
            "value": row[i],
        }
        for row in rows
        for i in values
        if isinstance(row[i], int | float) and not (is_timed and row[0] is None)
    ]
    series = list(dict.fromkeys(point["series"] for point in points))
    places = Counter((point["group"], point["series"]) for point in points)
    if (
        not points
        or len(series) > MAX_SERIES
        or len(points) > MAX_POINTS
        or max(places.values()) > 1
    ):
        return None
    is_ordered = is_timed and [row[0] for row in rows if row[0]] == sorted(
        row[0] for row in rows if row[0]
    )
    spec = _line(points, plan.outputs[0], main) if is_ordered else _bars(points, series, main)
    if len(series) > 1:
        spec["encoding"]["color"] = {"field": "series", "type": "nominal", "sort": series}
    shown, total = (len({point["group"] for point in p}) for p in (spec["data"]["values"], points))
    return framed(title if shown == total else f"{title} ({shown} / {total:,})", spec)


def _line(points: list[Spec], time: Output, value: Output) -> Spec:
    return {
        "width": WIDTH,
        "height": 280,
        "data": {"values": points},
        "mark": {"type": "line", "point": len(points) <= 60},
        "encoding": {
            "x": time_axis("group", time.format, [point["group"] for point in points]),
            "y": value_axis("value", value.label, value.format),
        },
    }


def _bars(points: list[Spec], series: list[str], value: Output) -> Spec:
    groups = list(dict.fromkeys(point["group"] for point in points))[
        : MAX_BARS // min(len(series), 2)
    ]
    encoding = {
        "y": {"field": "group", "type": "nominal", "sort": groups, "title": None},
        "x": value_axis("value", value.label, value.format),
    }
    if len(series) > 1:  # side by side, since averages and distinct counts do not stack
        encoding["yOffset"] = {"field": "series", "sort": series}
    return {
        "width": WIDTH,
        "height": len(groups) * (10 + 12 * len(series)),
        "data": {"values": [point for point in points if point["group"] in groups]},
        "mark": "bar",
        "encoding": encoding,
    }
