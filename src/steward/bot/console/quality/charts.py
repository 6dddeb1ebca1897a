"""Vega-Lite charts of the measures of each day."""

from datetime import date, timedelta
from typing import Any

Days = list[dict[str, Any]]

_GREEN, _BLUE, _AMBER, _RED = "#0b7362", "#7fb2e5", "#e0a526", "#a72a22"
# For each chart: each measure, with its label and colour.
_CHARTS = {
    "Questions, by how they ended": {
        "answered": ("Answered", _GREEN),
        "clarify": ("Asked back", _BLUE),
        "refused": ("Refused", _AMBER),
        "failed": ("Failed", _RED),
    },
    "Ratings": {"up": ("Right", _GREEN), "down": ("Wrong or corrected", _RED)},
    "Mean seconds to answer": {"seconds": ("Seconds", _GREEN)},
    "Model tokens": {"tokens": ("Tokens", _GREEN)},
}


def daily_charts(days: Days, first: date, last: date) -> dict[str, dict[str, Any]]:
    """Those that have something to show."""
    span = [str(first), str(last + timedelta(1))]
    return {
        title: _bars(days, series, span)
        for title, series in _CHARTS.items()
        if any(day[name] for day in days for name in series)
    }


def _bars(days: Days, series: dict[str, tuple[str, str]], span: list[str]) -> dict[str, Any]:
    labels, colours = zip(*series.values(), strict=True)
    values = [
        {"day": day["day"], "series": series[name][0], "place": place, "value": float(day[name])}
        for day in days
        for place, name in enumerate(series)
    ]
    step = {} if "seconds" in series else {"tickMinStep": 1}
    return {
        "width": 400,
        "height": 170,
        "data": {"values": values},
        "mark": "bar",
        "encoding": {
            "x": {
                "field": "day",
                "timeUnit": "utcyearmonthdate",
                "scale": {"domain": span},
                "axis": {"format": "%b %d", "tickCount": 5, "grid": False, "labelFlush": False},
            },
            "y": {"field": "value", "type": "quantitative", "axis": {"tickCount": 4, **step}},
            "order": {"field": "place"},
            "color": {
                "field": "series",
                "scale": {"domain": labels, "range": colours},
                "legend": {"orient": "bottom", "title": None} if len(series) > 1 else None,
            },
        },
        "config": {
            "view": {"stroke": None},
            "axis": {"title": None, "labelFontSize": 12, "gridColor": "#e8eded", "domain": False},
            "legend": {"labelFontSize": 12},
        },
    }
