"""The tiles' charts, restyled to sit side by side."""

from collections.abc import Sequence
from copy import deepcopy

from steward.agent.present.chart import Spec, framed
from steward.agent.saved.dashboard.view import Panel

ACCENT = "#3b6fd4"
PALETTE = [ACCENT, "#f08c3a", "#2fa68a", "#c75d8f", "#8168d0", "#d2a926", "#5aa9d6", "#8a94a6"]
WIDTH = 440
MOST_IN_OVERVIEW = 4
MOST_DATES_ON_AXIS = 5
_CONFIG = {
    "axis": {
        "labelColor": "#566076",
        "labelFontSize": 12,
        "labelLimit": 150,
        "titleColor": "#566076",
        "titleFontWeight": "normal",
        "titleFontSize": 12,
        "gridColor": "#eceff4",
        "domainColor": "#cdd3de",
        "tickColor": "#cdd3de",
    },
    "bar": {"cornerRadiusEnd": 3},
    "scale": {"barBandPaddingInner": 0.3},
    "mark": {"color": ACCENT},
    "range": {"category": PALETTE},
}


def tile_chart(panel: Panel) -> Spec:
    """Without a title, which the page has as text."""
    chart = _compact(panel)
    config = (panel.chart or {}).get("config", {}) | _CONFIG
    return {key: part for key, part in chart.items() if key != "title"} | {"config": config}


def overview_chart(panels: Sequence[Panel]) -> Spec | None:
    """For chat, which shows one picture."""
    drawn = [panel for panel in panels if panel.chart]
    plain = [panel for panel in drawn if panel.kind != "analysis"][:MOST_IN_OVERVIEW]
    if drawn and (drawn[0].kind == "analysis" or len(plain) == 1):
        return drawn[0].chart
    if not plain:
        return None
    charts = [
        _compact(panel) | {"title": {"text": panel.title, "anchor": "start", "limit": WIDTH}}
        for panel in plain
    ]
    layout = {"concat": charts, "columns": 2, "spacing": 30}
    chart = framed("", layout | {"resolve": {"scale": {"color": "independent"}}})
    del chart["title"]
    return chart | {"config": chart["config"] | _CONFIG}


def _compact(panel: Panel) -> Spec:
    chart = {
        k: deepcopy(v) for k, v in (panel.chart or {}).items() if k not in ("$schema", "config")
    }
    if panel.kind == "analysis":
        return chart
    chart["width"], across = WIDTH, chart["encoding"]["x"]
    if across["type"] == "temporal":
        days = across["axis"]["values"]
        across["axis"] |= {"labelAngle": 0, "values": days[:: len(days) // MOST_DATES_ON_AXIS + 1]}
        chart["height"] = 200
        if "color" not in chart["encoding"]:
            chart["mark"] = {"type": "area", "line": True, "fillOpacity": 0.12}
    else:
        chart["height"] = max(chart["height"], 150)
    return chart
