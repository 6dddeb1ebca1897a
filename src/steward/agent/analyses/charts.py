"""The parts of charts that several analyses share."""

from collections.abc import Sequence

from steward.agent.present.chart import WIDTH, Spec
from steward.agent.present.sentence import capitalised
from steward.agent.wording.wording import Wording

COLORS = ["#4c78a8", "#f58518", "#54a24b", "#e45756", "#72b7b2", "#b279a2", "#eeca3b", "#9d755d"]
MOST_DOTS = 150  # on the lines of one chart


def color_by(field: str, names: Sequence[str], colors: Sequence[str] = COLORS) -> Spec:
    """Returns the encoding that gives each of these values of the field its colour."""
    scale = {"domain": list(names), "range": list(colors)}
    return {"color": {"field": field, "type": "nominal", "scale": scale}}


def line_chart(points: list[Spec], encoding: Spec) -> Spec:
    return {
        "width": WIDTH,
        "height": 280,
        "data": {"values": points},
        "mark": {"type": "line", "point": len(points) <= MOST_DOTS},
        "encoding": encoding,
    }


def bar_chart(points: list[Spec], row: str, height: int, encoding: Spec, color: Spec) -> Spec:
    """Draws level bars, in a row for each value of that field, each with its `label` beside it."""
    rows = {"field": row, "type": "nominal", "sort": None, "title": None}
    label = {"type": "text", "align": "left", "dx": 5, "fontSize": 12}
    return {
        "width": WIDTH - 100,
        "height": height,
        "data": {"values": points},
        "encoding": {"y": rows, **encoding},
        "layer": [
            {"mark": "bar", "encoding": color},
            {"mark": label, "encoding": {"text": {"field": "label"}}},
        ],
    }


def subtitled(wording: Wording, chart: Spec | None, where: Sequence[str]) -> Spec | None:
    """A picture travels without its reply, so it repeats the period, conditions and scope."""
    if chart and where:
        title = chart["title"]
        lines = [capitalised(wording.say("pause").join(where)), title.get("subtitle")]
        title["subtitle"] = list(filter(None, lines))
    return chart


def cut_title(wording: Wording, title: str, shown: int, total: int) -> str:
    is_cut = shown < total
    return (
        wording.say("journey_chart_cut", title=title, shown=shown, total=total) if is_cut else title
    )
